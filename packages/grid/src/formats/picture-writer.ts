import { drawFigure } from '../picture/figure.js';
import type { Raster } from '../picture/raster.js';
import { extentOf, scaleFor } from '../picture/scale.js';
import { sampleSlices } from '../picture/slices.js';
import type { WriteRequest, Writer } from './format.js';

/** A writer that keeps only the slices that it will show, and has `save` store their picture. */
export function pictureWriter(
  save: (request: WriteRequest, picture: Raster) => Promise<void>,
): Writer {
  return {
    joinable: false,
    arrange: (axes) => axes,
    async create(request) {
      const { picture = {}, arrayName = '' } = request.options;
      const { grid, values, slices } = sampleSlices(request, picture);
      const finish = (): Promise<void> => {
        const scale = scaleFor([extentOf(values)], picture);
        return save(request, drawFigure(slices, scale, picture.title ?? arrayName));
      };
      return { grid, finish, close: async () => {} };
    },
  };
}
