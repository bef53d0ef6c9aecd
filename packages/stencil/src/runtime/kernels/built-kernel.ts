/** Generated kernels, built for one device. */
import type {
  BuildOptions,
  Command,
  Context,
  DeviceBuffer,
  Device,
  Kernel,
  Program,
  Queue,
} from '@halocline/core';
import { withoutNames } from '../../codegen/generate.js';
import {
  legsOf,
  placementArguments,
  shiftedBuffers,
  type GeneratedKernel,
  type Placement,
} from '../../codegen/signature.js';
import {
  haltWordOf,
  packUniforms,
  takesUniformBuffer,
  uniformArgumentsOf,
  uniformWordsOf,
} from '../../codegen/uniforms.js';
import { groupLimitsOf, type GroupLimits } from '../../codegen/work-group.js';
import type { Table } from '../../ir/graph/node.js';
import type { Model } from '../../ir/model.js';
import { volumeOf } from '../../ir/region.js';
import { ZERO, type Region } from '../../ir/space.js';
import type { Layout } from '../../plan/layout.js';
import type { Moment } from '../../plan/orders.js';
import { Readback } from '../memory/readback.js';
import { TableBuffers } from '../memory/table-buffers.js';
import { TermBuffers } from '../memory/term-buffers.js';
import { NOWHERE, type Built, type Cycle, type Launch } from './launch.js';
import { BuiltRelay } from './relay.js';

type Argument = DeviceBuffer | number;

/** Where a launch leaves what it finds. */
export interface Room {
  readonly buffer: DeviceBuffer;
  readonly first: number;
  readonly words: number;
}

/** Launches with as little work on the host as can be, since a small grid's step takes microseconds. */
class BuiltKernel implements Built {
  private readonly values: Argument[] = [];
  private readonly placements = new WeakMap<Region, Placement>();
  private lastPlacement: Placement | undefined;
  /** Where the step stands among the arguments. */
  private stepIndex = 0;
  /** The indices of the uniforms that follow it. */
  private readonly uniforms: readonly number[];
  private readonly takesBuffer: boolean;
  /** The places of the buffers that take a shift, which stand just before the step. */
  private readonly shifted: readonly number[];
  readonly limits: GroupLimits;

  constructor(
    private readonly generated: GeneratedKernel,
    private readonly kernel: Kernel,
    private readonly tables: readonly DeviceBuffer[],
    private readonly builder: KernelBuilder,
    /** That the kernel was generated from. */
    model: Model,
  ) {
    this.limits = groupLimitsOf(kernel, builder.queue.device);
    this.shifted = shiftedBuffers(model, generated.ports).map(({ index }) => index);
    this.takesBuffer = takesUniformBuffer(builder.model, generated.ports);
    this.uniforms = uniformArgumentsOf(builder.model, generated.ports).map(({ index }) => index);
  }

  get privateBytes(): number {
    return this.kernel.info(this.builder.queue.device).privateMemory ?? 0;
  }

  /** @param terms The layout of its stored terms, which is always the same for one region. */
  enqueue(launch: Launch, cycle: Cycle, layout: Layout, region: Region, terms?: Layout): void {
    const { queue, readback, onLaunch } = this.builder;
    const { generated, kernel } = this;
    const { moment, times, read } = launch;
    const members = moment.uniforms.length;
    const placement = this.placementOf(layout, region, terms);
    const [first, stride] = generated.ignoresStep ? [0, 0] : [moment.step, launch.stride];
    // The last time's arguments are those that stay set.
    const buffers = cycle[(times - 1) % cycle.length]!;
    const room: [DeviceBuffer, number] | undefined = generated.sums
      ? [this.builder.bufferOf(generated.sums), 0]
      : generated.wordsFor && readback.reserve(members * placement.words, read);
    if (room && generated.measures && this.builder.model.isSteered)
      this.builder.noteTallies(read, { buffer: room[0], first: room[1], words: placement.words });
    this.setAll(room ? [...room, ...buffers] : buffers, placement, moment);
    if (this.shifted.length > 0) this.setShifts(buffers, launch);
    this.set(this.stepIndex, first + stride * (times - 1));

    let { global, local } = placement.size;
    if (members > 1) {
      global = [global[0]!, global[1] ?? 1, (global[2] ?? 1) * members];
      local &&= [local[0]!, local[1] ?? 1, 1];
    }
    const counter = stride > 0 ? { parameter: this.stepIndex, from: first, by: stride } : undefined;
    const command =
      times === 1
        ? kernel.launch({ global, local, queue })
        : kernel.repeat({ times, turns: cycle, counter, global, local, queue });
    onLaunch?.(command);
  }

  private placementOf(layout: Layout, region: Region, terms: Layout | undefined): Placement {
    const known = this.placements.get(region);
    if (known?.layout === layout) return known;
    const size = this.generated.workSize(
      region === NOWHERE ? { low: ZERO, high: [1, 1, 1] } : region,
      this.limits,
    );
    const placement = { layout, terms, region, size, words: this.generated.wordsFor?.(size) ?? 0 };
    this.placements.set(region, placement);
    return placement;
  }

  private setAll(leading: readonly Argument[], placement: Placement, { uniforms }: Moment): void {
    const { builder } = this;
    const buffer = this.takesBuffer && builder.bufferWith(uniforms);
    this.setFrom(0, leading);
    if (placement !== this.lastPlacement) {
      const numbers = placementArguments(builder.model, placement);
      const rest = [...this.tables, ...(buffer ? [buffer] : []), ...numbers];
      this.setFrom(leading.length, rest);
      this.stepIndex = leading.length + rest.length + this.shifted.length;
      this.lastPlacement = placement;
    }
    for (let offset = 0; offset < this.uniforms.length; offset++)
      this.set(this.stepIndex + 1 + offset, uniforms[0]![this.uniforms[offset]!]!);
  }

  private setShifts(buffers: readonly DeviceBuffer[], { shifts }: Launch): void {
    const { shifted, generated } = this;
    const values = shifted.map((index) => {
      const written = index < generated.ports.inputs.length ? undefined : shifts?.written;
      return written ?? shifts?.of(buffers[index]!) ?? 0;
    });
    this.setFrom(this.stepIndex - shifted.length, values);
  }

  private setFrom(first: number, values: readonly Argument[]): void {
    for (let offset = 0; offset < values.length; offset++)
      this.set(first + offset, values[offset]!);
  }

  private set(index: number, value: Argument): void {
    if (Object.is(this.values[index], value)) return;
    this.kernel.set(index, value);
    this.values[index] = value;
  }
}

export function buildOptionsFor({ backend, type }: Device): BuildOptions {
  // A driver may otherwise round a division differently from one schedule to the next.
  // Its warnings are of generated code, and PoCL counts them on the user's terminal.
  // A subnormal takes a CPU a hundred times as long, and every wave's front is made of them.
  const flushing = type === 'cpu' ? ' -cl-denorms-are-zero' : '';
  // A browser's software GPU has no fma, and takes minutes to build a kernel full of exact stand-ins.
  const fusing = type === 'cpu' && backend === 'webgpu' ? ' -cl-mad-enable' : '';
  return { correctlyRoundedDivideSqrt: true, options: `-w${flushing}${fusing}` };
}

/** Many steps' monitors wait to be read, and an allocation among them would hold a large grid up. */
const pageWordsFor = ({ isSteered, shape }: Model): number | undefined =>
  isSteered && volumeOf(shape) >= 2 ** 24 ? 2 ** 18 : undefined;

export interface BuilderOptions {
  readonly queue?: Queue;
  readonly onLaunch?: ((command: Command) => void) | undefined;
  /** What is set aside for stored terms. */
  readonly termBytes?: number | undefined;
}

/** Builds kernels for one queue, and owns their programs, their data and the room for what they find. */
export class KernelBuilder {
  readonly queue: Queue;
  readonly onLaunch: BuilderOptions['onLaunch'];
  readonly readback: Readback;
  /** Of the launches for the last order that took monitors. */
  lastTallies: { readonly read?: Launch['read']; readonly rooms: Room[] } = { rooms: [] };
  /** By source: stages that differ only in their buffers and uniforms share one. */
  private readonly programs = new Map<string, { program: Promise<Program>; name: string }>();
  private readonly built = new Set<Program>();
  private uniforms: DeviceBuffer | undefined;
  /** What it was last given. */
  private rows: Moment['uniforms'] | undefined;
  private readonly tables: TableBuffers;
  private readonly terms: TermBuffers;

  constructor(
    private readonly context: Context,
    readonly model: Model,
    { queue = context.queue, onLaunch, termBytes = 0 }: BuilderOptions = {},
  ) {
    this.queue = queue;
    this.onLaunch = onLaunch;
    this.terms = new TermBuffers(context, termBytes);
    this.readback = new Readback(context, queue, pageWordsFor(model));
    this.tables = new TableBuffers(context, model);
  }

  /** @param owner Holds the tables, so that they are on the device once, and change there for all kernels. */
  async build(
    generated: GeneratedKernel,
    owner: Pick<KernelBuilder, 'bufferOf'> = this,
  ): Promise<Built> {
    const { relay } = generated.relayed ?? {};
    const model = relay?.model ?? this.model;
    const legs = await Promise.all(
      legsOf(generated).map(async (leg) => {
        const kernel = await this.kernelOf(leg.name, withoutNames(model, leg));
        const tables = leg.ports.tables.map((table) => owner.bufferOf(table));
        return new BuiltKernel(leg, kernel, tables, this, model);
      }),
    );
    return relay ? new BuiltRelay(relay, generated.ports, legs, this.terms) : legs[0]!;
  }

  async kernelOf(name: string, source: string): Promise<Kernel> {
    const { programs } = this;
    if (!programs.has(source))
      programs.set(source, { program: this.programOf(name, source), name });
    const entry = programs.get(source)!;
    return (await entry.program).kernel(entry.name);
  }

  /**
   * Starts one build for kernels that are about to be asked for, if their sources begin alike. A CPU
   * driver builds one program at a time, and spends longer on its own headers than on a small kernel.
   */
  buildTogether(kernels: readonly GeneratedKernel[]): void {
    const { programs, model } = this;
    const { type, backend } = this.context.device;
    if (type !== 'cpu' || backend !== 'opencl') return;
    const byKey = new Map(kernels.map((each) => [withoutNames(model, each), each.name]));
    const parts = [...byKey]
      .filter(([key]) => !programs.has(key))
      .map(([key, name], index) => {
        const [head, body] = key.split(`kernel void ${name}(`);
        return { key, head, body, name: `${name}${index}` };
      });
    if (parts.length < 2 || parts.some(({ head }) => head !== parts[0]!.head)) return;
    const bodies = parts.map(({ name, body }) => `kernel void ${name}(${body}`);
    const program = this.programOf(kernels[0]!.name, parts[0]!.head + bodies.join('\n'));
    for (const { key, name } of parts) programs.set(key, { program, name });
  }

  noteTallies(read: Launch['read'], room: Room): void {
    if (!read || this.lastTallies.read !== read) this.lastTallies = { read, rooms: [] };
    this.lastTallies.rooms.push(room);
  }

  get uniformBuffer(): DeviceBuffer {
    return (this.uniforms ??= this.context.buffer(Uint32Array, uniformWordsOf(this.model)));
  }

  /** The buffer from which launches that are queued from now on get these values. */
  bufferWith(rows: Moment['uniforms']): DeviceBuffer {
    const { model, queue, uniformBuffer } = this;
    if (this.rows !== rows) uniformBuffer.write(packUniforms(model, rows), { queue });
    this.rows = rows;
    return uniformBuffer;
  }

  /** Lets launches do their work again after the device has halted. It has changed the rows that it was given. */
  resume(): void {
    this.rows = undefined;
    this.uniformBuffer.fill(0, { offset: haltWordOf(this.model), length: 1, queue: this.queue });
  }

  close(): void {
    for (const program of this.built) program.close();
    this.uniforms?.close();
    this.tables.close();
    this.terms.close();
    this.readback.close();
  }

  /** For a table whose values have been changed. */
  refresh(table: Table): Promise<void> {
    return this.tables.refresh(table, this.queue);
  }

  private async programOf(name: string, text: string): Promise<Program> {
    const { context } = this;
    const program = await context.build(
      { name: `${name}.cl`, text },
      buildOptionsFor(context.device),
    );
    this.built.add(program);
    return program;
  }

  bufferOf(table: Table): DeviceBuffer {
    return this.tables.of(table);
  }
}
