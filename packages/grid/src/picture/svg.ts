/** The few SVG elements that figures are made of. */

export interface Rectangle {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** Text that may end in a raised exponent. */
export interface Label {
  readonly text: string;
  readonly exponent?: string;
}

export const colours = {
  paper: [255, 255, 255],
  ink: [32, 32, 40],
  missing: [255, 0, 255],
  line: [33, 102, 172],
} as const;

export const fontSizes = { title: 24, label: 20, tick: 17 } as const;

/** Arimo, which draws the pixels, has the same widths as the others. */
const FONTS = "Arimo, 'Liberation Sans', Arial, Helvetica, sans-serif";
const EXPONENT_SIZE = 0.75;

type Attributes = Readonly<Record<string, string | number>>;

export function css(colour: readonly number[]): string {
  return `rgb(${colour.join()})`;
}

/** Users' text as XML, which has no way to spell control characters. */
function escaped(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ')
    .replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** @param content Markup. */
export function element(name: string, attributes: Attributes, content = ''): string {
  const list = Object.entries(attributes).map(
    ([key, value]) =>
      ` ${key}="${typeof value === 'number' ? Number(value.toFixed(2)) : escaped(value)}"`,
  );
  return `<${name}${list.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

/** A document that shows one rectangle of a figure. */
export function svgDocument({ left, top, width, height }: Rectangle, content: string): string {
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    'xmlns:xlink': 'http://www.w3.org/1999/xlink',
    width,
    height,
    viewBox: `${left} ${top} ${width} ${height}`,
    'font-family': FONTS,
    fill: css(colours.ink),
  };
  return element('svg', attributes, content);
}

export function placed({ left, top, width, height }: Rectangle): Attributes {
  return { x: left, y: top, width, height };
}

/** Lines of one pixel, given as a path through the centres of pixels. */
export function rules(path: string, opacity = 1): string {
  return element('path', { d: path, fill: 'none', stroke: css(colours.ink), opacity });
}

export function outline({ left, top, width, height }: Rectangle): string {
  return rules(`M${left - 0.5} ${top - 0.5}h${width + 1}v${height + 1}h${-width - 1}z`);
}

/** Text whose start, middle or end is at `x`, and whose digits are centred on `y`. */
export function text(
  { text: words, exponent }: Label,
  size: number,
  [x, y]: readonly [number, number],
  anchor: 'start' | 'middle' | 'end' | 'upright',
): string {
  if (!words) return '';
  const baseline = Math.round(0.35 * size);
  const place: Attributes =
    anchor === 'upright'
      ? { y: baseline, transform: `translate(${Math.round(x)} ${Math.round(y)}) rotate(-90)` }
      : { x, y: Math.round(y) + baseline };
  const raised = { dy: -0.4 * size, 'font-size': EXPONENT_SIZE * size };
  return element(
    'text',
    { ...place, 'font-size': size, 'text-anchor': anchor === 'upright' ? 'middle' : anchor },
    escaped(words) + (exponent ? element('tspan', raised, escaped(exponent)) : ''),
  );
}

/** Widths in ems, rounded up by kind of character. An SVG's viewer picks the font, so none is exact. */
const WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/[ ,./:;'!()fijlrt-]/, 0.31],
  [/[mwMW%@]/, 0.9],
  [/[\da-z_]/, 0.56],
  [/[\p{Ll}−×<>=+]/u, 0.6],
  [/[A-Z]/, 0.72],
];

export function textWidth({ text: words, exponent = '' }: Label, size: number): number {
  const ems = (part: string): number =>
    [...part].reduce((sum, sign) => sum + (WIDTHS.find(([kind]) => kind.test(sign))?.[1] ?? 1), 0);
  return Math.ceil(size * (ems(words) + EXPONENT_SIZE * ems(exponent)));
}

/** Text in up to `count` lines of a width. What is left out of the middle becomes an ellipsis. */
export function wrapped(words: string, size: number, width: number, count: number): string[] {
  const fitting = (signs: readonly string[]): number => {
    let used = 0;
    const over = signs.findIndex(
      (sign) => (used += textWidth({ text: sign }, 100)) > (100 * width) / size,
    );
    return over < 0 ? signs.length : Math.max(1, over);
  };
  const lines: string[] = [];
  for (let rest = [...words]; rest.length > 0;) {
    const length = fitting(rest);
    if (length < rest.length && lines.length === count - 1) {
      return [...lines, `…${rest.slice(2 - fitting(rest.toReversed())).join('')}`];
    }
    const gap = rest.slice(0, length).findLastIndex((sign) => /[ /_]/.test(sign)) + 1;
    const end = length < rest.length && gap > length / 2 ? gap : length;
    lines.push(rest.slice(0, end).join('').trim());
    rest = rest.slice(end);
  }
  return lines;
}
