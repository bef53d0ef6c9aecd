/** Ticks, their labels and the name of a figure's axis. */
import { scaleLinear } from 'd3-scale';
import { fractionsIn, type Range } from './scale.js';
import { fontSizes, type Label, type Rectangle, rules, text, textWidth, wrapped } from './svg.js';

export interface Tick extends Label {
  /** From 0 at the left or bottom to 1. */
  readonly fraction: number;
}

export interface Axis {
  readonly name: string;
  readonly ticks: readonly Tick[];
}

const TICK_LENGTH = 6;
const GAP = 6;
/** The least distance between labels above each other. */
export const TICK_PITCH = 1.5 * fontSizes.tick;
/** The height of what lies below a panel. */
export const AXIS_HEIGHT = TICK_LENGTH + fontSizes.tick + fontSizes.label + 3 * GAP;

/** Turns d3's `1.5e-7` into 1.5×10⁻⁷. */
function typeset(spelled: string): Label {
  const [digits = '', exponent] = spelled.split('e');
  if (exponent === undefined || digits === '0') return { text: digits };
  const factor = /^−?1$/.test(digits) ? digits.slice(0, -1) : `${digits}×`;
  return { text: `${factor}10`, exponent: exponent.replace('+', '').replace('-', '−') };
}

const needsExponent = (size: number): boolean => size !== 0 && (size < 1e-3 || size >= 1e6);

/** A lone number, to some significant digits. */
export function labelOf(value: number, digits = 3): Label {
  const rounded = Number(value.toPrecision(digits));
  const spelled = needsExponent(Math.abs(rounded)) ? rounded.toExponential() : String(rounded);
  return typeset(spelled.replace(/^-/, '−'));
}

function linearTicks({ low, high }: Range, count: number): (Label & { value: number })[] {
  const scale = scaleLinear([low, high], [0, 1]);
  const size = Math.max(Math.abs(low), Math.abs(high));
  // Doubles hold no round steps for a range that is this wide or this narrow.
  const width = Math.abs(high - low);
  const values =
    width < Infinity && width > 1e-13 * size && width > 1e-300 ? scale.ticks(count) : [];
  if (values.length === 0) return [low, high].map((value) => ({ value, ...labelOf(value, 17) }));
  if (needsExponent(size)) return values.map((value) => ({ value, ...labelOf(value, 14) }));
  const format = scale.tickFormat(count, 'f');
  return values.map((value) => ({ value, text: format(value) }));
}

function powerTicks(
  { low, high, linearBelow }: Range,
  count: number,
): (Label & { value: number })[] {
  const [least, most] = [linearBelow ?? low, high].map(Math.log10) as [number, number];
  const powers = scaleLinear([least, most], [0, 1]).ticks(count).filter(Number.isInteger);
  const sizes = powers.map((power) => Number(`1e${power}`));
  if (!linearBelow) return sizes.map((value) => ({ value, ...typeset(value.toExponential()) }));
  return [0, ...sizes, ...sizes.map((size) => -size)].map((value) => ({
    value,
    ...labelOf(value),
  }));
}

/** Round values in a range, as many as leave room for their labels along so many pixels. */
export function ticksOf(
  range: Range,
  pixels: number,
  side: 'below' | 'beside',
  isWhole = false,
): Tick[] {
  const pitchOf = (tick: Label): number =>
    side === 'below' ? textWidth(tick, fontSizes.tick) + 3 * GAP : TICK_PITCH;
  const wanted = Math.max(3, Math.round(pixels / (side === 'below' ? 110 : 80)));
  const most = isWhole ? Math.min(wanted, Math.ceil(Math.abs(range.high - range.low))) : wanted;
  for (let count = most; ; count--) {
    const ticks = (range.isLogarithmic ? powerTicks : linearTicks)(range, count)
      .filter(({ value }) => !isWhole || Number.isInteger(value))
      .map((tick) => ({ ...tick, fraction: fractionsIn(range)(tick.value) }))
      .sort((a, b) => a.fraction - b.fraction);
    const fits = ticks.slice(1).every((tick, before) => {
      const room = (tick.fraction - ticks[before]!.fraction) * pixels;
      return room >= (pitchOf(tick) + pitchOf(ticks[before]!)) / 2;
    });
    if (fits) return ticks;
    if (count <= 1) return ticks.slice(0, 1);
  }
}

/** The width of what lies beside a panel. */
export function axisWidth({ name, ticks }: Axis): number {
  const labels = Math.max(0, ...ticks.map((tick) => textWidth(tick, fontSizes.tick)));
  return TICK_LENGTH + GAP + labels + (name ? 2 * GAP + fontSizes.label : 0);
}

/** The centre of the pixel at a fraction of a length. */
function pixelAt(fraction: number, length: number): number {
  return Math.min(length, Math.max(-1, Math.round(fraction * (length + 1) - 1))) + 0.5;
}

function nameOf({ name }: Axis, length: number): Label {
  return { text: wrapped(name, fontSizes.label, Math.max(length, 160), 1).join('') };
}

export function drawAxisBelow(axis: Axis, panel: Rectangle, hasGrid = false): string {
  const bottom = panel.top + panel.height;
  const labelsAt = bottom + TICK_LENGTH + GAP + fontSizes.tick / 2;
  const marks = axis.ticks.map((tick) => {
    const x = panel.left + pixelAt(tick.fraction, panel.width);
    return (
      rules(`M${x} ${bottom}v${TICK_LENGTH}`) +
      (hasGrid ? rules(`M${x} ${panel.top}V${bottom}`, 0.13) : '') +
      text(tick, fontSizes.tick, [x, labelsAt], 'middle')
    );
  });
  const place = [panel.left + panel.width / 2, bottom + AXIS_HEIGHT - fontSizes.label / 2] as const;
  return marks.join('') + text(nameOf(axis, panel.width), fontSizes.label, place, 'middle');
}

export function drawAxisBeside(
  axis: Axis,
  panel: Rectangle,
  side: 'left' | 'right',
  hasGrid = false,
): string {
  const [edge, outwards] = side === 'left' ? [panel.left, -1] : [panel.left + panel.width, 1];
  const labelsAt = edge + outwards * (TICK_LENGTH + GAP);
  const marks = axis.ticks.map((tick) => {
    const y = panel.top + pixelAt(1 - tick.fraction, panel.height);
    return (
      rules(`M${edge} ${y}h${outwards * TICK_LENGTH}`) +
      (hasGrid ? rules(`M${panel.left} ${y}h${panel.width}`, 0.13) : '') +
      text(tick, fontSizes.tick, [labelsAt, y], side === 'left' ? 'end' : 'start')
    );
  });
  const x = edge + outwards * (axisWidth(axis) - fontSizes.label / 2);
  const place = [x, panel.top + panel.height / 2] as const;
  return marks.join('') + text(nameOf(axis, panel.height), fontSizes.label, place, 'upright');
}
