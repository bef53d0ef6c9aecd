/** Puts the frames of a series in order, and finds where they lie. */
import { basename } from 'node:path';
import { GridInputError } from '../../model/errors.js';
import { type Placement, placement, type StatedAxis } from '../../model/geometry.js';
import { type Frame, type FrameAxis, normalOf } from './frames.js';

export interface Volume {
  /** In the order of the further axes. */
  readonly frames: readonly Frame[];
  /** The axes beyond x and y. */
  readonly further: readonly (StatedAxis & { readonly length: number })[];
  readonly placement: Placement;
}

/** Positions are rounded decimals: those nearer than this, in mm, are one. */
const ROUNDING = 0.011;
/** How far a slice may lie from its place on an even grid, as a share of the spacing. */
const UNEVENNESS = 0.02;

function inOrder(a: Frame, b: Frame): number {
  return a.order.map((key, place) => key - (b.order[place] ?? 0)).find(Boolean) ?? 0;
}

function between(from: Frame, to: Frame): number[] {
  return to.position!.map((place, row) => place - from.position![row]!);
}

function nameOf({ path, index }: Frame): string {
  return index > 0 ? `frame ${index + 1} of ${basename(path)}` : basename(path);
}

function millimetres(vector: readonly number[]): string {
  return `${Number(Math.hypot(...vector).toPrecision(4))} mm`;
}

/** The frames at each position, from the lowest along their normal. */
function slicesOf(frames: readonly Frame[]): Frame[][] {
  const normal = normalOf(frames[0]!.orientation!);
  const heightOf = ({ position }: Frame): number =>
    normal.reduce((sum, part, row) => sum + part * position![row]!, 0);
  const sorted = frames.toSorted((a, b) => heightOf(a) - heightOf(b));
  // Slices of micro-CT are nearer than the usual rounding, and have pixels to match.
  const nearness = Math.min(ROUNDING, (frames[0]!.spacing?.[0] || 1) / 20);
  const slices: Frame[][] = [];
  for (const frame of sorted) {
    const last = slices.at(-1);
    if (last && Math.hypot(...between(last[0]!, frame)) < nearness) last.push(frame);
    else slices.push([frame]);
  }
  return slices.map((slice) => slice.sort(inOrder));
}

/** The step from each slice to the next, which must be the same. A tilted gantry's is not normal to them. */
function stepOf(name: string, slices: readonly Frame[]): number[] {
  const first = slices[0]!;
  const step = between(first, slices.at(-1)!).map((part) => part / (slices.length - 1));
  const length = Math.hypot(...step);
  const tolerance = UNEVENNESS * length + Math.min(ROUNDING, length / 10);
  const isEven = slices.every(
    (slice, index) =>
      Math.hypot(...between(first, slice).map((part, row) => part - index * step[row]!)) <=
      tolerance,
  );
  const rise = normalOf(first.orientation!).reduce((sum, part, row) => sum + part * step[row]!, 0);
  if (rise < length / 10) {
    throw new GridInputError(
      `${name} is not a volume: its images lie side by side in one plane. Name one file.`,
    );
  }
  if (isEven) return step;

  const gaps = slices
    .slice(1)
    .map((to, index) => ({ from: slices[index]!, to, vector: between(slices[index]!, to) }));
  gaps.sort((a, b) => Math.hypot(...a.vector) - Math.hypot(...b.vector));
  const [narrowest, widest] = [gaps[0]!, gaps.at(-1)!];
  throw new GridInputError(
    `The slices of ${name} are not evenly spaced along a line: ${nameOf(widest.from)} and ${nameOf(widest.to)} are ` +
      `${millimetres(widest.vector)} apart, and the nearest ${millimetres(narrowest.vector)}. ` +
      'Add any that are missing, choose an even run of files with a pattern, or resample the series.',
  );
}

/** Frames with positions are slices along z, and those that share a position are a batch along t. */
export function volumeOf(name: string, frames: readonly Frame[], frameAxis: FrameAxis): Volume {
  const placed = ({ position, orientation }: Frame, step?: number[]): Placement =>
    placement(
      {
        origin: position,
        vectors: orientation && [
          orientation.slice(0, 3),
          orientation.slice(3),
          ...(step ? [step] : []),
        ],
      },
      'LPS',
    );
  if (!frames.every(({ position, orientation }) => position && orientation)) {
    const sorted = frames.toSorted(inOrder);
    const isOneFile = frames.every(({ path }) => path === frames[0]!.path);
    const further = { ...(isOneFile ? frameAxis : { axis: 'z' }), length: frames.length };
    // Nothing says on which side of the first slice the others lie.
    const isPlane = frames.length === 1 || further.axis === 't';
    return { frames: sorted, further: [further], placement: isPlane ? placed(sorted[0]!) : {} };
  }

  const slices = slicesOf(frames);
  const byCount = slices.toSorted((a, b) => a.length - b.length);
  const [fewest, most] = [byCount[0]!, byCount.at(-1)!];
  if (fewest.length < most.length) {
    throw new GridInputError(
      `${name} is not a volume: ${most.length} images lie where ${nameOf(most[0]!)} does, ${nameOf(most[1]!)} among them, ` +
        `but ${fewest.length} where ${nameOf(fewest[0]!)} does. Remove the copies, or add what is missing.`,
    );
  }
  const firsts = slices.map((slice) => slice[0]!);
  const step = slices.length > 1 ? stepOf(name, firsts) : undefined;
  return {
    frames: most.flatMap((_, time) => slices.map((slice) => slice[time]!)),
    further: [
      {
        axis: 'z',
        length: slices.length,
        spacing: step && Number(Math.hypot(...step).toPrecision(10)),
        unit: 'mm',
      },
      { ...(frameAxis.axis === 't' && frameAxis), axis: 't', length: most.length },
    ],
    placement: placed(firsts[0]!, step),
  };
}
