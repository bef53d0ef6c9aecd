import {
  blankRaster,
  colours,
  fill,
  frame,
  levelOf,
  type Raster,
  type Rectangle,
  TEXT_HEIGHT,
  textWidth,
  write,
} from './raster.js';
import { fractionOf, type Scale, ticksOf } from './scale.js';
import type { Slice, SliceAxis } from './slices.js';

const GAP = 8;
const MARGIN = 2 * GAP;
const LINE = TEXT_HEIGHT + 2 * GAP;
const BAR_WIDTH = 20;
const TICK_COUNT = 5;
/** The longer side of one slice, and of each of three. */
const [LONE_SIDE, SHARED_SIDE] = [768, 420];
const SHORTEST_SIDE = 100;
const PLOT_HEIGHT = 360;

/** A picture of slices side by side with a colour bar, or a plot of a grid with one axis. */
export function drawFigure(slices: readonly Slice[], scale: Scale, title: string): Raster {
  const top = MARGIN + (title ? LINE : 0) + (slices[0]!.caption ? LINE : GAP);
  const raster = slices[0]!.up ? drawSlices(slices, scale, top) : drawPlot(slices[0]!, scale, top);
  write(raster, title, MARGIN, MARGIN + TEXT_HEIGHT / 2, 'start');
  return raster;
}

function widest(labels: readonly string[]): number {
  return Math.max(0, ...labels.map(textWidth));
}

function drawSlices(slices: readonly Slice[], scale: Scale, top: number): Raster {
  const lengthOf = ({ cells, spacing }: SliceAxis): number => cells * Math.abs(spacing);
  const longest = Math.max(
    ...slices.flatMap(({ across, up }) => [lengthOf(across), lengthOf(up!)]),
  );
  const zoom = (slices.length > 1 ? SHARED_SIDE : LONE_SIDE) / longest;
  const pixelsOf = (axis: SliceAxis): number =>
    Math.max(SHORTEST_SIDE, Math.round(lengthOf(axis) * zoom));

  let right = 0;
  const panels = slices.map(({ across, up }): Rectangle => {
    const left = right + MARGIN + textWidth(String(up!.cells - 1)) + GAP;
    right = left + pixelsOf(across);
    return { left, top, width: pixelsOf(across), height: pixelsOf(up!) };
  });
  const bar = {
    left: right + MARGIN + GAP,
    top,
    width: BAR_WIDTH,
    height: Math.max(...panels.map(({ height }) => height)),
  };
  const labels = barLabels(scale, bar);
  const width = bar.left + bar.width + GAP + widest(labels.map(({ label }) => label)) + MARGIN;
  const raster = blankRaster(width, top + bar.height + LINE + GAP, scale.colormap);

  slices.forEach((slice, index) => {
    paintSlice(raster, panels[index]!, slice, scale);
    labelPanel(raster, panels[index]!, slice);
  });
  frame(raster, bar);
  for (let row = 0; row < bar.height; row++) {
    fill(raster, { ...bar, top: top + row, height: 1 }, levelOf(1 - row / (bar.height - 1)));
  }
  for (const { row, label } of labels) {
    fill(raster, { left: bar.left + bar.width, top: row, width: GAP / 2, height: 1 }, colours.ink);
    write(raster, label, bar.left + bar.width + GAP, row, 'start');
  }
  return raster;
}

function rowOf(value: number, scale: Scale, { top, height }: Rectangle): number {
  return top + Math.round((1 - fractionOf(scale, value)) * (height - 1));
}

/** Labels for both ends of the scale, marked where the data goes beyond, and round values between. */
function barLabels(scale: Scale, bar: Rectangle): { row: number; label: string }[] {
  const { low, high, extent } = scale;
  const ticks = ticksOf(scale, Math.min(TICK_COUNT, Math.floor(bar.height / LINE)));
  const digits = Math.min(
    15,
    3 + Math.max(0, Math.floor(Math.log10(Math.max(-low, high) / (high - low)))),
  );
  const spell = (value: number): string => {
    const rounded = Number(value.toPrecision(digits));
    return ticks.some(({ label }) => label.includes('e')) && rounded !== 0
      ? rounded.toExponential().replace('e+', 'e')
      : String(rounded);
  };
  const ends = [
    { row: rowOf(high, scale, bar), label: (extent.max > high ? '>' : '') + spell(high) },
    { row: rowOf(low, scale, bar), label: (extent.min < low ? '<' : '') + spell(low) },
  ];
  const between = ticks
    .map(({ value, label }) => ({ row: rowOf(value, scale, bar), label }))
    .filter(({ row }) => ends.every((end) => Math.abs(end.row - row) > TEXT_HEIGHT + GAP));
  return [...ends, ...between];
}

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

function paintSlice(raster: Raster, panel: Rectangle, slice: Slice, scale: Scale): void {
  const { across, up, values, downwards } = slice;
  frame(raster, panel);
  const columns = Array.from({ length: panel.width }, (_, column) =>
    samplesUnder(column, panel.width, across.samples),
  );
  for (let row = 0; row < panel.height; row++) {
    const [firstRow, endRow] = samplesUnder(
      downwards ? row : panel.height - 1 - row,
      panel.height,
      up!.samples,
    );
    columns.forEach(([first, end], column) => {
      let sum = 0;
      for (let y = firstRow; y < endRow; y++) {
        for (let x = first; x < end; x++) sum += values[y * across.samples + x]!;
      }
      const mean = sum / ((endRow - firstRow) * (end - first));
      raster.pixels[(panel.top + row) * raster.width + panel.left + column] = Number.isFinite(mean)
        ? levelOf(fractionOf(scale, mean))
        : colours.missing;
    });
  }
}

function labelPanel(
  raster: Raster,
  panel: Rectangle,
  { across, up, caption, downwards }: Slice,
): void {
  const { left, top, width, height } = panel;
  const below = top + height + LINE / 2;
  write(raster, caption, left + width / 2, top - LINE / 2, 'middle');
  write(raster, '0', left, below, 'start');
  write(raster, across.name, left + width / 2, below, 'middle');
  write(raster, String(across.cells - 1), left + width, below, 'end');
  if (!up) return;
  const fromBottom = ['0', up.name, String(up.cells - 1)];
  (downwards ? fromBottom : fromBottom.toReversed()).forEach((label, place) => {
    write(
      raster,
      label,
      left - GAP,
      top + TEXT_HEIGHT / 2 + (place * (height - TEXT_HEIGHT)) / 2,
      'end',
    );
  });
}

function drawPlot(slice: Slice, scale: Scale, top: number): Raster {
  const { across, values } = slice;
  const labels = barLabels(scale, { left: 0, top, width: 0, height: PLOT_HEIGHT });
  const left = MARGIN + widest(labels.map(({ label }) => label)) + GAP;
  const panel = { left, top, width: LONE_SIDE, height: PLOT_HEIGHT };
  const raster = blankRaster(
    left + panel.width + MARGIN,
    top + panel.height + LINE + GAP,
    scale.colormap,
  );
  frame(raster, panel);
  fill(raster, panel, colours.paper);
  labelPanel(raster, panel, slice);
  for (const { row, label } of labels) {
    fill(raster, { ...panel, top: row, height: 1 }, colours.faint);
    write(raster, label, left - GAP, row, 'end');
  }
  for (let column = 0; column < panel.width; column++) {
    // Reaching back to the column before joins the strokes into a line.
    const [first] = samplesUnder(Math.max(0, column - 1), panel.width, across.samples);
    const covered = [
      ...values.subarray(first, samplesUnder(column, panel.width, across.samples)[1]),
    ];
    if (!covered.every(Number.isFinite)) {
      fill(raster, { ...panel, left: left + column, width: 1 }, colours.missing);
      continue;
    }
    const [highest, lowest] = [
      rowOf(Math.max(...covered), scale, panel),
      rowOf(Math.min(...covered), scale, panel),
    ];
    fill(
      raster,
      { left: left + column, top: highest - 1, width: 2, height: lowest - highest + 2 },
      colours.line,
    );
  }
  return raster;
}
