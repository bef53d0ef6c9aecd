import type { Colormap } from '../model/options.js';
import { CAPITAL_HEIGHT, GLYPH_WIDTH, glyphOf } from './font.js';
import { colourAt } from './scale.js';

/** A picture as indices into a palette of 256 colours, which both PNG and GIF can store. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
  readonly palette: number[][];
}

export interface Rectangle {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

const fixedColours = {
  paper: [255, 255, 255],
  ink: [40, 40, 48],
  faint: [215, 215, 220],
  missing: [255, 0, 255],
  line: [33, 102, 172],
};
const FIXED_COUNT = Object.keys(fixedColours).length;
const LEVELS = 256 - FIXED_COUNT;

/** The palette index of each fixed colour. */
export const colours = Object.fromEntries(
  Object.keys(fixedColours).map((name, index) => [name, index]),
) as Readonly<Record<keyof typeof fixedColours, number>>;

const TEXT_ZOOM = 2;
export const TEXT_HEIGHT = CAPITAL_HEIGHT * TEXT_ZOOM;
const ADVANCE = (GLYPH_WIDTH + 1) * TEXT_ZOOM;

export function blankRaster(width: number, height: number, colormap: Colormap): Raster {
  const ramp = Array.from({ length: LEVELS }, (_, level) =>
    colourAt(colormap, level / (LEVELS - 1)),
  );
  const pixels = new Uint8Array(width * height).fill(colours.paper);
  return { width, height, pixels, palette: [...Object.values(fixedColours), ...ramp] };
}

/** The palette index for a place on the colour scale, from 0 to 1. */
export function levelOf(fraction: number): number {
  return FIXED_COUNT + Math.round(fraction * (LEVELS - 1));
}

export function fill(
  raster: Raster,
  { left, top, width, height }: Rectangle,
  colour: number,
): void {
  const [start, end] = [Math.max(0, left), Math.min(raster.width, left + width)];
  for (let row = Math.max(0, top); row < Math.min(raster.height, top + height); row++) {
    raster.pixels.fill(
      colour,
      row * raster.width + start,
      row * raster.width + Math.max(start, end),
    );
  }
}

/** Fills a rectangle and a border around it, to be painted over inside. */
export function frame(raster: Raster, { left, top, width, height }: Rectangle): void {
  fill(raster, { left: left - 1, top: top - 1, width: width + 2, height: height + 2 }, colours.ink);
}

export function textWidth(text: string): number {
  return [...text].length * ADVANCE - TEXT_ZOOM;
}

/** Writes text whose start, middle or end is at `x`, and whose capitals are centred on `y`. */
export function write(
  raster: Raster,
  text: string,
  x: number,
  y: number,
  anchor: 'start' | 'middle' | 'end',
): void {
  const start = Math.round(x - { start: 0, middle: 0.5, end: 1 }[anchor] * textWidth(text));
  [...text].forEach((character, place) => {
    glyphOf(character).forEach((row, line) => {
      [...row].forEach((mark, column) => {
        const left = start + place * ADVANCE + column * TEXT_ZOOM;
        const top = Math.round(y - TEXT_HEIGHT / 2) + line * TEXT_ZOOM;
        if (mark === '#')
          fill(raster, { left, top, width: TEXT_ZOOM, height: TEXT_ZOOM }, colours.ink);
      });
    });
  });
}
