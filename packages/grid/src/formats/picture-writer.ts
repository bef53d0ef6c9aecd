import type { Figure } from '../picture/figure.js';
import type { Raster } from '../picture/raster.js';
import { sampleSlices } from '../picture/slices.js';
import type { ArraySink, WriteRequest, Writer } from './format.js';

type Save = (request: WriteRequest, figure: Figure, title: string) => Promise<void>;

function openFigure(request: WriteRequest, save: Save): ArraySink {
  const { picture = {}, arrayName = '', record } = request.options;
  const { grid, values, slices } = sampleSlices(request, picture, record);
  const finish = async (): Promise<void> => {
    const { layOut } = await import('../picture/figure.js');
    const { extentOf, recordScaleFor, scaleFor } = await import('../picture/scale.js');
    const isSeismic = slices.some(({ up }) => up?.measure === 'time');
    const kind = slices[0]!.up ? 'traces' : record?.points ? 'trace' : 'monitor';
    const scale =
      record || isSeismic
        ? recordScaleFor(values, kind, picture)
        : scaleFor([extentOf(values)], picture);
    const title = picture.title ?? arrayName;
    await save(request, layOut(slices, scale, title), title);
  };
  return { grid, finish, close: async () => {} };
}

/** A writer that keeps only the slices that it will show, and has `save` store their figure. */
export function figureWriter(save: Save): Writer {
  const create: Writer['create'] = async (request) => openFigure(request, save);
  return { joinable: false, arrange: (axes) => axes, create };
}

/** A {@link figureWriter} for a format of pixels. */
export function pictureWriter(
  save: (request: WriteRequest, picture: Raster) => Promise<void>,
): Writer {
  const create: Writer['create'] = async (request) => {
    // Where the native library is missing, a run fails before its first step.
    const { rasteriser } = await import('../picture/raster.js');
    return openFigure(request, (_, figure, title) => save(request, rasteriser(figure)(title)));
  };
  return { joinable: false, arrange: (axes) => axes, create };
}
