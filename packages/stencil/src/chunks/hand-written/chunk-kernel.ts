import type { Context, DeviceBuffer, Kernel, Program, Queue } from '@halocline/core';
import { largestPart, type Cuts } from '../../decompose/cuts.js';
import { sourcesOf, type Image } from '../../decompose/halo.js';
import { cellsOf, intersect, isEmpty, volumeOf } from '../../decompose/region.js';
import type { Layout } from '../../kernel/layout.js';
import type { FaceRule, HandWritten, Model } from '../../model/model.js';
import { fieldAt } from '../../model/reach.js';
import { perAxis, range, sizeOf, type Region, type Vector } from '../../model/space.js';
import { KernelBuilder, type BuiltKernel } from '../../run/device/kernels.js';
import type { Operation } from '../../run/device/operation.js';
import type { HandWrittenOrder, Moment } from '../../run/orders.js';
import { placeIn } from '../place.js';
import type { Stopwatch } from '../stopwatch.js';
import { generateHalo } from './halo-kernel.js';
import { reachOfHalo } from './phase.js';
import { checkSignature } from './signature.js';

export interface Setting {
  readonly context: Context;
  readonly model: Model;
  readonly queue: Queue;
  readonly cuts: Cuts;
  readonly stopwatch: Stopwatch;
}

/** The grid without its `fixed` layers. */
function freeRegion(model: Model): Region {
  const { boundary } = fieldAt(model, 0);
  const layersOf = (face: FaceRule): number => (face.rule === 'fixed' ? face.layers : 0);
  return {
    low: perAxis((axis) => layersOf(boundary[axis][0])),
    high: perAxis((axis) => model.shape[axis] - layersOf(boundary[axis][1])),
  };
}

/**
 * A hand-written kernel as an operation like any other. Whatever region it is launched on, the
 * kernel sees pieces that lie in the grid and are no larger than a chunk.
 */
export class ChunkKernel {
  private readonly kernel: Kernel;
  private readonly in: DeviceBuffer;
  private readonly out: DeviceBuffer;

  private constructor(
    private readonly setting: Setting,
    private readonly phase: HandWritten,
    private readonly program: Program,
    private readonly builder: KernelBuilder,
    private readonly fillHalo: BuiltKernel,
  ) {
    const cells = volumeOf(this.withHalo(largestPart(setting.cuts)));
    this.kernel = program.kernel(phase.name);
    this.in = setting.context.buffer(Float32Array, cells);
    this.out = setting.context.buffer(Float32Array, cells);
  }

  static async build(setting: Setting, phase: HandWritten): Promise<ChunkKernel> {
    const { context, model, queue } = setting;
    const program = await context.build({ file: phase.file });
    const builder = new KernelBuilder(context, queue);
    try {
      checkSignature(program.kernels, phase);
      const generated = generateHalo(model, phase.halo);
      const fillHalo = await builder.build(generated, generated.ports);
      return new ChunkKernel(setting, phase, program, builder, fillHalo);
    } catch (error) {
      program.close();
      builder.close();
      throw error;
    }
  }

  operationsOf({ rounds, step, scalars }: HandWrittenOrder): Operation[] {
    const reach = reachOfHalo(this.phase.halo);
    const effect = { reach, reads: [0], writes: [0], moves: [], drops: [], observes: false };
    return range(rounds).map((round) => ({
      ...effect,
      launch: ([before, after], layout, region) => {
        for (const piece of sourcesOf(this.setting.cuts, region)) {
          this.gather(before!, layout, piece, { step: step + round, scalars });
          this.compute(piece.inGrid);
          this.scatter(before!, after!, layout, piece);
        }
      },
    }));
  }

  close(): void {
    for (const resource of [this.in, this.out, this.program, this.builder]) resource.close();
  }

  private withHalo(size: Vector): Vector {
    return perAxis((axis) => size[axis] + 2 * this.phase.halo);
  }

  private gather(field: DeviceBuffer, layout: Layout, { inRegion }: Image, moment: Moment): void {
    const { queue, stopwatch } = this.setting;
    const length = volumeOf(this.withHalo(sizeOf(inRegion)));
    stopwatch.countAll('copy', queue, () => {
      this.fillHalo.launch([field, this.in], this.fillHalo.siteOf(layout, inRegion), moment);
      this.in.copyTo(this.out, { length, queue });
    });
  }

  private compute(chunk: Region): void {
    const { model, queue, stopwatch } = this.setting;
    const size = this.withHalo(sizeOf(chunk));
    // The halo moves both the chunk's first cell and the grid's, so the offsets are the plain ones.
    const numbers = [
      size[0],
      size[1],
      ...chunk.low,
      ...this.withHalo(model.shape),
      this.phase.halo,
    ];
    const args = [this.in, this.out, ...numbers];
    stopwatch.count('kernel', this.kernel.launch({ global: [volumeOf(size)], args, queue }));
  }

  private scatter(before: DeviceBuffer, after: DeviceBuffer, layout: Layout, piece: Image): void {
    const { model, queue, stopwatch } = this.setting;
    const { inGrid, inRegion } = piece;
    const free = intersect(inGrid, freeRegion(model));
    if (cellsOf(free) < cellsOf(inGrid)) {
      const place = placeIn(layout, inRegion.low);
      const copy = { size: sizeOf(inGrid), source: place, target: place, queue };
      stopwatch.count('copy', before.copyRegionTo(after, copy));
    }
    if (isEmpty(free)) return;

    const inset = perAxis((axis) => free.low[axis] - inGrid.low[axis]);
    const source = {
      origin: perAxis((axis) => inset[axis] + this.phase.halo),
      shape: this.withHalo(sizeOf(inGrid)),
    };
    const target = placeIn(
      layout,
      perAxis((axis) => inRegion.low[axis] + inset[axis]),
    );
    const copy = { size: sizeOf(free), source, target, queue };
    stopwatch.count('copy', this.out.copyRegionTo(after, copy));
  }
}
