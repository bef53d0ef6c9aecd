/** Pictures have 256 colours, which both PNG and GIF can store. */
import type { Colormap } from '../model/options.js';
import { colourAt } from './colormaps.js';
import { colours } from './svg.js';

/** A run of the palette from paper, which is left out, to a colour: the edges of text or a line. */
export interface Tints {
  readonly first: number;
  readonly count: number;
}

export const PAPER = 0;
export const MISSING = 1;
export const INK: Tints = { first: 2, count: 15 };
export const LINE: Tints = { first: INK.first + INK.count, count: 8 };
const FIRST_LEVEL = LINE.first + LINE.count;
/** An odd number, so that a diverging map has a middle. */
const LEVELS = 256 - FIRST_LEVEL;

function tintsOf(colour: readonly number[], { count }: Tints): number[][] {
  return Array.from({ length: count }, (_, tint) =>
    colour.map((part) => Math.round(255 + ((part - 255) * (tint + 1)) / count)),
  );
}

/** Red, green and blue, from 0 to 255. */
export function paletteOf(colormap: Colormap): number[][] {
  return [
    [...colours.paper],
    [...colours.missing],
    ...tintsOf(colours.ink, INK),
    ...tintsOf(colours.line, LINE),
    ...Array.from({ length: LEVELS }, (_, level) => colourAt(colormap, level / (LEVELS - 1))),
  ];
}

/** The palette index for a place on the colour scale, from 0 to 1. */
export function levelOf(fraction: number): number {
  return FIRST_LEVEL + Math.round(fraction * (LEVELS - 1));
}
