import type { Colormap } from '@halocline/grid';
import { colourAt } from '@halocline/grid/internal-web';

const known = new Map<Colormap, number[][]>();

/** A colour map's 256 levels, as red, green and blue. */
export function coloursOf(colormap: Colormap): number[][] {
  if (!known.has(colormap)) {
    known.set(
      colormap,
      Array.from({ length: 256 }, (_, level) => colourAt(colormap, level / 255)),
    );
  }
  return known.get(colormap)!;
}

/** Some of them as CSS, evenly spaced. */
export function stopsOf(colormap: Colormap): string[] {
  return coloursOf(colormap).flatMap((colour, level) => (level % 15 ? [] : `rgb(${colour})`));
}

/** What figures are drawn with, to go with the page's own colours in theme.css. */
export const inks = {
  light: {
    paper: '#ffffff',
    text: '#16202c',
    faint: '#5a6778',
    frame: '#b9c2ce',
    grid: '#e9edf2',
    lines: ['#087f8c', '#c2570c', '#6d4bd1', '#c0326b'],
  },
  dark: {
    paper: '#0b1017',
    text: '#e4eaf2',
    faint: '#8f9db0',
    frame: '#364354',
    grid: '#1a2330',
    lines: ['#4fd8c4', '#f5a962', '#ab9df5', '#f584ad'],
  },
};

export type Ink = typeof inks.light;
