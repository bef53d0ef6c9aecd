/** Which files a folder or a pattern stands for. */
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { formatOf } from '../formats/catalogue.js';
import { isDicom } from '../formats/dicom/signature.js';
import { GridInputError } from '../model/errors.js';
import { onFile } from '../storage/system-errors.js';
import { placeholder } from './placeholder.js';
import { inSliceOrder, skeletonOf, stemOf } from './slice-order.js';

export interface StackFiles {
  /** In order, unless they are DICOM, whose headers give it. */
  readonly files: readonly string[];
  readonly areDicom: boolean;
}

const IMAGE_NAME = /\.(png|tiff?|btf|tf8|jpe?g)$/i;
const UNREAD_IMAGE_NAME = /\.(bmp|gif|webp|avif|heic|jp2|j2k|jxl|p[bgp]m|tga|exr|jpe|jfif)$/i;
const DICOM_NAME = /\.(dcm|dicom|ima)$/i;

export function matcherFor(pattern: string): RegExp {
  const source = pattern
    .replace(placeholder('z'), '*')
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`);
}

async function dicomAmong(folder: string, names: readonly string[]): Promise<string[]> {
  const found: string[] = [];
  for (const name of names) {
    const path = join(folder, name);
    if (DICOM_NAME.test(name) || (!formatOf(name) && (await isDicom(path)))) found.push(path);
  }
  return found;
}

/** Refuses a folder in which a slice would be left out, or taken twice. */
function requireOneOfEach(path: string, images: readonly string[], names: readonly string[]): void {
  const choose = `Choose files with a pattern, such as '${join(path, `*${IMAGE_NAME.exec(images[0]!)![0]}`)}'.`;
  const stems = new Map<string, string>();
  for (const name of images) {
    const twin = stems.get(stemOf(name));
    if (twin)
      throw new GridInputError(
        `${path} is not a stack: ${twin} and ${name} are one slice. ${choose}`,
      );
    stems.set(stemOf(name), name);
  }
  const skeletons = new Set(images.map(skeletonOf));
  const unread = names.find(
    (name) =>
      UNREAD_IMAGE_NAME.test(name) && skeletons.has(skeletonOf(name)) && !stems.has(stemOf(name)),
  );
  if (unread) {
    throw new GridInputError(
      `Cannot read ${path}: ${unread} is one of its slices, but is not PNG, TIFF or JPEG. Save it as one of those.`,
    );
  }
}

export async function stackFilesOf(path: string, isPattern: boolean): Promise<StackFiles> {
  const [folder, matcher] = isPattern ? [dirname(path), matcherFor(basename(path))] : [path, /^/];
  const listed = async (recursive: boolean): Promise<string[]> =>
    (await onFile('read', path, () => readdir(folder, { recursive })))
      .filter((name) => matcher.test(name) && !basename(name).startsWith('.'))
      .sort();
  const names = await listed(false);
  // A disc or an export has this index at its top, and its images in folders below.
  const isDisc = !isPattern && names.some((name) => name.toUpperCase() === 'DICOMDIR');
  const dicom = await dicomAmong(folder, isDisc ? await listed(true) : names);
  const images = names.filter((name) => IMAGE_NAME.test(name));
  if (dicom.length > 0 && images.length > 0 && !isDisc) {
    throw new GridInputError(
      `${path} holds both DICOM files, such as ${basename(dicom[0]!)}, and images, such as ${images[0]}. ` +
        'Choose either with a pattern.',
    );
  }
  if (dicom.length > 0) return { files: dicom, areDicom: true };

  const slices = isPattern ? names : images;
  if (slices.length === 0) {
    throw new GridInputError(
      isPattern
        ? `Cannot read ${path}: no file matches.`
        : `Cannot read ${path}: it is a folder, but is not Zarr, and has no PNG, TIFF, JPEG or DICOM files directly in it.`,
    );
  }
  if (!isPattern) requireOneOfEach(path, images, names);
  return { files: inSliceOrder(slices).map((name) => join(folder, name)), areDicom: false };
}
