/** The solver's programs on one device, and launches of their kernels with little work on the host. */
import type {
  Context,
  DeviceBuffer,
  Kernel,
  Program,
  Queue,
  TypedArrayType,
} from '@halocline/core';
import { BOTTOM_GROUP } from '../../codegen/solve/cycle.js';
import { generateSolver, type ProgramName } from '../../codegen/solve/programs.js';
import {
  GPU_GROUP,
  LEVEL_MEMBERS,
  walkOf,
  type Dialect,
  type SolverProgram,
} from '../../codegen/solve/source.js';
import { coverBox, groupLimitsOf } from '../../codegen/work-group.js';
import type { FieldType } from '../../ir/model.js';
import { roundDown, type Vector } from '../../ir/space.js';
import type { BuildWatch } from '../kernels/build-watch.js';
import { buildOptionsFor } from '../kernels/built-kernel.js';
import { Readback } from '../memory/readback.js';

/** The members of a kernel's `Level`. */
export type Descriptor = Readonly<Record<string, number>>;

export type Argument = DeviceBuffer | Descriptor | number;

export type Reals = Float32Array | Float64Array;

interface WorkRange {
  readonly global: Vector;
  readonly local: Vector;
}

/** A kernel on one part of one level. It sets only the arguments that have changed. */
export class Call {
  private readonly values: Argument[] = [];

  constructor(
    private readonly kernel: Kernel,
    private readonly options: WorkRange & { readonly queue: Queue },
  ) {}

  launch(args: readonly Argument[]): void {
    const { kernel, values } = this;
    for (let index = 0; index < args.length; index++) {
      if (values[index] !== args[index]) kernel.set(index, (values[index] = args[index]!));
    }
    kernel.launch(this.options);
  }
}

const ARRAY_TYPES: Readonly<Record<string, TypedArrayType>> = {
  'float*': Float32Array,
  'double*': Float64Array,
  'uint*': Uint32Array,
};

const EMPTY: Descriptor = Object.fromEntries(LEVEL_MEMBERS.map((name) => [name, 0]));

export class SolverKernels {
  readonly readback: Readback;
  readonly Reals: Float32ArrayConstructor | Float64ArrayConstructor;
  /** The time that has gone on building and allocating, which is not stepping. */
  buildSeconds = 0;
  private readonly programs = new Map<ProgramName, SolverProgram & { readonly built: Program }>();

  /** @param type That of the unknown. */
  constructor(
    readonly context: Context,
    readonly queue: Queue,
    readonly dialect: Dialect,
    private readonly type: FieldType,
    private readonly builds: BuildWatch,
  ) {
    this.readback = new Readback(context, queue);
    this.Reals = dialect.real === 'f64' ? Float64Array : Float32Array;
  }

  async building<Result>(build: () => Promise<Result>): Promise<Result> {
    await this.queue.finish();
    const started = performance.now();
    const result = await this.builds.of(build());
    this.buildSeconds += (performance.now() - started) / 1000;
    return result;
  }

  async need(name: ProgramName): Promise<void> {
    if (this.programs.has(name)) return;
    await this.building(async () => {
      const generated = generateSolver(name, this.dialect, this.type);
      const source = { name: `${name}.cl`, text: generated.source };
      // A CPU's driver keeps a cache of its own, and would compile every kernel a second time for ours.
      const options = { ...buildOptionsFor(this.context.device), cache: !this.dialect.isCpu };
      const built = await this.context.build(source, options);
      this.programs.set(name, { ...generated, built });
      await this.rehearse(name);
    });
  }

  /** Zeros. */
  allocate(length: number, type: TypedArrayType = this.Reals): DeviceBuffer {
    const buffer = this.context.buffer(type, length, { zeroed: false });
    buffer.fill(0, { queue: this.queue });
    return buffer;
  }

  /** A kernel for the cells that a descriptor owns. */
  callOf(program: ProgramName, name: string, level: Descriptor): Call {
    const { dialect, queue } = this;
    const { built, kernels } = this.programs.get(program)!;
    const kernel = built.kernel(name);
    const limits = groupLimitsOf(kernel, queue.device);
    const text = kernels.get(name);
    if (!text) {
      const group: Vector = [BOTTOM_GROUP[dialect.isCpu ? 'cpu' : 'gpu'], 1, 1];
      return new Call(kernel, { ...coverBox([1, 1, 1], group, limits), queue });
    }
    const { width, lanes, count } = walkOf(dialect, text.unit);
    const cells = level.high_x! - roundDown(level.low_x!, width);
    const rows = (axis: string): number =>
      level[`high_${axis}`]! -
      level[`low_${axis}`]! -
      (text.isOnMatrix ? level[`skipped_${axis}`]! : 0);
    const items = Math.ceil(cells / (lanes * width * count)) * lanes;
    const size = [items, rows('y'), rows('z')].map((each) =>
      Math.max(1, each),
    ) as unknown as Vector;
    const group: Vector = dialect.isCpu ? [1, 1, 1] : dialect.rank === 1 ? [128, 1, 1] : GPU_GROUP;
    return new Call(kernel, { ...coverBox(size, group, limits), queue });
  }

  close(): void {
    for (const { built } of this.programs.values()) built.close();
    this.readback.close();
  }

  /** Launches each kernel on no cells, since drivers leave most of a build for that. */
  private async rehearse(program: ProgramName): Promise<void> {
    const buffers: DeviceBuffer[] = [];
    const { built } = this.programs.get(program)!;
    for (const { name, parameters } of built.kernels) {
      const args = parameters.map(({ kind, typeName }): Argument => {
        if (kind !== 'buffer') return typeName === 'struct Level' ? EMPTY : 0;
        buffers.push(this.allocate(LEVEL_MEMBERS.length, ARRAY_TYPES[typeName] ?? Int32Array));
        return buffers.at(-1)!;
      });
      this.callOf(program, name, EMPTY).launch(args);
    }
    await this.queue.finish();
    for (const buffer of buffers) buffer.close();
  }
}
