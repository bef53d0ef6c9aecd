/** Generated kernels, built for one device. */
import type { Command, Context, DeviceBuffer, Kernel, Program, Queue } from '@halocline/core';
import {
  placementArguments,
  type GeneratedKernel,
  type WorkSize,
} from '../../codegen/signature.js';
import { groupLimitsOf, type GroupLimits } from '../../codegen/work-group.js';
import type { Table } from '../../ir/graph/node.js';
import { ZERO, type Region } from '../../ir/space.js';
import type { Layout } from '../../plan/layout.js';
import type { Moment } from '../../plan/orders.js';
import { Readback } from '../memory/readback.js';
import type { Cycle, Launch, Launchable } from './launch.js';

type Argument = DeviceBuffer | number;

/** Where a launch works, and how many work-items that takes. */
interface Site {
  readonly layout: Layout;
  readonly region: Region;
  readonly size: WorkSize;
}

/** No cells at all, for a launch that only makes the driver finish its build. */
export const NOWHERE: Region = { low: [2 ** 16, 2 ** 16, 2 ** 16], high: ZERO };

/** Launches with as little work on the host as can be, since a small grid's step takes microseconds. */
export class BuiltKernel implements Launchable {
  private readonly values: Argument[] = [];
  private readonly sites = new WeakMap<Region, Site>();
  private lastSite: Site | undefined;
  /** Where the step stands among the arguments. The scalars follow it. */
  private stepIndex = 0;
  readonly limits: GroupLimits;

  constructor(
    private readonly generated: GeneratedKernel,
    private readonly kernel: Kernel,
    private readonly tables: readonly DeviceBuffer[],
    private readonly builder: KernelBuilder,
  ) {
    this.limits = groupLimitsOf(kernel, builder.queue.device);
  }

  enqueue(launch: Launch, cycle: Cycle, layout: Layout, region: Region): void {
    const { queue, readback, onLaunch } = this.builder;
    const { generated, kernel } = this;
    const { moment, times, read } = launch;
    const site = this.siteOf(layout, region);
    const { global, local } = site.size;
    const [first, stride] = generated.ignoresStep ? [0, 0] : [moment.step, launch.stride];
    // The last time's arguments are those that stay set.
    const buffers = cycle[(times - 1) % cycle.length]!;
    const room = generated.wordsFor && readback.reserve(generated.wordsFor(site.size), read);
    this.setAll(room ? [...room, ...buffers] : buffers, site, first + stride * (times - 1), moment);
    const counter = stride > 0 ? { parameter: this.stepIndex, from: first, by: stride } : undefined;
    const command =
      times === 1
        ? kernel.launch({ global, local, queue })
        : kernel.repeat({ times, turns: cycle, counter, global, local, queue });
    onLaunch?.(command);
  }

  private siteOf(layout: Layout, region: Region): Site {
    const known = this.sites.get(region);
    if (known?.layout === layout) return known;
    const size = this.generated.workSize(
      region === NOWHERE ? { low: ZERO, high: [1, 1, 1] } : region,
      this.limits,
    );
    const site = { layout, region, size };
    this.sites.set(region, site);
    return site;
  }

  private setAll(
    leading: readonly Argument[],
    site: Site,
    step: number,
    { scalars }: Moment,
  ): void {
    const { layout, region, size } = site;
    this.setFrom(0, leading);
    if (site === this.lastSite) {
      this.set(this.stepIndex, step);
      this.setFrom(this.stepIndex + 1, scalars);
    } else {
      const placement = placementArguments({ layout, region, step, scalars }, size.extras);
      const rest = [...this.tables, ...placement];
      this.setFrom(leading.length, rest);
      this.stepIndex = leading.length + rest.length - size.extras.length - scalars.length - 1;
      this.lastSite = site;
    }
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

/** Builds kernels for one queue, and owns their programs, their tables and the room for what they find. */
export class KernelBuilder {
  readonly readback: Readback;
  private readonly programs: Program[] = [];
  private readonly tables = new Map<Table, DeviceBuffer>();

  constructor(
    private readonly context: Context,
    readonly queue: Queue = context.queue,
    readonly onLaunch?: (command: Command) => void,
  ) {
    this.readback = new Readback(context, queue);
  }

  async build(generated: GeneratedKernel): Promise<BuiltKernel> {
    const { name, source, ports } = generated;
    // A driver may otherwise round a division differently from one schedule to the next.
    // Its warnings are of generated code, and PoCL counts them on the user's terminal.
    const options = { correctlyRoundedDivideSqrt: true, options: '-w' };
    const program = await this.context.build({ name: `${name}.cl`, text: source }, options);
    this.programs.push(program);
    const tables = ports.tables.map((table) => this.bufferOf(table));
    return new BuiltKernel(generated, program.kernel(name), tables, this);
  }

  close(): void {
    for (const resource of [...this.programs.splice(0), ...this.tables.values()]) resource.close();
    this.tables.clear();
    this.readback.close();
  }

  private bufferOf(table: Table): DeviceBuffer {
    const buffer = this.tables.get(table) ?? this.context.buffer(table.values);
    this.tables.set(table, buffer);
    return buffer;
  }
}
