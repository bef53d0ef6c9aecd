/** Figures as pixels. resvg draws the text and lines, with a font that is installed with us. */
import { createRequire } from 'node:module';
import { Resvg } from '@resvg/resvg-js';
import type { Figure } from './figure.js';
import { INK, LINE, MISSING, PAPER, type Tints } from './palette.js';
import { type Rectangle, svgDocument } from './svg.js';

/** A picture as indices into a palette. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
  readonly palette: number[][];
}

/** The red, green, blue and opacity of each pixel of an SVG document. */
function render(document: string): Uint8Array {
  const { resolve } = createRequire(import.meta.url);
  const fontFiles = [resolve('@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf')];
  // The WebAssembly build would keep V8 compiling for a second after the picture is done.
  return new Resvg(document, { font: { fontFiles, loadSystemFonts: false } }).render().pixels;
}

/** A function that draws a figure as its slices are then. The furniture is drawn only once. */
export function rasteriser(figure: Figure): (title: string) => Raster {
  const { width, height, palette, curve } = figure;

  function overlay(pixels: Uint8Array, box: Rectangle, svg: string, { first, count }: Tints): void {
    if (!svg) return;
    const drawn = render(svgDocument(box, svg));
    const { left, top, width: across } = box;
    for (let index = 0; 4 * index < drawn.length; index++) {
      const opacity = drawn[4 * index + 3]!;
      const tint = opacity && Math.round((opacity * count) / 255);
      if (tint === 0) continue;
      pixels[(top + Math.floor(index / across)) * width + left + (index % across)] =
        first + tint - 1;
    }
  }

  function place(pixels: Uint8Array, box: Rectangle, image: Uint8Array): void {
    for (let row = 0; row < box.height; row++) {
      const line = image.subarray(row * box.width, (row + 1) * box.width);
      pixels.set(line, (box.top + row) * width + box.left);
    }
  }

  const furnished = new Uint8Array(width * height).fill(PAPER);
  overlay(furnished, { left: 0, top: 0, width, height }, figure.furniture, INK);
  return (title) => {
    const pixels = furnished.slice();
    overlay(pixels, figure.title.box, figure.title.svg(title), INK);
    for (const { box, paint } of figure.images) place(pixels, box, paint());
    if (curve) {
      const { line, gaps } = curve.svg();
      for (const gap of gaps)
        place(pixels, gap, new Uint8Array(gap.width * gap.height).fill(MISSING));
      overlay(pixels, curve.box, line, LINE);
    }
    return { width, height, pixels, palette };
  };
}
