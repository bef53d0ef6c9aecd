/** Generated kernels, built for one device. */
import type { Command, Context, DeviceBuffer, Kernel, Program, Queue } from '@halocline/core';
import type { Table } from '../../ir/graph/node.js';
import type { Layout } from '../../plan/layout.js';
import {
  placementArguments,
  type GeneratedKernel,
  type Ports,
  type WorkSize,
} from '../../codegen/signature.js';
import { groupLimitsOf, type GroupLimits } from '../../codegen/work-group.js';
import type { Region } from '../../ir/space.js';
import type { Moment } from '../../plan/orders.js';
import type { Cycle } from '../../plan/effect.js';

type Argument = DeviceBuffer | number;

/** Where a launch works, and how many work-items that takes. */
export interface Site {
  readonly layout: Layout;
  readonly region: Region;
  readonly size: WorkSize;
}

/** Launches with as little work on the host as can be, since a small grid's step takes microseconds. */
export class BuiltKernel {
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
    private readonly queue: Queue,
  ) {
    this.limits = groupLimitsOf(kernel, queue.device);
  }

  siteOf(layout: Layout, region: Region): Site {
    const known = this.sites.get(region);
    if (known?.layout === layout) return known;
    const site = { layout, region, size: this.generated.workSize(region, this.limits) };
    this.sites.set(region, site);
    return site;
  }

  /** @param leading The arguments before the tables. */
  launch(leading: readonly Argument[], site: Site, moment: Moment): Command {
    const { global, local } = site.size;
    this.setAll(leading, site, moment);
    return this.kernel.launch({ global, local, queue: this.queue });
  }

  /** @param stride The steps from one launch to the next. */
  repeat(times: number, cycle: Cycle, site: Site, moment: Moment, stride: number): Command {
    const { global, local } = site.size;
    // The last launch's arguments are those that stay set.
    const last = { ...moment, step: moment.step + stride * (times - 1) };
    this.setAll(cycle[(times - 1) % cycle.length]!, site, last);
    const counter =
      stride > 0 ? { parameter: this.stepIndex, from: moment.step, by: stride } : undefined;
    return this.kernel.repeat({ times, turns: cycle, counter, global, local, queue: this.queue });
  }

  private setAll(leading: readonly Argument[], site: Site, { step, scalars }: Moment): void {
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

/** Builds kernels, and owns their programs and tables. */
export class KernelBuilder {
  private readonly programs: Program[] = [];
  private readonly tables = new Map<Table, DeviceBuffer>();

  constructor(
    private readonly context: Context,
    private readonly queue: Queue,
  ) {}

  async build(generated: GeneratedKernel, ports: Ports): Promise<BuiltKernel> {
    const { name, source } = generated;
    // A driver may otherwise round a division differently from one schedule to the next.
    const options = { correctlyRoundedDivideSqrt: true };
    const program = await this.context.build({ name: `${name}.cl`, text: source }, options);
    this.programs.push(program);
    const tables = ports.tables.map((table) => this.bufferOf(table));
    return new BuiltKernel(generated, program.kernel(name), tables, this.queue);
  }

  close(): void {
    for (const resource of [...this.programs.splice(0), ...this.tables.values()]) resource.close();
    this.tables.clear();
  }

  private bufferOf(table: Table): DeviceBuffer {
    const buffer = this.tables.get(table) ?? this.context.buffer(table.values);
    this.tables.set(table, buffer);
    return buffer;
  }
}
