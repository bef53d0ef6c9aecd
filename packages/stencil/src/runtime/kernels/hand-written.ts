import type { Context, DeviceBuffer, Kernel, Program, Queue } from '@halocline/core';
import { generateHalo } from '../../codegen/halo-kernel.js';
import { fitGroup, groupLimitsOf } from '../../codegen/work-group.js';
import type { FaceRule, HandWritten, Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { cellsOf, intersect, isEmpty, translate, volumeOf } from '../../ir/region.js';
import { perAxis, sizeOf, ZERO, type Region, type Vector } from '../../ir/space.js';
import { largestPart, partCount, type Cuts } from '../../plan/cuts.js';
import { NO_EFFECT } from '../../plan/effect.js';
import { sourcesOf, type Image } from '../../plan/halo.js';
import { layoutOf, type Layout } from '../../plan/layout.js';
import type { Stopwatch } from '../stopwatch.js';
import { anyMoment } from '../../plan/orders.js';
import { KernelBuilder } from './built-kernel.js';
import { sideIn, type Copier } from './copier.js';
import { checkSignature } from './hand-written-signature.js';
import { launchOf, NOWHERE, timesOf, type Cycle, type Launch, type Launchable } from './launch.js';

export interface Setting {
  readonly context: Context;
  readonly model: Model;
  readonly queue: Queue;
  readonly cuts: Cuts;
  readonly stopwatch: Stopwatch;
  readonly copier: Copier;
}

const CPU_GROUPS = [32, 4, 1];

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
 * A hand-written kernel as a stage like any other. Whatever region it is launched on, the
 * kernel sees pieces that lie in the grid and are no larger than a chunk.
 */
export class HandWrittenKernel implements Launchable {
  private readonly kernel: Kernel;
  private readonly in: DeviceBuffer;
  private readonly out: DeviceBuffer;

  private constructor(
    private readonly setting: Setting,
    private readonly phase: HandWritten,
    private readonly program: Program,
    private readonly builder: KernelBuilder,
    private readonly fillHalo: Launchable,
  ) {
    const cells = volumeOf(this.withHalo(largestPart(setting.cuts)));
    this.kernel = program.kernel(phase.name);
    this.in = setting.context.buffer(Float32Array, cells);
    this.out = setting.context.buffer(Float32Array, cells);
  }

  static async build(setting: Setting, phase: HandWritten): Promise<HandWrittenKernel> {
    const { context, model, queue } = setting;
    const program = await context.build({ file: phase.file });
    const builder = new KernelBuilder(context, model, {
      queue,
      onLaunch: setting.stopwatch.countTransfer,
    });
    try {
      checkSignature(program.kernels, phase);
      const fillHalo = await builder.build(generateHalo(model, phase.halo));
      const kernel = new HandWrittenKernel(setting, phase, program, builder, fillHalo);
      await kernel.rehearse();
      return kernel;
    } catch (error) {
      program.close();
      builder.close();
      throw error;
    }
  }

  enqueue(launch: Launch, cycle: Cycle, layout: Layout, region: Region): void {
    const { cuts, queue, stopwatch } = this.setting;
    for (let time = 0; time < launch.times; time++) {
      const [before, after] = cycle[time % cycle.length] as [DeviceBuffer, DeviceBuffer];
      for (const piece of sourcesOf(cuts, region)) {
        const length = volumeOf(this.withHalo(sizeOf(piece.inRegion)));
        this.fillHalo.enqueue(
          timesOf(launch, time, 1),
          [[before, this.in]],
          layout,
          piece.inRegion,
        );
        stopwatch.countTransfer(this.in.copyTo(this.out, { length, queue }));
        this.compute(piece.inGrid);
        this.scatter(before, after, layout, piece);
      }
    }
  }

  close(): void {
    for (const resource of [this.in, this.out, this.program, this.builder]) resource.close();
  }

  /** Drivers leave most of a build for the first launch, which must not count as stepping. */
  private async rehearse(): Promise<void> {
    const { cuts, model, queue, stopwatch } = this.setting;
    const chunk = { low: ZERO, high: largestPart(cuts) };
    const launch = launchOf({ effect: NO_EFFECT }, anyMoment(model));
    this.fillHalo.enqueue(launch, [[this.out, this.in]], layoutOf(chunk), NOWHERE);
    this.compute(chunk);
    await queue.finish();
    await stopwatch.reset();
  }

  private withHalo(size: Vector): Vector {
    return perAxis((axis) => size[axis] + 2 * this.phase.halo);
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
    const cells = volumeOf(size);
    const launch = { global: [cells], local: this.groupFor(cells), args, queue };
    stopwatch.countKernel(this.kernel.launch(launch));
  }

  /** A CPU driver compiles again for each group size that it picks, and pieces come in many sizes. */
  private groupFor(cells: number): number[] | undefined {
    const { context, cuts } = this.setting;
    const { requiredWorkGroupSize } = this.program.kernels.find(
      ({ name }) => name === this.phase.name,
    )!;
    if (context.device.type !== 'cpu' || partCount(cuts) === 1 || requiredWorkGroupSize) return;
    const [most] = fitGroup([cells, 1, 1], groupLimitsOf(this.kernel, context.device));
    return [CPU_GROUPS.find((size) => size <= most && cells % size === 0)!];
  }

  private scatter(before: DeviceBuffer, after: DeviceBuffer, layout: Layout, piece: Image): void {
    const { model, copier, stopwatch } = this.setting;
    const { inGrid, inRegion } = piece;
    const free = intersect(inGrid, freeRegion(model));
    if (cellsOf(free) < cellsOf(inGrid)) {
      const [source, target] = [before, after].map((buffer) =>
        sideIn(buffer, layout, inRegion.low),
      );
      stopwatch.countTransfer(copier.copy('f32', sizeOf(inGrid), source!, target!));
    }
    if (isEmpty(free)) return;

    const inset = perAxis((axis) => free.low[axis] - inGrid.low[axis]);
    const [x, y, z] = perAxis((axis) => inset[axis] + this.phase.halo);
    const [width, height] = this.withHalo(sizeOf(inGrid));
    const offset = x + width * (y + height * z);
    const source = { buffer: this.out, offset, strides: [width, width * height] } as const;
    const target = sideIn(after, layout, translate(inRegion, inset).low);
    stopwatch.countTransfer(copier.copy('f32', sizeOf(free), source, target));
  }
}
