/** Reverse mode for what the host computes: scalars, and uniforms from params and tables. */
import { nameOf, type Activity } from '../../ir/adjoint/activity.js';
import { derivativesOf } from '../../ir/adjoint/pull-back.js';
import { masked } from '../../ir/adjoint/shares.js';
import { entryOf } from '../../ir/adjoint/transpose.js';
import { evaluate, evaluateAll, inputsAt, type Inputs } from '../../ir/graph/evaluate.js';
import type { Node } from '../../ir/graph/node.js';
import type { Chain, Model } from '../../ir/model.js';
import type { Assignment } from '../drive/member.js';

const slopes = new WeakMap<Activity, Map<Node, [source: Node, slope: Node][]>>();

function addTo<Key>(sums: Map<Key, number>, key: Key, value: number): void {
  sums.set(key, (sums.get(key) ?? 0) + value);
}

/** An assignment's derivatives. */
export interface Linearised {
  /** For each scalar that it assigns. */
  readonly slopes: readonly (readonly (readonly [source: Node, slope: number])[] | undefined)[];
  readonly inputs: Inputs;
}

export class HostCotangents {
  /** By the index of a uniform, which the scalars are the first of. */
  private readonly uniforms = new Map<number, number>();
  /** Of the monitors as they were last taken. */
  readonly monitors = new Map<string, number>();
  readonly params = new Map<string, number>();
  readonly tables = new Map<string, Float64Array>();

  constructor(
    private readonly model: Model,
    private readonly activity: Activity,
  ) {
    if (!slopes.has(activity)) slopes.set(activity, new Map());
  }

  addToScalar(index: number, value: number): void {
    addTo(this.uniforms, index, value);
  }

  addToParam(name: string, value: number): void {
    addTo(this.params, name, value);
  }

  tableOf(name: string, length: number): Float64Array {
    if (!this.tables.has(name)) this.tables.set(name, new Float64Array(length));
    return this.tables.get(name)!;
  }

  /** As a device holds them. */
  doublesFor({ slopes, seeds }: Chain): Float64Array {
    return Float64Array.from([
      ...slopes.map((_, index) => this.uniforms.get(index) ?? 0),
      ...seeds.map(({ name }) => this.monitors.get(name) ?? 0),
    ]);
  }

  linearise({ values, step, row, monitors }: Assignment): Linearised {
    const inputs = inputsAt(step, row, monitors);
    const slopes = values.map((root, index) => {
      if (!root || !this.activity.has('scalar', index)) return root && [];
      const own = this.slopesOf(root);
      const numbers = evaluateAll(
        own.map(([, slope]) => slope),
        inputs,
      );
      return own.map(([source], place) => [source, Number(numbers[place])] as const);
    });
    return { slopes, inputs };
  }

  undo({ slopes, inputs }: Linearised): void {
    const seeds = slopes.map((_, index) => this.uniforms.get(index));
    for (const [index, own] of slopes.entries()) if (own) this.uniforms.delete(index);
    for (const [index, seed] of seeds.entries()) {
      for (const [source, slope] of (seed && slopes[index]) || [])
        this.add(source, seed! * slope, inputs);
    }
  }

  /** Passes the uniforms' cotangents on, once the way back has reached the start. */
  finish(params: ReadonlyMap<string, number>): void {
    const inputs: Inputs = (node) => (node.kind === 'param' ? params.get(node.name) : undefined);
    for (const [index, seed] of this.uniforms) {
      for (const [unknown, slope] of seed
        ? this.activity.slopesOf(this.model.uniforms[index]!.value)
        : []) {
        this.add(unknown, seed * Number(evaluate(slope, inputs)), inputs);
      }
    }
  }

  private add(source: Node, value: number, inputs: Inputs): void {
    if (source.kind === 'monitor') addTo(this.monitors, source.name, value);
    else if (source.kind === 'uniform') addTo(this.uniforms, source.index, value);
    else if (source.kind === 'param') this.addToParam(source.name, value);
    else if (source.kind === 'lookup') {
      const entry = Number(evaluate(entryOf(source), inputs));
      this.tableOf(nameOf(source), source.table.values.length)[entry]! += value;
    }
  }

  private slopesOf(root: Node): [Node, Node][] {
    const known = slopes.get(this.activity)!;
    if (!known.has(root)) {
      const shares = derivativesOf(root, this.activity.roles);
      known.set(
        root,
        [...shares].map(([source, share]) => [source, masked(share)]),
      );
    }
    return known.get(root)!;
  }
}
