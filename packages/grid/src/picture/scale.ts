import { interpolateMagma, interpolateRdBu, interpolateViridis } from 'd3-scale-chromatic';
import { momentsOf } from '../memory/statistics.js';
import type { Colormap, PictureOptions } from '../model/options.js';

/** The least and greatest finite value; `min` is above `max` if there is none. */
export interface Extent {
  readonly min: number;
  readonly max: number;
}

/** How values turn into colours. */
export interface Scale {
  readonly low: number;
  readonly high: number;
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
  return { low, high, colormap: chosen, extent };
}

/** Where a value lies on the scale, from 0 to 1. */
export function fractionOf({ low, high }: Scale, value: number): number {
  // Halving first keeps the width of the widest range finite.
  return Math.min(1, Math.max(0, (value / 2 - low / 2) / (high / 2 - low / 2)));
}

const cssColours: Readonly<Record<Colormap, (fraction: number) => string>> = {
  viridis: interpolateViridis,
  magma: interpolateMagma,
  diverging: (fraction) => interpolateRdBu(1 - fraction),
  gray: (fraction) =>
    `rgb(${Array(3)
      .fill(Math.round(255 * fraction))
      .join()})`,
};

/** Red, green and blue, from 0 to 255. */
export function colourAt(colormap: Colormap, fraction: number): number[] {
  const css = cssColours[colormap](fraction);
  return css.startsWith('#')
    ? [...Buffer.from(css.slice(1), 'hex')]
    : css.match(/\d+/g)!.map(Number);
}

/** Round values along the scale, with their labels. */
export function ticksOf({ low, high }: Scale, count: number): { value: number; label: string }[] {
  const rough = high / count - low / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= 0.8 * rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  const size = Math.max(Math.abs(low), Math.abs(high));
  return Array.from({ length: 2 * count }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  )
    .filter((value) => value <= high + 1e-9 * step)
    .map((value) => ({
      value,
      label:
        value !== 0 && (size < 1e-3 || size >= 1e5)
          ? value.toExponential().replace('e+', 'e')
          : String(value),
    }));
}
