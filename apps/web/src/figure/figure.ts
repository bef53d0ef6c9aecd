/** The field with its title, axes and colour bar: what the page shows, and what it saves. */
import type { Frame } from '../engine/messages.js';
import type { Ink } from './colours.js';
import { AXES, rankOf, type Box, type Layout, type Slice } from './layout.js';
import { linear, Sheet } from './marks.js';
import { formatCount, formatNumber } from './numbers.js';

export interface Camera {
  readonly azimuth: number;
  readonly elevation: number;
  readonly zoom: number;
}

/** A frame, and what it was asked for with. */
export interface Scene {
  readonly frame: Frame;
  readonly layout: Layout;
  readonly camera: Camera;
  readonly title: string;
  readonly field: string;
  /** Labels must not be blended. */
  readonly isInteger: boolean;
}

/** Cells that are larger than this many pixels are shown as squares. */
const LARGEST_BLENDED = 6;

function drawSlice(sheet: Sheet, scene: Scene, slice: Slice, image: ImageBitmap): void {
  const { pen } = sheet;
  const { box, across, along, normal, index, isFlipped, isSmall } = slice;
  const { shape } = scene.layout;
  pen.save();
  pen.imageSmoothingEnabled = !scene.isInteger && box.width / shape[across]! <= LARGEST_BLENDED;
  pen.translate(box.x, isFlipped ? box.y + box.height : box.y);
  pen.scale(1, isFlipped ? -1 : 1);
  pen.drawImage(image, 0, 0, box.width, box.height);
  pen.restore();
  sheet.frame(box);
  if (isSmall) {
    sheet.text(`${AXES[normal]} = ${index}`, box.x, box.y - 9, { align: 'left' });
    return;
  }
  const cells = (axis: number): number[] => [-0.5, shape[axis]! - 0.5];
  const upwards = [box.y + box.height - 1, box.y];
  sheet.bottomAxis(box, linear(cells(across), [box.x, box.x + box.width - 1]), AXES[across]);
  sheet.leftAxis(box, linear(cells(along), isFlipped ? upwards.reverse() : upwards), AXES[along]);
}

/** The directions of the axes, in a corner. */
function drawTriad(sheet: Sheet, box: Box, { azimuth, elevation }: Camera): void {
  const [cos, sin, tilt] = [Math.cos(azimuth), Math.sin(azimuth), Math.sin(elevation)];
  const [right, up] = [
    [cos, sin, 0],
    [-sin * tilt, cos * tilt, Math.cos(elevation)],
  ];
  const corner = { x: box.x, y: box.y + box.height - 60, width: 64, height: 64 };
  for (const [axis, name] of AXES.entries()) {
    const at = (length: number): [number, number] => [
      corner.x + 32 + length * right[axis]!,
      corner.y + 32 - length * up[axis]!,
    ];
    sheet.curve(corner, 2, (end) => at(22 * end), sheet.ink.faint);
    sheet.text(name, ...at(30), { font: 'italic 12px' });
  }
}

function drawLine(sheet: Sheet, box: Box, { line = [], scale }: Frame): void {
  const x = linear([-0.5, line.length - 0.5], [box.x, box.x + box.width - 1]);
  const y = linear([scale.low, scale.high], [box.y + box.height - 1, box.y]);
  sheet.leftAxis(box, y);
  sheet.bottomAxis(box, x, 'x');
  sheet.frame(box);
  // A long line goes through the least and the greatest value in each column of pixels.
  const stride = Math.ceil(line.length / (2 * box.width));
  const points: number[] = [];
  for (let first = 0; first < line.length; first += stride) {
    let [least, greatest] = [first, first];
    for (let cell = first; cell < Math.min(line.length, first + stride); cell++) {
      if (line[cell]! < line[least]!) least = cell;
      if (line[cell]! > line[greatest]!) greatest = cell;
    }
    points.push(Math.min(least, greatest), Math.max(least, greatest));
  }
  const pointAt = (index: number): [number, number] => [
    x(points[index]!),
    y(line[points[index]!]!),
  ];
  sheet.curve(box, points.length, pointAt, sheet.ink.lines[0]!);
}

export function drawFigure(canvas: HTMLCanvasElement, scene: Scene, ink: Ink): void {
  const { frame, layout } = scene;
  const { panels, bounds, bar } = layout;
  const sheet = new Sheet(canvas, layout, ink);
  sheet.rule(0, 0, layout.width + 1, layout.height + 1, ink.paper);
  for (const [index, panel] of panels.entries()) {
    const [{ box }, image] = [panel, frame.images[index]!];
    if (panel.kind === 'slice') drawSlice(sheet, scene, panel, image);
    if (panel.kind === 'line') drawLine(sheet, box, frame);
    if (panel.kind === 'volume') {
      sheet.pen.drawImage(image, box.x, box.y, box.width, box.height);
      drawTriad(sheet, box, scene.camera);
    }
  }
  if (bar) sheet.colourBar(bar, frame.scale);

  const [first] = panels;
  const isCut = first?.kind === 'slice' && rankOf(layout.shape) === 3;
  const detail = isCut ? `at ${AXES[first.normal]} = ${first.index}` : scene.title;
  const [y, end] = [bounds.y - 17, bounds.x + Math.max(bounds.width, 180)];
  const heading = { align: 'left', font: '600 15px', colour: ink.text } as const;
  const start = bounds.x + sheet.text(scene.field, bounds.x, y, heading) + 9;
  if (end - start > 250 || isCut) sheet.text(detail, start, y, { align: 'left', font: '12px' });
  const when =
    frame.time === undefined
      ? `step ${formatCount(frame.step)}`
      : `time ${formatNumber(frame.time)}`;
  sheet.text(when, end, y, { align: 'right', font: '12px' });
}
