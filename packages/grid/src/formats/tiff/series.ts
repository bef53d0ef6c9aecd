/** The arrays in a TIFF file that is neither ImageJ's nor OME. */
import { cellCount } from '../../model/box.js';
import { unsupported } from '../../model/errors.js';
import type { Placement, StatedAxis } from '../../model/geometry.js';
import type { Scaling } from '../rescale.js';
import type { Directory } from './directory.js';
import { microscopeAxes } from './microscopes.js';
import { pageShapeOf, signatureOf } from './page.js';
import { MASK, REDUCED, type Tags, textOf } from './tags.js';

export interface Dimension {
  /** Its letter, if the file names it. */
  readonly axis?: string | undefined;
  readonly length: number;
}

/** Pages that form one array. */
export interface Series {
  /** In the order of `further`; or only the first, if the others' cells follow it. */
  readonly directories: readonly Directory[];
  /** The axes beyond a page's, fastest first. */
  readonly further: readonly Dimension[];
  /** The letters of a page's axes of more than one cell, if the file names them. */
  readonly pageAxes?: readonly (string | undefined)[] | undefined;
  /** What is known of its axes, if the resolution tags are not to be asked. */
  readonly stated?: readonly StatedAxis[];
  readonly placement?: Placement;
  readonly scaling?: Scaling | undefined;
}

/** A series that the user can choose. */
export interface Choice {
  readonly name: string;
  readonly note: string;
  load(): Series | Promise<Series>;
}

/** Metric values of ResolutionUnit. The last two are tifffile's. */
const metricUnits: Readonly<Record<number, readonly [unit: string, perInch: number]>> = {
  3: ['cm', 2.54],
  4: ['mm', 25.4],
  5: ['µm', 25400],
};
const CUSTOMARY_DPI = [72, 75, 90, 96, 100, 120, 144, 150, 180, 200, 240, 300, 350, 400, 600, 1200];

/** A resolution is a spacing only if it is metric, and is no screen's or printer's. */
export function statedByResolution(tags: Tags): StatedAxis[] {
  const [unit, perInch = 0] = metricUnits[tags.ResolutionUnit?.[0] ?? 0] ?? [];
  const [x = 0, y = 0] = [tags.XResolution?.[0], tags.YResolution?.[0]];
  const isCustomary = CUSTOMARY_DPI.some((dpi) => Math.abs((x * perInch) / dpi - 1) < 0.002);
  if (!unit || isCustomary || !(x > 0 && y > 0)) return [];
  return [
    { axis: 'x', spacing: stepOf(x), unit },
    { axis: 'y', spacing: stepOf(y), unit },
  ];
}

/** The inverse of a resolution, without the rounding of two divisions. */
export function stepOf(resolution = 0): number {
  return Number((1 / resolution).toPrecision(15));
}

/** The pages that are neither thumbnails, levels of a pyramid nor masks. */
export function fullSize(directories: readonly Directory[]): readonly Directory[] {
  const full = directories.filter(
    ({ tags }) =>
      !((tags.NewSubfileType?.[0] ?? 0) & (REDUCED | MASK)) && tags.SubfileType?.[0] !== 2,
  );
  const { file, tags } = directories[0]!;
  if (full.length === 0 && tags.SubIFDs) {
    throw unsupported(
      file.name,
      "a SubIFD for its main image, as cameras' raw files do",
      'Export it as a plain TIFF.',
    );
  }
  return full.length > 0 ? full : directories;
}

export function plainSeries(directories: readonly Directory[]): Series {
  // MetaMorph describes only the first plane, and has three rationals for each in this tag.
  const { UIC2, Compression } = directories[0]!.tags;
  const isStk = UIC2 && directories.length === 1 && (Compression?.[0] ?? 1) === 1;
  if (UIC2 && UIC2.length > directories.length && !isStk) {
    throw unsupported(
      directories[0]!.file.name,
      "MetaMorph's compressed planes",
      'Save it uncompressed.',
    );
  }
  const stated = microscopeAxes(directories[0]!, directories.length);
  return { directories, further: stated ?? [{ length: isStk ? UIC2.length : directories.length }] };
}

/** The shape and axes that tifffile records, fastest first. */
function shapedBy({
  tags,
}: Directory): { dimensions: Dimension[]; isTruncated: boolean } | undefined {
  const description = textOf(tags.ImageDescription);
  const shape = /^(?:\{.*"shape":\s*\[|shape=\()([\d, ]+)/s.exec(description)?.[1]?.match(/\d+/g);
  if (!shape) return undefined;
  const letters = /"axes":\s*"(\w+)"/.exec(description)?.[1]?.toLowerCase();
  const dimensions = shape.map((length, index) => ({
    axis: letters?.length === shape.length ? /[xyztc]/.exec(letters[index]!)?.[0] : undefined,
    length: Number(length),
  }));
  return {
    dimensions: dimensions.filter(({ length }) => length !== 1).reverse(),
    isTruncated: /"truncated":\s*true/.test(description),
  };
}

/** The series that tifffile began at a page, if the pages still bear its description out. */
function shapedSeries(directories: readonly Directory[], start: number): Series | undefined {
  const first = directories[start]!;
  const shaped = shapedBy(first);
  const pageLengths = pageShapeOf(first).filter((length) => length > 1);
  if (!shaped || pageLengths.some((length, axis) => shaped.dimensions[axis]?.length !== length)) {
    return undefined;
  }
  const further = shaped.dimensions.slice(pageLengths.length);
  const count = shaped.isTruncated ? 1 : cellCount(further.map(({ length }) => length));
  const own = directories.slice(start, start + count);
  if (own.length !== count || own.some((page) => signatureOf(page) !== signatureOf(first))) {
    return undefined;
  }
  const pageAxes = shaped.dimensions.slice(0, pageLengths.length).map(({ axis }) => axis);
  return { directories: own, further, pageAxes };
}

/** Each stack that tifffile describes, and the other pages by their signatures. */
export function choicesOf(all: readonly Directory[]): Choice[] {
  const directories = fullSize(all);
  const groups = new Map<unknown, { pages: Directory[]; shaped?: Series | undefined }>();
  for (let index = 0; index < directories.length;) {
    const shaped = shapedSeries(directories, index);
    // Pages that were appended one at a time each claim to be an array.
    const key = shaped?.further.length ? shaped : signatureOf(directories[index]!);
    const pages = groups.get(key)?.pages ?? [];
    groups.set(key, { pages, shaped: pages.length === 0 ? shaped : undefined });
    pages.push(directories[index]!);
    index += shaped?.directories.length ?? 1;
  }
  return [...groups.values()].map(({ pages, shaped }, index) => {
    const count = shaped ? cellCount(shaped.further.map(({ length }) => length)) : pages.length;
    return {
      name: String(index),
      note: `${count} × ${signatureOf(pages[0]!)}`,
      load: () => shaped ?? plainSeries(pages),
    };
  });
}
