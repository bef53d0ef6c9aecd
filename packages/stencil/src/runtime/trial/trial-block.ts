/** A block of noise on which schedules are timed and compared. */
import type { Context } from '@halocline/core';
import { arrayTypeOf, type CellArray } from '@halocline/grid';
import { clashingPitchOf, layoutOf, placeIn } from '../../plan/layout.js';
import { cellTypeOf, type Field, type Model } from '../../ir/model.js';
import { rowOf } from '../../ir/binding.js';
import { indexOf, isSteady } from '../../ir/clock.js';
import { wraps } from '../../ir/reach.js';
import { perAxis, sizeOf, type Axis, type Reach, type Region } from '../../ir/space.js';
import { Block } from '../memory/block.js';
import { anyMoment } from '../../plan/orders.js';
import { launchOf, NOWHERE, type Routine } from '../kernels/launch.js';

/** Odd, so that the pattern does not repeat from row to row. */
const NOISE_LENGTH = 65_537;
const QUARTER_AS_HALF = 0x3400;

function noiseOf(field: Field, seed: number, length: number): CellArray {
  const noise = new (arrayTypeOf(cellTypeOf(field)))(length);
  let state = seed + 1;
  for (let index = 0; index < length; index++) {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    if (field.isHalf) noise[index] = QUARTER_AS_HALF + (state >>> 22);
    else noise[index] = field.type.startsWith('f') ? 0.25 + state / 2 ** 33 : state >>> 29;
  }
  return noise;
}

export class TrialBlock {
  private readonly block: Block;

  constructor(
    context: Context,
    private readonly model: Model,
    readonly held: Region,
  ) {
    this.block = new Block(context, model, layoutOf(held, clashingPitchOf(model, context.device)));
  }

  fill(): void {
    this.model.fields.forEach((field, index) => {
      const buffer = this.block.buffer(index);
      const { length } = buffer;
      buffer.write(noiseOf(field, index, Math.min(length, NOISE_LENGTH)));
      for (let filled = NOISE_LENGTH; filled < length; filled *= 2) {
        buffer.copyTo(buffer, { length: Math.min(filled, length - filled), targetOffset: filled });
      }
    });
  }

  /** The part of a region whose neighbours within `reach` are in the region, or beyond the grid. */
  within(region: Region, reach: Reach): Region {
    const { model } = this;
    const isClosed = (axis: Axis, isOnFace: boolean): boolean =>
      wraps(model, axis) ? sizeOf(this.held)[axis] === model.shape[axis] : isOnFace;
    const low = perAxis(
      (axis) => region.low[axis] + (isClosed(axis, region.low[axis] === 0) ? 0 : reach.low[axis]),
    );
    const high = perAxis((axis) => {
      const lost = isClosed(axis, region.high[axis] === model.shape[axis]) ? 0 : reach.high[axis];
      return Math.max(low[axis], region.high[axis] - lost);
    });
    return { low, high };
  }

  /**
   * Launches on no cells, with the buffers either way round. WebGPU builds at a first launch, and so
   * builds several candidates at once.
   */
  rehearse(passes: readonly Routine[]): void {
    for (const routine of [...passes, ...passes])
      this.block.run(launchOf(routine, anyMoment(this.model)), NOWHERE);
  }

  /** Queues the passes, and gives the part of `good` in which their results are good. */
  run(passes: readonly Routine[], step: number, good = this.held): Region {
    const { region, launch } = this.prepare(passes, step, good);
    launch(1);
    return region;
  }

  /** The same in two steps, so that a timed launch costs the host no more than a run's does. */
  prepare(
    passes: readonly Routine[],
    step: number,
    good = this.held,
  ): { region: Region; launch(times: number): void } {
    const { scalars, clock } = this.model;
    const row = rowOf(this.model).map((value, index) => (index < scalars.length ? 0.125 : value));
    // A step that is too long would leave nothing but NaN to compare.
    if (clock)
      row[indexOf(clock, 'dt')] = clock.end / (isSteady(clock) ? clock.expectedSteps : 1e6);
    const moment = { step, uniforms: [row] };
    let region = good;
    const launches = passes.map(({ effect, kernel }) => {
      region = this.within(region, effect.reach);
      const isEmpty = sizeOf(region).includes(0);
      return { routine: { effect, kernel: isEmpty ? undefined : kernel }, where: region };
    });
    const launch = (times: number): void => {
      const inARow = launches.length === 1 ? times : 1;
      for (let done = 0; done < times; done += inARow) {
        for (const { routine, where } of launches)
          this.block.run(launchOf(routine, moment, inARow, 1), where);
      }
    };
    return { region, launch };
  }

  /** These fields' cells in a region. Those that are packed show in the others. */
  async read(fields: readonly number[], region: Region): Promise<CellArray[]> {
    const size = sizeOf(region);
    const source = placeIn(this.block.layout, region.low);
    return Promise.all(
      fields
        .filter((field) => !this.model.fields[field]!.packing)
        .map(async (field) => {
          const cells = new (arrayTypeOf(cellTypeOf(this.model.fields[field]!)))(
            size[0] * size[1] * size[2],
          );
          await this.block.buffer(field).readRegion(cells, { size, source });
          return cells;
        }),
    );
  }

  close(): void {
    this.block.close();
  }
}
