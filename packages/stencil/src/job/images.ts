/** What follows from an input being an image. */
import {
  arrayTypeOf,
  cellCount,
  statisticsOf,
  type ElementType,
  type GridFile,
  type PictureOptions,
  type ReadableGrid,
  type Shape,
  type WritableGrid,
} from '@halocline/grid';
import { StencilError } from '../language/file/site.js';
import type { Input } from './inputs.js';
import { memberOf } from './views.js';

/** A field that starts from an image, and that image's type. */
export interface Image {
  readonly field: string;
  readonly type: 'u8' | 'u16';
  /** Which member is its alpha channel, if it has one that hides nothing. */
  readonly opaque: number | undefined;
}

const TOP = { u8: 255, u16: 65535 };

export const isImageFile = (grid: ReadableGrid): boolean =>
  /PNG|JPEG|TIFF/.test((grid as GridFile).format);

export async function imageIn(inputs: readonly Input[]): Promise<Image | undefined> {
  for (const { selection, grid } of inputs) {
    const { type, shape, metadata } = grid;
    if (!isImageFile(grid) || (type !== 'u8' && type !== 'u16')) continue;
    const last = shape.at(-1)! - 1;
    const hasAlpha = metadata.axes === 'xyc' && [1, 3].includes(last) && !metadata.headers?.colours;
    const isOpaque = hasAlpha && (await statisticsOf(memberOf(grid, 2, last))).min === TOP[type];
    return { field: selection.base, type, opaque: isOpaque ? last : undefined };
  }
  return undefined;
}

/** An opaque picture stays so. Its edges, for one, would else be wholly transparent. */
export function keptOpaque(alpha: WritableGrid, { type }: Image): WritableGrid {
  const write: WritableGrid['write'] = (box) =>
    alpha.write(box, new (arrayTypeOf(type))(cellCount(box.size)).fill(TOP[type]));
  return { ...alpha, write };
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
