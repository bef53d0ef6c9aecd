/** The parts of a figure that show values. */
import { levelOf, MISSING } from './palette.js';
import { fractionsIn, type Range } from './scale.js';
import type { Slice } from './slices.js';
import { colours, css, element, type Rectangle } from './svg.js';

/** A curve through so few points marks each of them. */
const MARKED_POINTS = 50;

/** The samples that a pixel covers along one axis: at least one. */
function samplesUnder(
  pixel: number,
  pixels: number,
  samples: number,
): [start: number, end: number] {
  if (samples <= pixels) {
    const nearest = Math.floor(((pixel + 0.5) * samples) / pixels);
    return [nearest, nearest + 1];
  }
  return [Math.floor((pixel * samples) / pixels), Math.floor(((pixel + 1) * samples) / pixels)];
}

/** A run of pixels that cover the same samples. */
interface Band {
  readonly pixel: number;
  pixels: number;
  readonly start: number;
  readonly end: number;
}

function bandsOf(pixels: number, samples: number, isReversed: boolean): Band[] {
  const bands: Band[] = [];
  for (let pixel = 0; pixel < pixels; pixel++) {
    const [start, end] = samplesUnder(isReversed ? pixels - 1 - pixel : pixel, pixels, samples);
    if (bands.at(-1)?.start === start) bands.at(-1)!.pixels++;
    else bands.push({ pixel, pixels: 1, start, end });
  }
  return bands;
}

export function paintSlice(slice: Slice, range: Range, { width, height }: Rectangle): Uint8Array {
  const { across, up, values, downwards } = slice;
  const pixels = new Uint8Array(width * height);
  const columns = bandsOf(width, across.samples, false);
  const fractionOf = fractionsIn(range);
  for (const row of bandsOf(height, up!.samples, !downwards)) {
    const first = row.pixel * width;
    for (const { pixel, pixels: count, start, end } of columns) {
      let sum = 0;
      for (let y = row.start; y < row.end; y++) {
        for (let x = start; x < end; x++) sum += values[y * across.samples + x]!;
      }
      const mean = sum / ((row.end - row.start) * (end - start));
      const level = Number.isFinite(mean) ? levelOf(fractionOf(mean)) : MISSING;
      for (let copy = 0; copy < count; copy++) pixels[first + pixel + copy] = level;
    }
    for (let copy = 1; copy < row.pixels; copy++) {
      pixels.copyWithin(first + copy * width, first, first + width);
    }
  }
  return pixels;
}

export function paintBar({ width, height }: Rectangle): Uint8Array {
  const pixels = new Uint8Array(width * height);
  for (let row = 0; row < height; row++) {
    pixels.fill(levelOf(1 - row / (height - 1)), row * width, (row + 1) * width);
  }
  return pixels;
}

/** Of samples that share a pixel, those that decide what it shows: the ends and the extremes. */
function decisive(values: Float64Array, start: number, end: number): number[] {
  let [least, greatest] = [start, start];
  for (let sample = start; sample < end; sample++) {
    if (!Number.isFinite(values[sample])) return [sample];
    if (values[sample]! < values[least]!) least = sample;
    if (values[sample]! > values[greatest]!) greatest = sample;
  }
  return [...new Set([start, least, greatest, end - 1])].sort((a, b) => a - b);
}

/**
 * The line through a slice's values as SVG, and a strip along the foot wherever one is not finite.
 *
 * @param overhang The cells between the panel's edge and the first or last point.
 */
export function curveOf(
  { across, values }: Slice,
  range: Range,
  { left, top, width, height }: Rectangle,
  overhang: number,
): { line: string; gaps: Rectangle[] } {
  const { cells, samples, places } = across;
  const xOf = (sample: number): number => {
    const cell = places?.[sample] ?? sample * Math.ceil(cells / samples);
    return left + (width * (cell + overhang)) / (cells - 1 + 2 * overhang);
  };
  const fractionOf = fractionsIn(range);
  const groups = Math.min(samples, width);
  const gaps: Rectangle[] = [];
  let [path, dots, isDown] = ['', '', false];
  for (let group = 0; group < groups; group++) {
    const [start, end] = samplesUnder(group, groups, samples);
    for (const sample of decisive(values, start, end)) {
      if (!Number.isFinite(values[sample])) {
        const from = start === 0 ? left : Math.floor((xOf(start - 1) + xOf(start)) / 2);
        const to = end === samples ? left + width : Math.ceil((xOf(end - 1) + xOf(end)) / 2);
        gaps.push({ left: from, top: top + height - 10, width: to - from, height: 10 });
        isDown = false;
        continue;
      }
      const y = top + height * (1 - fractionOf(values[sample]!));
      const point = `${xOf(sample).toFixed(1)} ${y.toFixed(1)}`;
      // With round caps, a stroke of no length is a dot.
      path += isDown ? `L${point}` : `M${point}h0`;
      if (samples <= MARKED_POINTS) dots += `M${point}h0`;
      isDown = true;
    }
  }
  const stroke = (d: string, thickness: number): string =>
    d &&
    element('path', {
      d,
      fill: 'none',
      stroke: css(colours.line),
      'stroke-width': thickness,
      'stroke-linecap': 'round',
      'stroke-linejoin': 'round',
    });
  return { line: stroke(path, 2.5) + stroke(dots, 8), gaps };
}
