import { dirname } from 'node:path';
import { checkedShape } from '../formats/format.js';
import { encodeFrame } from '../formats/gif.js';
import { bytesOf } from '../model/element-type.js';
import { GridInputError } from '../model/errors.js';
import type { CreateOptions } from '../model/options.js';
import { layOut } from '../picture/figure.js';
import { rasteriser } from '../picture/raster.js';
import { type Extent, extentOf, scaleFor } from '../picture/scale.js';
import { sampleSlices } from '../picture/slices.js';
import { closingOnFailure, scratchBytes } from '../storage/bytes.js';
import { flatGrid } from '../storage/flat-grid.js';
import { outputOf } from './create.js';
import { nothing, pending } from './pending.js';
import { createFile } from './plain-file.js';
import { type Frames, type GridSeries, titleAt } from './series.js';

interface Frame {
  readonly step: number;
  readonly position: number;
  readonly extent: Extent;
}

/** Frames wait on disk until the last is known, so that all can share one colour scale. */
export async function createAnimation(path: string, options: CreateOptions): Promise<GridSeries> {
  const { picture = {}, metadata = {}, type } = options;
  const description = { name: path, shape: checkedShape(path, options.shape), type, metadata };
  const file = await createFile(path);
  const spool = await closingOnFailure({ close: file.abort }, () =>
    scratchBytes(dirname(path), path, 0),
  );
  const frames: Frame[] = [];

  const { length: width } = sampleSlices(description, picture).values;

  /** A step that is taken again, as after a resume, keeps its one frame. */
  async function keep(step: number, values: Float64Array): Promise<void> {
    if (frames.some((frame) => frame.step === step)) return;
    const position = frames.length * values.byteLength;
    frames.push({ step, position, extent: extentOf(values) });
    await spool.write([{ position, bytes: bytesOf(values) }]);
  }

  const at: GridSeries['at'] = async (step) => {
    const { grid, values } = sampleSlices(description, picture);
    return outputOf({ grid, close: nothing }, () => keep(step, values), nothing);
  };

  function framesSoFar(): Frames {
    const shape = [width, frames.length];
    const size = width * frames.length * Float64Array.BYTES_PER_ELEMENT;
    const cells = flatGrid({ ...spool, size }, { start: 0, shape, encoding: { stored: 'f64' } });
    // The field's own type holds every value, in less room.
    return { steps: frames.map(({ step }) => step), cells: { ...cells, type } };
  }

  async function restore({ steps, cells }: Frames): Promise<boolean> {
    if (cells.shape[0] !== width) return false;
    const values = new Float64Array(width);
    for (const [row, step] of steps.entries()) {
      await cells.read({ origin: [0, row], size: [width, 1] }, values);
      await keep(step, values);
    }
    return true;
  }

  async function commit(): Promise<void> {
    if (frames.length === 0)
      throw new GridInputError(`${path} would have no frames: no snapshot was taken.`);
    const scale = scaleFor(
      frames.map(({ extent }) => extent),
      picture,
    );
    const { values, slices } = sampleSlices(description, picture);
    const title = picture.title ?? options.arrayName;
    const lastStep = frames.reduce((last, { step }) => Math.max(last, step), 0);
    const draw = rasteriser(layOut(slices, scale, titleAt(title, lastStep)));
    for (const [index, { step, position }] of frames
      .toSorted((a, b) => a.step - b.step)
      .entries()) {
      await spool.read([{ position, bytes: bytesOf(values) }]);
      await file.append(encodeFrame(draw(titleAt(title, step)), index, frames.length));
    }
    await spool.close();
    await file.commit();
  }

  return {
    at,
    frames: framesSoFar,
    restore,
    ...pending(path, { commit, abort: () => spool.close().finally(file.abort) }),
  };
}
