/** Sorts DICOM files into the series that a user can choose from. */
import { decoding, GridInputError } from '../../model/errors.js';
import { type DicomFile, withDicom } from './dataset.js';
import { type Frame, type FrameAxis, frameAxisOf, frameCountOf, framesOf } from './frames.js';
import { slicesIn } from './mosaic.js';
import { isImage, type PixelFormat, pixelFormatOf } from './pixel-format.js';

export interface Series {
  readonly name: string;
  readonly note: string;
  readonly frames: Frame[];
  readonly frameAxis: FrameAxis;
  /** By path. A file that cannot be read stands in the way of its own series only. */
  readonly formats: Map<string, PixelFormat | GridInputError>;
}

interface Part extends Omit<Series, 'name' | 'note'> {
  readonly number: number | undefined;
  readonly label: string;
}

function isNear(a: readonly number[] | undefined, b: readonly number[] | undefined): boolean {
  return a && b ? a.every((value, index) => Math.abs(value - b[index]!) < 1e-3) : a === b;
}

function isParallel(a: Frame, b: Frame): boolean {
  const logOf = ({ spacing }: Frame): number[] | undefined =>
    spacing?.map((step) => Math.log(Math.abs(step) || 1));
  return isNear(a.orientation, b.orientation) && isNear(logOf(a), logOf(b));
}

/** Adds a file's frames to the parts of its series: a scout, or a phase image, is one of its own. */
async function add(parts: Map<string, Part[]>, path: string, file: DicomFile): Promise<void> {
  const { attributes } = file;
  if (!isImage(attributes)) return;
  const format = await decoding(path, 'DICOM', () => pixelFormatOf(file)).catch(
    (error: unknown) => {
      if (error instanceof GridInputError) return error;
      throw error;
    },
  );
  // The count of frames is believed only once their pixels are found.
  const stored = framesOf(path, attributes, format instanceof Error ? 1 : frameCountOf(attributes));
  const mosaic = format instanceof Error ? undefined : format.mosaic;
  const frames = mosaic ? stored.flatMap((frame) => slicesIn(frame, mosaic)) : stored;
  const size = mosaic
    ? `${mosaic.width}x${mosaic.height}`
    : `${attributes.words('Columns')[0]}x${attributes.words('Rows')[0]}`;
  const isFilm = frames.length > 1 && !frames.at(-1)!.position;
  const key = [
    attributes.text('SeriesInstanceUID'),
    attributes.text('ImageType'),
    size,
    isFilm && path,
  ].join();
  const siblings = parts.get(key) ?? [];
  parts.set(key, siblings);
  for (const frame of frames) {
    let part = siblings.find(({ frames: [first] }) => isParallel(first!, frame));
    if (!part) {
      const [number] = attributes.numbers('SeriesNumber').filter(Number.isInteger);
      const label = [attributes.text('Modality'), attributes.text('SeriesDescription'), size]
        .filter(Boolean)
        .join(' ');
      part = { number, label, frames: [], frameAxis: frameAxisOf(attributes), formats: new Map() };
      siblings.push(part);
    }
    part.frames.push(frame);
    part.formats.set(path, format);
  }
}

/** Each is named by its SeriesNumber, as `3`; or as `3.1` and `3.2` if that is shared. */
export async function seriesIn(paths: readonly string[]): Promise<Series[]> {
  const parts = new Map<string, Part[]>();
  for (const path of paths) await withDicom(path, (file) => add(parts, path, file));
  const byNumber = new Map<number, Part[]>();
  for (const part of [...parts.values()].flat()) {
    const number = part.number ?? 0;
    byNumber.set(number, [...(byNumber.get(number) ?? []), part]);
  }
  return [...byNumber]
    .sort(([a], [b]) => a - b)
    .flatMap(([number, sharing]) =>
      sharing.map((part, index) => ({
        ...part,
        name: sharing.length > 1 ? `${number}.${index + 1}` : String(number),
        note: `${part.label.replace(/[^ -~]/g, '?').slice(-90)}x${part.frames.length}`,
      })),
    );
}
