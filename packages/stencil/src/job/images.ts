/** What follows from an input being an image. */
import type { ElementType, GridFile, PictureOptions, Shape } from '@halocline/grid';
import { StencilError } from '../language/file/site.js';
import type { Input } from './inputs.js';

/** A field that starts from an image, and that image's type. */
export interface Image {
  readonly field: string;
  readonly type: 'u8' | 'u16';
}

export function imageIn(inputs: readonly Input[]): Image | undefined {
  return inputs.flatMap(({ selection, grid }) => {
    const { format, type } = grid as GridFile;
    const isImage = /PNG|JPEG|TIFF/.test(format) && (type === 'u8' || type === 'u16');
    return isImage ? { field: selection.base, type } : [];
  })[0];
}

/** An image in gives an image out, unless the colours of a figure are asked for. */
export function imageTypeOf(
  { type }: Image,
  path: string,
  space: Shape,
  { colormap, range }: PictureOptions = {},
): ElementType | undefined {
  const isPlane = space.filter((size) => size > 1).length < 3;
  if (/\.tiff?$/i.test(path)) return isPlane ? type : undefined;
  const holdsPixels = /\.(png|jpe?g)$/i.test(path) && (isPlane || path.includes('{z'));
  return holdsPixels && !colormap && !range ? type : undefined;
}

/** A filter would blur separate pictures into each other. */
export function refuseDoubtfulStack({ name, unlikeSlices, metadata }: GridFile): void {
  if (!unlikeSlices) return;
  const axes = metadata.axes?.includes('c') ? 'zyxc' : 'zyx';
  throw new StencilError(
    `Is ${name} one volume, or separate pictures? Its files may not be slices, as ${unlikeSlices}. ` +
      `For pictures, use \`runEach\`. For a volume, give --axes ${axes}.`,
  );
}
