import { momentsOf } from '../memory/statistics.js';
import type { Colormap, PictureOptions } from '../model/options.js';

/** The least and greatest finite value; `min` is above `max` if there is none. */
export interface Extent {
  readonly min: number;
  readonly max: number;
}

/** The values at the two ends of an axis or a colour bar, and how those between are spread. */
export interface Range {
  readonly low: number;
  readonly high: number;
  readonly isLogarithmic?: boolean | undefined;
  /** For a logarithmic range with both signs: the magnitude below which it turns linear. */
  readonly linearBelow?: number;
}

/** How values turn into colours. */
export interface Scale extends Range {
  /** Whether the user gave the range. */
  readonly isStated: boolean;
  readonly colormap: Colormap;
  /** What the data spans, which may be more than the scale does. */
  readonly extent: Extent;
}

/** A slight undershoot below zero does not make data signed. */
const SIGNED_RATIO = 0.05;
/** An animation's scale holds this share of its frames, so that a first spike does not hide the rest. */
const FRAMES_IN_SCALE = 0.75;
/** The other frames are a spike if they would widen the scale by more than this share. */
const SPIKE_RATIO = 0.5;
/** A low end this far below the high end looks like zero, and reads better as 0. */
const NEGLIGIBLE_RATIO = 1e-3;
/** A record's scale holds this share of the samples that are not silent: all but the source's. */
const SAMPLES_IN_SCALE = 0.95;
const SILENT_RATIO = 1e-4;
/** Below this share of a record's scale lies mostly noise, which a logarithm would blow up. */
const LINEAR_SHARE = 0.02;
const LOGARITHMIC_RATIO = 1e3;
const PLOT_ROOM = 0.04;

export function extentOf(values: Float64Array): Extent {
  const { min, max } = momentsOf(values);
  return { min, max };
}

/** What all the frames span, and the same without the spikes of a few frames. */
function extentsOf(frames: readonly Extent[]): { whole: Extent; usual: Extent } {
  const finite = frames.filter(({ min, max }) => min <= max);
  const lows = finite.map(({ min }) => min).sort((a, b) => b - a);
  const highs = finite.map(({ max }) => max).sort((a, b) => a - b);
  const whole = { min: lows.at(-1) ?? 0, max: highs.at(-1) ?? 0 };
  const typical = Math.ceil(FRAMES_IN_SCALE * finite.length) - 1;
  const [min = 0, max = 0] = [lows[typical], highs[typical]];
  if (min === max) return { whole, usual: whole };
  const slack = SPIKE_RATIO * (max - min);
  const usual = {
    min: whole.min < min - slack ? min : whole.min,
    max: whole.max > max + slack ? max : whole.max,
  };
  return { whole, usual };
}

/** One scale for all the frames whose extents are given. */
export function scaleFor(frames: readonly Extent[], { range, colormap }: PictureOptions): Scale {
  const { whole: extent, usual } = extentsOf(frames);
  const isNearZero = usual.min > 0 && usual.min < NEGLIGIBLE_RATIO * usual.max;
  let [low, high] = range ?? [isNearZero ? 0 : usual.min, usual.max];

  const reach = Math.max(-low, high);
  const isSigned = Math.min(-low, high) > SIGNED_RATIO * reach;
  const chosen = colormap ?? (isSigned ? 'diverging' : 'viridis');
  if (chosen === 'diverging' && !range) [low, high] = [-reach, reach];
  if (high / 2 - low / 2 === 0)
    [low, high] = [low - Math.max(1, Math.abs(low) / 2), high + Math.max(1, Math.abs(high) / 2)];
  return { low, high, colormap: chosen, extent, isStated: range !== undefined };
}

/**
 * The scale for a record. A wave's first arrival can be a hundred times stronger than its echoes,
 * and a residual falls by powers of ten, so the scale is logarithmic for both.
 */
export function recordScaleFor(
  values: Float64Array,
  kind: 'traces' | 'trace' | 'monitor',
  options: PictureOptions,
): Scale {
  const scale = scaleFor([extentOf(values)], options);
  if (options.range) return scale;
  const { min, max } = scale.extent;
  if (kind !== 'traces') {
    const spansPowers = kind === 'monitor' && min > 0 && max > LOGARITHMIC_RATIO * min;
    return spansPowers ? { ...scale, low: min, high: max, isLogarithmic: true } : scale;
  }
  const peak = Math.max(-min, max);
  if (!(Math.min(-min, max) > NEGLIGIBLE_RATIO * peak)) return scale;
  const sizes = values.map(Math.abs).filter((size) => size > SILENT_RATIO * peak && size <= peak);
  const high = sizes.sort()[Math.floor(SAMPLES_IN_SCALE * sizes.length)]!;
  const colormap = options.colormap ?? 'diverging';
  const linearBelow = LINEAR_SHARE * high;
  return { ...scale, colormap, low: -high, high, isLogarithmic: true, linearBelow };
}

/** The range of a plot's axis: that of the data, with a little room. */
export function plotRangeOf(scale: Scale): Range {
  const { extent, isLogarithmic, isStated } = scale;
  if (isStated) return scale;
  // Colours may be centred on zero, but a plot need not be.
  const inner = [Math.max(scale.low, extent.min), Math.min(scale.high, extent.max)] as const;
  const [low, high] = inner[0] / 2 < inner[1] / 2 ? inner : [scale.low, scale.high];
  const room = isLogarithmic
    ? high ** PLOT_ROOM / low ** PLOT_ROOM
    : PLOT_ROOM * high - PLOT_ROOM * low;
  return isLogarithmic
    ? {
        low: Math.max(Number.MIN_VALUE, low / room),
        high: Math.min(Number.MAX_VALUE, high * room),
        isLogarithmic,
      }
    : {
        low: Math.max(-Number.MAX_VALUE, low - room),
        high: Math.min(Number.MAX_VALUE, high + room),
      };
}

/** A function that tells where a value lies in a range, from 0 to 1. */
export function fractionsIn(range: Range): (value: number) => number {
  const { isLogarithmic, linearBelow } = range;
  const stretched = (value: number): number => {
    // Halving keeps the width of the widest range finite.
    if (!isLogarithmic) return value / 2;
    return linearBelow ? Math.asinh(value / linearBelow) : Math.log(value);
  };
  const low = stretched(range.low);
  const width = stretched(range.high) - low;
  return (value) => Math.min(1, Math.max(0, (stretched(value) - low) / width));
}
