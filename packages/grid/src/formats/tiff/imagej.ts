/** ImageJ's hyperstacks, which a page's description lists as `key=value` lines. */
import { cellCount } from '../../model/box.js';
import { unsupported } from '../../model/errors.js';
import {
  axisOf,
  type Geometry,
  inLengthUnit,
  SPACE,
  type StatedAxis,
} from '../../model/geometry.js';
import { parseUnit } from '../../model/units.js';
import { encodedSize } from '../../storage/encoding.js';
import type { Scaling } from '../rescale.js';
import type { Directory } from './directory.js';
import { pageOf } from './page.js';
import { type Entries, fractionOf, textField } from './serialize.js';
import { plainSeries, type Series, statedByResolution, stepOf } from './series.js';
import { textOf } from './tags.js';

type Lines = Readonly<Record<string, string | undefined>>;

/** The lengths of a hyperstack's axes beyond x and y. */
export type Counts = Readonly<Record<'c' | 'z' | 't', number>>;

const [STRAIGHT_LINE, NO_FUNCTION] = ['0', '20'];

function linesOf({ tags }: Directory): Lines | undefined {
  const description = textOf(tags.ImageDescription).replace(/\\u([\da-f]{4})/gi, (_, code) =>
    String.fromCharCode(parseInt(code, 16)),
  );
  if (!/^(ImageJ|SCIFIO)=/.test(description)) return undefined;
  return Object.fromEntries(description.split(/\r?\n/).map((line) => line.split('=', 2)));
}

export function isImageJ(directory: Directory): boolean {
  return linesOf(directory) !== undefined;
}

/** ImageJ has no signed type: it stores such values shifted, under a calibration. */
function calibrationOf({ file, tags }: Directory, lines: Lines): Scaling | undefined {
  const { cf = NO_FUNCTION, c0, c1 } = lines;
  if (cf === NO_FUNCTION || tags.BitsPerSample?.[0] === 32) return undefined;
  if (cf !== STRAIGHT_LINE) {
    throw unsupported(
      file.name,
      `an ImageJ calibration that is not a straight line (cf=${Number(cf)})`,
      'Convert it to 32 bits in ImageJ, which applies the calibration.',
    );
  }
  const [intercept, slope] = [Number(c0), Number(c1)];
  if (!Number.isFinite(intercept + slope)) throw new Error('its calibration lacks c0 or c1');
  return { slope, intercept };
}

function statedBy({ tags }: Directory, lines: Lines): StatedAxis[] {
  const unit = parseUnit(lines.unit);
  const time = { axis: 't', spacing: Number(lines.finterval) };
  // Another program may have saved the description again, with a resolution of its own.
  const isForeign = !unit && (tags.ResolutionUnit?.[0] ?? 1) !== 1;
  const steps = [
    isForeign ? NaN : Number(lines.xspacing ?? stepOf(tags.XResolution?.[0])),
    isForeign ? NaN : Number(lines.yspacing ?? stepOf(tags.YResolution?.[0])),
    Number(lines.spacing),
  ];
  // With no unit, 1 is what is written for want of a spacing.
  const isCalibrated = unit || steps.some((step) => Number.isFinite(step) && step !== 1);
  const space = steps.flatMap((spacing, index): StatedAxis[] => {
    const axis = SPACE[index]!;
    if (!isCalibrated || !Number.isFinite(spacing)) return [];
    const origin = -Number(lines[`${axis}origin`]) * spacing;
    return [
      {
        axis,
        spacing,
        unit: lines[`${axis}unit`] ?? unit,
        origin: Number(origin.toPrecision(15)) + 0,
      },
    ];
  });
  return [
    ...(isForeign ? statedByResolution(tags) : []),
    ...space,
    ...(time.spacing ? [{ ...time, unit: lines.tunit ?? 's' }] : []),
  ];
}

/** Whether a lone page is followed by the cells of others, as in a stack of over 4 GiB. */
function isFollowed(directory: Directory): boolean {
  const page = pageOf(directory);
  const end = (page.flatStart ?? Infinity) + cellCount(page.shape) * encodedSize(page);
  return page.position < end && end < page.file.size;
}

/** @param directories Pages of one signature, the first of which is ImageJ's. */
export function imageJSeries(directories: readonly Directory[]): Series {
  const first = directories[0]!;
  const lines = linesOf(first)!;
  const countOf = (key: string): number => Math.abs(Number(lines[key])) || 1;
  const [c, t] = [countOf('channels'), countOf('frames')];
  const counts: Counts = { c, t, z: lines.slices ? countOf('slices') : countOf('images') / c / t };
  const order = /^(?!.*(.).*\1)[czt]{3}$/.test(lines.order ?? '') ? lines.order! : 'czt';
  const further = [...order].map((axis) => ({ axis, length: counts[axis as keyof Counts] }));
  // The description outlives an edit that drops pages.
  const fits =
    Number.isInteger(counts.z) &&
    (c * counts.z * t === directories.length || (directories.length === 1 && isFollowed(first)));
  return {
    ...(fits ? { directories, further } : plainSeries(directories)),
    stated: statedBy(first, lines).filter(({ axis }) => fits || 'xy'.includes(axis)),
    scaling: calibrationOf(first, lines),
  };
}

/** Whether a spacing's inverse can be a TIFF rational. */
function fitsResolution(spacing: number): boolean {
  const [pixels, units] = fractionOf(1 / spacing);
  return Math.abs(units / pixels / spacing - 1) < 1e-9;
}

/** ImageJ's description is ASCII. */
function escaped(unit: string | null | undefined): string | undefined {
  return (unit === 'µm' ? 'micron' : (unit ?? undefined))?.replace(
    /[^ -<>-~]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`,
  );
}

/** The tags of a hyperstack's first page. */
export function imageJEntries(counts: Counts, given: Geometry): Entries {
  const isTiny = (axisOf(given, 'x').spacing ?? 1) < 1e-9;
  const geometry = isTiny ? inLengthUnit(given, 'nm') : given;
  const [x, y, z, t] = [...'xyzt'].map((axis) => axisOf(geometry, axis));
  const unit = x!.unit ?? y!.unit ?? z!.unit;
  const { c: channels, z: slices, t: frames } = counts;
  const images = channels * slices * frames;
  const resolutionOf = (spacing: number | null): number[] =>
    spacing && fitsResolution(spacing) ? [1 / spacing] : [];
  const lines: Record<string, string | number | boolean | null | undefined> = {
    ImageJ: '1.11a',
    images,
    channels: channels > 1 && channels,
    slices: slices > 1 && slices,
    frames: frames > 1 && frames,
    hyperstack: channels > 1 || (slices > 1 && frames > 1),
    mode: channels > 1 && 'composite',
    unit: escaped(unit),
    yunit: y!.unit !== unit && escaped(y!.unit),
    zunit: z!.unit !== unit && escaped(z!.unit),
    spacing: z!.spacing,
    // Our own keys, for what no rational holds.
    xspacing: resolutionOf(x!.spacing).length === 0 && x!.spacing,
    yspacing: resolutionOf(y!.spacing).length === 0 && y!.spacing,
    finterval: t!.spacing,
    tunit: t!.spacing && t!.unit !== 's' && escaped(t!.unit ?? 'unknown'),
  };
  for (const [index, axis] of [x!, y!, z!].entries()) {
    const place = geometry.origin?.[index] ?? null;
    if (place !== null && axis.spacing) lines[`${SPACE[index]}origin`] = -place / axis.spacing;
  }
  const description = Object.entries(lines)
    .filter(([, value]) => value || value === 0)
    .map(([key, value]) => `${key}=${value}\n`);
  return {
    ImageDescription: textField(description.join('')),
    XResolution: ['ratio', resolutionOf(x!.spacing)],
    YResolution: ['ratio', resolutionOf(y!.spacing)],
    ResolutionUnit: ['short', [1]],
  };
}
