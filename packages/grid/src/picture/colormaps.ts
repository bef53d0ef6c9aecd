import { interpolateMagma, interpolateRdBu, interpolateViridis } from 'd3-scale-chromatic';
import type { Colormap } from '../model/options.js';

const cssColours: Readonly<Record<Colormap, (fraction: number) => string>> = {
  viridis: interpolateViridis,
  magma: interpolateMagma,
  diverging: (fraction) => interpolateRdBu(1 - fraction),
  gray: (fraction) => `rgb(${Array(3).fill(Math.round(255 * fraction))})`,
};

/** Red, green and blue, from 0 to 255. */
export function colourAt(colormap: Colormap, fraction: number): number[] {
  const css = cssColours[colormap](fraction);
  return css.startsWith('#')
    ? css.match(/\w\w/g)!.map((digits) => parseInt(digits, 16))
    : css.match(/\d+/g)!.map(Number);
}
