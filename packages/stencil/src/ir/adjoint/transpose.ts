/** Reverse mode from graph to graph: the transpose of a stage is stages, and so gets every schedule. */
import { BoundaryResolver, keptLayersOf } from '../boundaries.js';
import { call, constant, convert, make, operation, read, rebuild } from '../graph/build.js';
import { isOperation, operand, type Node, type NodeOf, type Table } from '../graph/node.js';
import type { Stage, Update } from '../model.js';
import { ROUND_HALF, unrounded } from '../passes/storage.js';
import type { PointSet } from '../points.js';
import { volumeOf } from '../region.js';
import { graphsOf, type Solve } from '../solve/system.js';
import { AXES, NO_REACH, perAxis, type Reach } from '../space.js';
import { cornersOf, type Activity } from './activity.js';
import { NoDerivativeError } from './errors.js';
import type { Extension } from './extension.js';
import { offsetsIn, settle, type Debt } from './neighbours.js';
import { pullBack, type Roles, type Seed } from './pull-back.js';
import { masked, sumOf, total, type Share } from './shares.js';

/** Sums that each cell adds to entries of a table's cotangent. */
export interface Scatter {
  /** It tells the name and the length. */
  readonly table: Table;
  /** An `i32` that is in range, and a `real`. */
  readonly terms: readonly { readonly index: Node; readonly value: Node }[];
  /** If so, they are added for each point's cells only, as in a stage of sources. */
  readonly points?: readonly PointSet[] | undefined;
}

/** Work in order: a scatter, a solve, or stages that may be fused. */
export type Transpose = readonly (Scatter | Solve | readonly Stage[])[];

export function rootsOf(task: Transpose[number]): Node[] {
  if ('table' in task) return task.terms.flatMap(({ index, value }) => [index, value]);
  if ('couplings' in task) return graphsOf(task);
  return task.flatMap(({ updates }) => updates.map(({ value }) => value));
}

/** For the transpose of a stage, which has no solve. */
export function mapRoots(transpose: Transpose, change: (root: Node) => Node): Transpose {
  return transpose.map((task) => {
    if ('couplings' in task) return task;
    if ('table' in task) {
      const terms = task.terms.map(({ index, value }) => ({
        index: change(index),
        value: change(value),
      }));
      return { ...task, terms };
    }
    return task.map((stage) => ({
      ...stage,
      updates: stage.updates.map(({ field, value }) => ({ field, value: change(value) })),
    }));
  });
}

interface Setting {
  readonly points?: readonly PointSet[] | undefined;
  /** Fields whose old values are spent, rather than added to. */
  readonly spent?: readonly number[];
  readonly kept?: Reach;
}

/** Where the shares of one stage's sources go. */
interface Destinations {
  /** By the field that they are added to. */
  readonly sums: Map<number, Node[]>;
  readonly debts: Debt[];
  readonly tables: Map<string, { table: Table; terms: Scatter['terms'][number][] }>;
}

/** Each cell of the box takes a few lines of code for each cell that `sample` reads. */
const MOST_GATHERED = 33 ** 2;

export const paramSumName = (param: string): string => `by ${param}`;
export const scalarSumName = (index: number): string => `by scalar ${index}`;

export class Transposer {
  /** The field that each further one stands for. */
  private readonly originals = new Map<number, number>();

  constructor(
    private readonly extension: Extension,
    private readonly activity: Activity,
  ) {}

  /** The field that holds one as it was before the step. */
  oldOf(field: number): number {
    const old = this.extension.twinOf(field, 'old');
    this.originals.set(old, field);
    return old;
  }

  get olds(): { field: number; old: number }[] {
    return [...this.originals].map(([old, field]) => ({ field, old }));
  }

  ofStage(stage: Stage): Transpose {
    const { extension, activity } = this;
    const updates = stage.updates.filter(({ field }) => activity.has('field', field));
    const seeds = updates.map(({ field, value }) =>
      this.seed(
        stage.points ? increment(value) : value,
        extension.read(extension.cotangentOf(field)),
      ),
    );
    if (stage.points) return this.of(seeds, stage);
    const spent = updates.map(({ field }) => extension.cotangentOf(field));
    return this.of(seeds, { spent, kept: keptLayersOf(extension.forward, stage) });
  }

  seed(root: Node, cotangent: Node, path: readonly Node[] = []): Seed {
    return [root, { path, value: convert(root.type, cotangent) }];
  }

  /** @param seeds Graphs for one cell, each with its cotangent. */
  of(seeds: readonly Seed[], { points, spent = [], kept = NO_REACH }: Setting = {}): Transpose {
    const { extension } = this;
    const to: Destinations = {
      sums: new Map(spent.map((field) => [field, []])),
      debts: [],
      tables: new Map(),
    };
    const outsides: Seed[] = [];
    const roles: Roles = { isSource: (node) => this.activity.roles.isSource(this.asWritten(node)) };
    for (const [source, shares] of pullBack(seeds, roles)) {
      if (source.kind === 'read' || source.kind === 'gather') {
        outsides.push(...this.addRead(to, source, shares, kept));
      } else {
        this.addUniform(to, source, total(shares));
      }
    }
    const beyond: Roles = { isSource: (node) => node.kind !== 'read' && roles.isSource(node) };
    for (const [source, shares] of pullBack(outsides, beyond))
      this.addUniform(to, source, total(shares));

    const updates = [...to.sums].flatMap(([field, terms]): Update | [] => {
      const old = extension.read(field);
      const start = points ? make({ kind: 'point', part: 'total' }, old.type, [old]) : old;
      const all = spent.includes(field) ? terms : [start, ...terms];
      const value = all.length > 0 ? sumOf(all) : constant(old.type, 0);
      return value === old ? [] : { field, value };
    });
    const { scratch, collected } = settle(extension, to.debts, kept);
    const stages = [[...updates, ...scratch], collected]
      .filter(({ length }) => length > 0)
      .map((own): Stage => ({ kind: 'stage', updates: own, ...(points && { points }) }));
    const scatters = [...to.tables.values()].map((scatter) => ({ ...scatter, points }));
    return stages.length > 0 ? [...scatters, stages] : scatters;
  }

  private originalOf(field: number): number {
    return this.originals.get(field) ?? field;
  }

  /** A read of a further field as one of the field that it stands for. */
  private asWritten(node: Node): Node {
    if (node.kind === 'read') return read(node.type, this.originalOf(node.field), node.offset);
    if (node.kind !== 'gather') return node;
    return make(node, node.type, [
      ...node.operands.slice(0, 3),
      ...cornersOf(node).map((cell) => this.asWritten(cell)),
    ]);
  }

  private add({ sums }: Destinations, field: number, share: Share): void {
    const value = convert(this.extension.forward.real, masked(share));
    if (!sums.get(field)?.push(value)) sums.set(field, [value]);
  }

  /** Gives the seeds for the values beyond the grid that the read may see. */
  private addRead(to: Destinations, source: Node, shares: readonly Share[], kept: Reach): Seed[] {
    const { extension, activity } = this;
    const [first, last = first] = source.kind === 'read' ? [source] : cornersOf(source);
    const { field, type, offset: low } = first!;
    const offsets = source.kind === 'gather' ? source.operands.slice(0, 3) : undefined;
    const debt = { field, shares, low, high: last!.offset, offsets };
    if (volumeOf(perAxis((axis) => debt.high[axis] - low[axis] + 1)) > MOST_GATHERED) {
      const { name } = extension.fields[this.originalOf(field)]!;
      throw new NoDerivativeError(
        `The gradient goes through sample(${name}, ...), which may read too far away`,
        `Give fields.${name} a reach: at most 16 in two dimensions, or 4 in three.`,
      );
    }
    const isOwnCell = !offsets && !low.some(Boolean);
    if (activity.has('field', this.originalOf(field))) {
      if (isOwnCell) this.add(to, extension.cotangentOf(field), total(shares));
      else to.debts.push(debt);
    }
    if (isOwnCell || !activity.hasVariedOutside(this.originalOf(field))) return [];
    const resolver = new BoundaryResolver({ ...extension.forward, fields: extension.fields }, kept);
    const { path, value } = total(shares);
    return offsetsIn(debt).map((offset) => {
      const isHere = offsets
        ? AXES.map((axis) => operation('equal', offsets[axis]!, constant('i32', offset[axis])))
        : [];
      const cell = read(type, field, offset) as NodeOf<'read'>;
      return this.seed(resolver.padded(cell, 2), value, [...path, ...isHere]);
    });
  }

  /** For a source that is no cell: a table's entry, a scalar, or what follows from params. */
  private addUniform(to: Destinations, source: Node, share: Share): void {
    const { extension, activity } = this;
    const { real, scalars, uniforms } = extension.forward;
    const scatter = (table: Table, index: Node, own: Share): void => {
      if (!to.tables.has(table.name)) to.tables.set(table.name, { table, terms: [] });
      to.tables.get(table.name)!.terms.push({ index, value: convert(real, masked(own)) });
    };
    if (source.kind === 'lookup') return scatter(source.table, entryOf(source), share);
    const { index } = source as NodeOf<'uniform'>;
    if (index < scalars.length) return this.add(to, extension.field(scalarSumName(index)), share);
    for (const [unknown, slope] of activity.slopesOf(uniforms[index]!.value)) {
      const value = operation('multiply', extension.lift(slope), convert(real, share.value));
      const own = { ...share, value };
      if (unknown.kind === 'param') this.add(to, extension.field(paramSumName(unknown.name)), own);
      else scatter(unknown.table, extension.lift(entryOf(unknown), 'i32'), own);
    }
  }
}

/** The entry that a lookup reads. */
export function entryOf(lookup: Node): Node {
  return call('clamp', 'i32', [operand(lookup, 0), constant('i32', 0), operand(lookup, 1)]);
}

/**
 * Sources only add to a cell, so its cotangent stays as it is. In a fixed layer they keep the old
 * value, which must not count once for each point.
 */
function increment(value: Node): Node {
  if (value.kind === 'read') return constant(value.type, 0);
  if (value.kind === 'call' && value.name === ROUND_HALF)
    return convert(value.type, increment(unrounded(value)));
  if (!isOperation(value, 'select') && !isOperation(value, 'convert')) return value;
  return rebuild(
    value,
    value.operands.map((each) => (each.type === 'bool' ? each : increment(each))),
  );
}
