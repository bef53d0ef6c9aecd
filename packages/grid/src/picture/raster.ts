/** Figures as pixels. resvg draws the text and lines, with a font that is installed with us. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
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

/** Gives the red, green, blue and opacity of each pixel of an SVG document. */
type Renderer = (document: string) => Uint8Array;

let renderer: Promise<Renderer> | undefined;

async function loadRenderer(): Promise<Renderer> {
  const { resolve } = createRequire(import.meta.url);
  const [{ initWasm, Resvg }, code, font] = await Promise.all([
    import('@resvg/resvg-wasm'),
    readFile(resolve('@resvg/resvg-wasm/index_bg.wasm')),
    readFile(resolve('@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf')),
  ]);
  await initWasm(code).catch((error: unknown) => {
    // The program around us may use resvg too.
    if (!String(error).includes('Already initialized')) throw error;
  });
  return (document) => {
    const drawing = new Resvg(document, { font: { fontBuffers: [font] } });
    const image = drawing.render();
    const { pixels } = image;
    image.free();
    drawing.free();
    return pixels;
  };
}

/** A function that draws a figure as its slices are then. The furniture is drawn only once. */
export async function rasteriser(figure: Figure): Promise<(title: string) => Raster> {
  const render = await (renderer ??= loadRenderer());
  const { width, height, palette, curve } = figure;

  function overlay(pixels: Uint8Array, box: Rectangle, svg: string, { first, count }: Tints): void {
    if (!svg) return;
    const drawn = render(svgDocument(box, svg));
    for (let row = 0; row < box.height; row++) {
      const start = (box.top + row) * width + box.left;
      for (let column = 0; column < box.width; column++) {
        const tint = Math.round((drawn[4 * (row * box.width + column) + 3]! * count) / 255);
        if (tint > 0) pixels[start + column] = first + tint - 1;
      }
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
