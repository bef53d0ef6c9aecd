/** The parts of figures: text, axes, curves and colour bars. */
import { scaleLinear, scaleLog, type ScaleContinuousNumeric } from 'd3-scale';
import type { Scale } from '../engine/messages.js';
import { stopsOf, type Ink } from './colours.js';
import type { Box } from './layout.js';
import { formatNumber } from './numbers.js';

export type Axis = ScaleContinuousNumeric<number, number>;

export const linear = (domain: readonly number[], range: readonly number[]): Axis =>
  scaleLinear(domain, range);

export const logarithmic = (domain: readonly number[], range: readonly number[]): Axis =>
  scaleLog(domain, range);

interface TextStyle {
  readonly align?: CanvasTextAlign;
  readonly font?: string;
  readonly colour?: string;
}

const FAMILY = 'Inter, system-ui, sans-serif';

function ticksOf(axis: Axis, gap: number): number[] {
  const [from, to] = axis.range() as [number, number];
  const count = Math.max(2, Math.abs(to - from) / gap);
  const ticks = axis.ticks(count);
  if (!('base' in axis)) return ticks;
  const powers = ticks.filter((tick) => tick.toExponential(3).startsWith('1.000'));
  return powers.filter((_, index) => index % Math.ceil(powers.length / (count + 1)) === 0);
}

const labelOf = (tick: number): string => formatNumber(tick, 7).replace('-', '−');

/** A canvas that is drawn on in CSS pixels. */
export class Sheet {
  readonly pen: CanvasRenderingContext2D;

  constructor(
    canvas: HTMLCanvasElement,
    size: { readonly width: number; readonly height: number },
    readonly ink: Ink,
  ) {
    const [width, height] = [size.width, size.height].map((side) =>
      Math.max(1, Math.round(side * devicePixelRatio)),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.pen = canvas.getContext('2d')!;
    this.pen.reset();
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.textBaseline = 'middle';
  }

  /** Gives the text's width. */
  text(text: string, x: number, y: number, style: TextStyle = {}): number {
    const { align = 'center', font = '11px', colour = this.ink.faint } = style;
    Object.assign(this.pen, { textAlign: align, font: `${font} ${FAMILY}`, fillStyle: colour });
    this.pen.fillText(text, x, y);
    return this.pen.measureText(text).width;
  }

  rule(x: number, y: number, right: number, down: number, colour = this.ink.frame): void {
    this.pen.fillStyle = colour;
    this.pen.fillRect(Math.round(x), Math.round(y), right || 1, down || 1);
  }

  frame({ x, y, width, height }: Box): void {
    Object.assign(this.pen, { strokeStyle: this.ink.frame, lineWidth: 1 });
    this.pen.strokeRect(x - 0.5, y - 0.5, width + 1, height + 1);
  }

  /** The axis below a box. It counts cells or steps, so its ticks are whole. */
  bottomAxis(box: Box, axis: Axis, name?: string): void {
    const base = box.y + box.height;
    for (const tick of ticksOf(axis, 90).filter(Number.isInteger)) {
      this.rule(axis(tick), base, 0, 5);
      this.text(labelOf(tick), axis(tick), base + 14);
    }
    if (name) this.text(name, box.x + box.width / 2, base + 31, { font: 'italic 13px' });
  }

  /** With a name it counts cells. Without, it is a plot's, and rules the box. */
  leftAxis(box: Box, axis: Axis, name?: string): void {
    for (const tick of ticksOf(axis, name ? 70 : 42)) {
      if (name && !Number.isInteger(tick)) continue;
      if (name) this.rule(box.x - 5, axis(tick), 5, 0);
      else this.rule(box.x, axis(tick), box.width, 0, this.ink.grid);
      this.text(labelOf(tick), box.x - 8, axis(tick), { align: 'right' });
    }
    if (name) this.text(name, box.x - 43, box.y + box.height / 2, { font: 'italic 13px' });
  }

  /** A line through `count` points, with gaps where they are not finite. */
  curve(
    box: Box,
    count: number,
    pointAt: (index: number) => [number, number],
    colour: string,
  ): void {
    const { pen } = this;
    pen.save();
    pen.beginPath();
    pen.rect(box.x - 1, box.y - 1, box.width + 2, box.height + 2);
    pen.clip();
    pen.beginPath();
    let isDown = false;
    for (let index = 0; index < count; index++) {
      const [x, y] = pointAt(index);
      if (!isDown) pen.moveTo(x, y);
      pen.lineTo(x, y);
      isDown = Number.isFinite(y);
    }
    const lineWidth = box.height > 200 ? 2 : 1.5;
    Object.assign(pen, { strokeStyle: colour, lineWidth, lineJoin: 'round', lineCap: 'round' });
    pen.stroke();
    pen.restore();
  }

  colourBar(box: Box, { low, high, colormap }: Scale, endsOnly = false): void {
    const { pen } = this;
    const gradient = pen.createLinearGradient(0, box.y + box.height, 0, box.y);
    stopsOf(colormap).forEach((colour, index, { length }) =>
      gradient.addColorStop(index / (length - 1), colour),
    );
    pen.fillStyle = gradient;
    pen.fillRect(box.x, box.y, box.width, box.height);
    this.frame(box);
    const axis = linear([low, high], [box.y + box.height, box.y - 1]);
    for (const tick of endsOnly ? [low, high] : ticksOf(axis, 70)) {
      const label = labelOf(endsOnly ? Number(tick.toPrecision(2)) : tick);
      this.rule(box.x + box.width, axis(tick), 4, 0);
      this.text(label, box.x + box.width + 7, axis(tick), { align: 'left' });
    }
  }
}
