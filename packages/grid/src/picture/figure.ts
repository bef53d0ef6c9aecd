/** A figure's layout: slices side by side with a colour bar, or the plot of a grid with one axis. */
import {
  type Axis,
  AXIS_HEIGHT,
  axisWidth,
  drawAxisBelow,
  drawAxisBeside,
  labelOf,
  type Tick,
  TICK_PITCH,
  ticksOf,
} from './axis.js';
import { curveOf, paintBar, paintSlice } from './marks.js';
import { paletteOf } from './palette.js';
import { plotRangeOf, type Scale } from './scale.js';
import type { Slice, SliceAxis } from './slices.js';
import { fontSizes, outline, type Rectangle, text, textWidth, wrapped } from './svg.js';

/** What is a function here shows the slices' values as they are at the call. */
export interface Figure {
  readonly width: number;
  readonly height: number;
  readonly palette: number[][];
  /** SVG of the axes, their labels and all else that every frame shares. */
  readonly furniture: string;
  readonly title: { readonly box: Rectangle; svg(title: string): string };
  /** Each paints its box with palette indices, row by row. */
  readonly images: readonly { readonly box: Rectangle; paint(): Uint8Array }[];
  readonly curve?: { readonly box: Rectangle; svg(): { line: string; gaps: Rectangle[] } };
}

/** The part of a figure below its title. */
type Body = Omit<Figure, 'palette' | 'title'>;

const MARGIN = 20;
const BAR_WIDTH = 22;
const SHORTEST_BAR = 160;
/** The longer side of one slice, and of each of three. */
const [LONE_SIDE, SHARED_SIDE] = [768, 420];
const SHORTEST_SIDE = 100;
const PLOT_HEIGHT = 420;
const TITLE_LINES = 3;
const TITLE_PITCH = 30;
const CAPTION_HEIGHT = 32;

/** @param longestTitle The title that needs the most room, of all that the figure will have. */
export function layOut(slices: readonly Slice[], scale: Scale, longestTitle: string): Figure {
  const bodyAt = (top: number): Body =>
    slices[0]!.up ? layOutSlices(slices, scale, top) : layOutPlot(slices[0]!, scale, top);
  const { width } = bodyAt(0);
  const linesOf = (title: string, count: number): string[] =>
    wrapped(title, fontSizes.title, width - 2 * MARGIN, count);
  const lineCount = linesOf(longestTitle, TITLE_LINES).length;
  const box = { left: 0, top: 0, width, height: MARGIN + lineCount * TITLE_PITCH };
  const svg = (title: string): string =>
    linesOf(title, lineCount)
      .map((line, index) => {
        const place = [width / 2, MARGIN + (index + 0.4) * TITLE_PITCH] as const;
        return text({ text: line }, fontSizes.title, place, 'middle');
      })
      .join('');
  const top = box.height + (slices[0]!.caption ? CAPTION_HEIGHT : MARGIN / 2);
  return { ...bodyAt(top), palette: paletteOf(scale.colormap), title: { box, svg } };
}

/** @param overhang How far the panel reaches beyond the first and last cell's centre, in cells. */
function axisAlong(
  { name, cells, first, step, isCount }: SliceAxis,
  pixels: number,
  runs: 'right' | 'up' | 'down',
  overhang: number,
): Axis {
  const ends = [first - overhang * step, first + (cells - 1 + overhang) * step];
  const [low, high] = (runs === 'down' ? ends.toReversed() : ends) as [number, number];
  return {
    name,
    ticks: ticksOf({ low, high }, pixels, runs === 'right' ? 'below' : 'beside', isCount),
  };
}

function drawCaption({ caption }: Slice, { left, top, width }: Rectangle): string {
  const place = [left + width / 2, top - CAPTION_HEIGHT / 2] as const;
  return text({ text: caption }, fontSizes.label, place, 'middle');
}

/** Axes that measure the same are drawn in proportion. Any other fills its side of the panel. */
function sizerFor(slices: readonly Slice[]): (axis: SliceAxis) => number {
  const axes = slices.flatMap(({ across, up }) => [across, up!]);
  const lengthOf = ({ cells, step }: SliceAxis): number => cells * Math.abs(step);
  const side = slices.length > 1 ? SHARED_SIDE : LONE_SIDE;
  return (axis) => {
    const peers = axes.filter(({ measure }) => measure === axis.measure);
    const share = lengthOf(axis) / Math.max(...peers.map(lengthOf));
    return Math.max(SHORTEST_SIDE, Math.round(side * share));
  };
}

/** Both ends of the scale, marked where the data goes beyond, and round values between. */
function barAxis(scale: Scale, pixels: number): Axis {
  const { low, high, extent } = scale;
  const closeness = Math.floor(Math.log10(Math.max(-low, high) / (high - low)));
  const end = (sign: string, value: number, fraction: number): Tick => {
    const label = labelOf(value, Math.min(15, 3 + Math.max(0, closeness)));
    return { ...label, text: sign + label.text, fraction };
  };
  const ends = [
    end(extent.min < low ? '< ' : '', low, 0),
    end(extent.max > high ? '> ' : '', high, 1),
  ];
  const between = ticksOf(scale, pixels, 'beside').filter(({ fraction }) =>
    ends.every((other) => Math.abs(other.fraction - fraction) * pixels >= TICK_PITCH),
  );
  return { name: '', ticks: [...ends, ...between] };
}

function layOutSlices(slices: readonly Slice[], scale: Scale, top: number): Body {
  const pixelsOf = sizerFor(slices);
  let [right, furniture] = [0, ''];
  const images = slices.map((slice) => {
    const [width, height] = [pixelsOf(slice.across), pixelsOf(slice.up!)];
    const up = axisAlong(slice.up!, height, slice.downwards ? 'down' : 'up', 0.5);
    const box = { left: right + MARGIN + axisWidth(up), top, width, height };
    right = box.left + width + MARGIN / 2;
    furniture +=
      outline(box) +
      drawCaption(slice, box) +
      drawAxisBeside(up, box, 'left') +
      drawAxisBelow(axisAlong(slice.across, width, 'right', 0.5), box);
    return { box, paint: () => paintSlice(slice, scale, box) };
  });
  const tallest = Math.max(...images.map(({ box }) => box.height));
  const bar = {
    left: right + MARGIN,
    top,
    width: BAR_WIDTH,
    height: Math.max(SHORTEST_BAR, tallest),
  };
  const values = barAxis(scale, bar.height);
  return {
    width: bar.left + bar.width + axisWidth(values) + MARGIN,
    height: top + Math.max(bar.height, tallest + AXIS_HEIGHT) + MARGIN,
    furniture: furniture + outline(bar) + drawAxisBeside(values, bar, 'right'),
    images: [...images, { box: bar, paint: () => paintBar(bar) }],
  };
}

function layOutPlot(slice: Slice, scale: Scale, top: number): Body {
  const range = plotRangeOf(scale);
  const up = { name: '', ticks: ticksOf(range, PLOT_HEIGHT, 'beside') };
  const overhang = Math.max(0.01 * (slice.across.cells - 1), slice.across.cells > 1 ? 0 : 1);
  const across = axisAlong(slice.across, LONE_SIDE, 'right', overhang);
  const halfLabel = Math.max(0, ...across.ticks.map((tick) => textWidth(tick, fontSizes.tick) / 2));
  const left = MARGIN + Math.ceil(Math.max(axisWidth(up), halfLabel));
  const box = { left, top, width: LONE_SIDE, height: PLOT_HEIGHT };
  return {
    width: left + box.width + Math.ceil(halfLabel) + MARGIN,
    height: top + box.height + AXIS_HEIGHT + MARGIN,
    furniture:
      drawAxisBeside(up, box, 'left', true) +
      drawAxisBelow(across, box, true) +
      outline(box) +
      drawCaption(slice, box),
    images: [],
    curve: { box, svg: () => curveOf(slice, range, box, overhang) },
  };
}
