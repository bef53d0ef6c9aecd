// File formats, which load when one is first needed.
import { expose } from 'comlink';
import { applyPalette, GIFEncoder, quantize } from 'gifenc';
import { decode } from './decode.js';

const animation = GIFEncoder();

const api = {
  decode,
  addFrame({ data, width, height }: ImageData, delay: number): void {
    const palette = quantize(data, 256);
    animation.writeFrame(applyPalette(data, palette), width, height, { palette, delay });
  },
  finishAnimation(): Blob {
    animation.finish();
    return new Blob([animation.bytes()], { type: 'image/gif' });
  },
};

export type Api = typeof api;

expose(api);
