/** Inner products and sizes of the solver's vectors. They are monitors, so no cut changes their bits. */
import { generateMonitors } from '../../codegen/monitors/monitor-kernel.js';
import {
  EMPTY_TALLY,
  mergeTallies,
  readTallies,
  valueOfTally,
  type Tally,
} from '../../codegen/monitors/tally.js';
import { constant, read, uniform } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import type { Model, Monitor } from '../../ir/model.js';
import { absolute, product } from '../../ir/solve/terms.js';
import { perAxis, range, ZERO } from '../../ir/space.js';
import { NO_EFFECT } from '../../plan/effect.js';
import { monitorGroupOf } from '../../plan/fusion.js';
import { KernelBuilder } from '../kernels/built-kernel.js';
import { launchOf, type Launchable } from '../kernels/launch.js';
import type { Buffers, Grid } from './grid.js';

/** A vector's length, and its largest magnitude. */
export interface Size {
  readonly norm: number;
  readonly largest: number;
}

/** Of four vectors, of which `c` has the units of `a`. */
export interface Products {
  readonly ab: number;
  readonly cb: number;
  readonly largestOfA: number;
  readonly b: Size;
  readonly d: Size;
}

/** Between this and its reciprocal, a product of two numbers has room to spare on both sides. */
const SAFE = { f32: 2 ** 32, f64: 2 ** 256 } as const;

const LARGEST_EXPONENT = { f32: 120, f64: 500 } as const;

function modelOf(model: Model): Model {
  const { real } = model;
  const fields = [...'abcd'].map((name) => ({
    name,
    type: real,
    boundary: perAxis(() => [{ rule: 'nearest' }, { rule: 'nearest' }] as const),
    init: constant(real, 0),
    inputRequired: false,
  }));
  const uniforms = range(3).map(() => ({ type: real, value: constant(real, 1) }));
  const run = { kind: 'loop', rounds: 0, body: [], monitors: [] } as const;
  return { ...model, fields, uniforms, run, scalars: [], probes: [] };
}

function monitorsOf({ real }: Model): Monitor[] {
  const cells = range(4).map((field) => read(real, field, ZERO));
  const [a, b, c, d] = [0, 1, 0, 2].map((scale, field) =>
    product(uniform(real, scale, 'scale'), cells[field]!),
  ) as [Node, Node, Node, Node];
  const sums = [product(a, b), product(c, b), product(b, b), product(d, d)];
  return [
    ...sums.map((value) => ({ name: 'product', reduction: 'sum', value }) as const),
    ...[0, 1, 3].map(
      (field) => ({ name: 'size', reduction: 'max', value: absolute(cells[field]!) }) as const,
    ),
  ];
}

export class Measurer {
  /** Powers of two for `a`, `b` and `d`, which keep their products within range. */
  private scales = [1, 1, 1];
  private readonly builder: KernelBuilder;
  private readonly monitors: readonly Monitor[];
  private kernel!: Launchable;

  constructor(
    model: Model,
    private readonly grid: Grid,
  ) {
    this.builder = new KernelBuilder(grid.kernels.context, modelOf(model), {
      queue: grid.kernels.queue,
    });
    this.monitors = monitorsOf(model);
  }

  async build(): Promise<void> {
    const { model } = this.builder;
    const group = monitorGroupOf(model, this.monitors);
    this.kernel = await this.builder.build(
      generateMonitors(model, group, this.grid.kernels.context.device),
    );
  }

  /** So that a solve's bits do not depend on those before it. */
  reset(): void {
    this.scales = [1, 1, 1];
  }

  async measure(a: Buffers, b: Buffers, c: Buffers, d: Buffers): Promise<Products> {
    const { real } = this.builder.model;
    let values = await this.launch([a, b, c, d]);
    const scales = values.slice(4).map((largest, index) => {
      const scaled = largest * this.scales[index]!;
      const isUnsafe =
        scaled > SAFE[real] ? Number.isFinite(largest) : scaled > 0 && scaled < 1 / SAFE[real];
      const most = LARGEST_EXPONENT[real];
      return isUnsafe
        ? 2 ** Math.max(-most, Math.min(most, -Math.round(Math.log2(largest))))
        : this.scales[index]!;
    });
    if (scales.some((scale, index) => scale !== this.scales[index])) {
      this.scales = scales;
      values = await this.launch([a, b, c, d]);
    }
    const [ab = 0, cb = 0, bb = 0, dd = 0, largestOfA = 0, largestOfB = 0, largestOfD = 0] = values;
    const [ofA = 1, ofB = 1, ofD = 1] = scales;
    return {
      ab: ab / ofA / ofB,
      cb: cb / ofA / ofB,
      largestOfA,
      b: { norm: Math.sqrt(bb) / ofB, largest: largestOfB },
      d: { norm: Math.sqrt(dd) / ofD, largest: largestOfD },
    };
  }

  async sizeOf(v: Buffers): Promise<Size> {
    return (await this.measure(v, v, v, v)).b;
  }

  close(): void {
    this.builder.close();
  }

  private async launch(vectors: readonly Buffers[]): Promise<number[]> {
    const { monitors, grid } = this;
    const merged = (a: readonly Tally[], b: readonly Tally[]): Tally[] =>
      monitors.map((monitor, index) => mergeTallies(monitor, a[index]!, b[index]!));
    let tallies = monitors.map(() => EMPTY_TALLY);
    const launch = launchOf(
      { effect: NO_EFFECT },
      { step: 0, uniforms: [this.scales] },
      1,
      0,
      (words) => {
        tallies = merged(tallies, readTallies(monitors, words));
      },
    );
    grid.parts.forEach(({ layout, own }, part) =>
      this.kernel.enqueue(launch, [vectors.map((vector) => vector[part]!)], layout, own),
    );
    await this.builder.readback.flush();
    const all = grid.team.size > 1 ? (await grid.team.gather(tallies)).reduce(merged) : tallies;
    return monitors.map((monitor, index) => valueOfTally(monitor, all[index]!));
  }
}
