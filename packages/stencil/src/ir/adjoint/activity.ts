/** Activity analysis: only what both changes with an unknown and bears on the objective gets a cotangent. */
import { indexOf } from '../clock.js';
import { isFloat, operand, type Node, type NodeOf } from '../graph/node.js';
import { cellsIn, nodesOf } from '../graph/walk.js';
import { outsideValuesOf, type Model, type Phase, type Update } from '../model.js';
import { NoDerivativeError } from './errors.js';
import { derivativesOf, variedIn, type Roles } from './pull-back.js';
import { masked } from './shares.js';

/** What a gradient is taken by. */
export interface Unknowns {
  /** Their starting values. */
  readonly fields: readonly number[];
  readonly params: readonly string[];
  readonly tables: readonly string[];
}

/** What an objective looks at: the last values of these, and whole records of probes. */
export interface Observed {
  readonly fields: readonly number[];
  readonly monitors: readonly string[];
  readonly scalars: readonly number[];
  readonly probes: readonly string[];
}

export interface Question {
  readonly unknowns: Unknowns;
  readonly observed: Observed;
  /** Fields that start from an input, and not from their `init`. */
  readonly loaded: readonly number[];
  /** Params that are given their values, and so do not follow others. */
  readonly given: readonly string[];
}

/** A number that the host knows and that is an unknown: a param, or a table's entry. */
export type FixedUnknown = NodeOf<'param' | 'lookup'>;

/** A field, a monitor or a scalar, and the graphs that give it values. */
type Quantity = `${'field' | 'monitor' | 'scalar'} ${string | number}`;

function updatesIn(phase: Phase): readonly Update[] {
  if (phase.kind === 'loop') return phase.body.flatMap(updatesIn);
  if (phase.kind === 'stage') return phase.updates;
  if (phase.kind === 'solve') {
    const { field, rowSum, couplings, rightSide } = phase;
    const roots = [rowSum, ...couplings.map(({ coefficient }) => coefficient), rightSide];
    return roots.map((value) => ({ field, value }));
  }
  throw new NoDerivativeError(
    `The hand-written kernel ${phase.file} has no derivative`,
    'Write the update in the stencil file.',
  );
}

export class Activity {
  private readonly definitions = new Map<Quantity, Node[]>();
  private readonly varied = new Set<Quantity>();
  private readonly active = new Set<Quantity>();
  private readonly slopes = new Map<Node, Map<FixedUnknown, Node>>();
  /** The params and tables that bear on the objective. */
  readonly reached = new Set<string>();

  constructor(
    private readonly model: Model,
    readonly question: Question,
  ) {
    const define = (quantity: Quantity, root: Node): void => {
      if (!this.definitions.get(quantity)?.push(root)) this.definitions.set(quantity, [root]);
    };
    for (const { field, value } of updatesIn(model.run)) define(`field ${field}`, value);
    for (const [field, { init }] of model.fields.entries()) {
      if (!question.loaded.includes(field)) define(`field ${field}`, init);
    }
    for (const { name, value } of model.run.monitors) define(`monitor ${name}`, value);
    // The steps that error control chose are held fixed.
    const held = model.clock?.method === 'rk45' ? indexOf(model.clock, 'dt') : undefined;
    for (const [index, { next, plan }] of model.scalars.entries()) {
      for (const root of index === held ? [] : plan ? [next, plan] : [next])
        define(`scalar ${index}`, root);
    }
    this.spreadForwards();
    this.spreadBackwards();
  }

  has(kind: 'field' | 'monitor' | 'scalar', key: string | number): boolean {
    return this.active.has(`${kind} ${key}`);
  }

  /** For the graphs of the run. */
  readonly roles: Roles = { isSource: (node) => this.isSourceAmong(this.active, node) };

  /** The derivatives of a fixed graph, as fixed graphs. */
  slopesOf(fixed: Node): ReadonlyMap<FixedUnknown, Node> {
    const { unknowns, given } = this.question;
    if (!this.slopes.has(fixed)) {
      const shares = derivativesOf(fixed, {
        isSource: (node) =>
          node.kind === 'param' ? unknowns.params.includes(node.name) : this.isUnknownTable(node),
        isOpaque: (node) => node.kind === 'param' && given.includes(node.name),
      });
      const entries = [...shares].map(
        ([node, share]) => [node as FixedUnknown, masked(share)] as const,
      );
      this.slopes.set(fixed, new Map(entries));
    }
    return this.slopes.get(fixed)!;
  }

  /** Whether an integer field is given what changes with an unknown, rounded. */
  isRounded(field: number): boolean {
    const roundings = nodesOf('call', this.definitions.get(`field ${field}`) ?? []);
    return this.isAnyVaried(
      roundings.flatMap(({ name, operands }) => (name === 'rint' ? operands : [])),
    );
  }

  /** Whether what lies beyond a field's faces changes with an unknown. */
  hasVariedOutside(field: number): boolean {
    const own = this.model.fields[field];
    return own !== undefined && this.isAnyVaried(outsideValuesOf(own));
  }

  private isUnknownTable(node: Node): boolean {
    const { tables } = this.question.unknowns;
    return node.kind === 'lookup' && !!node.table.isData && tables.includes(node.table.name);
  }

  private quantityOf(node: Node): Quantity | undefined {
    if (node.kind === 'monitor') return `monitor ${node.name}`;
    if (node.kind === 'uniform' && node.index < this.model.scalars.length)
      return `scalar ${node.index}`;
    const cell = cellOf(node);
    return cell && `field ${cell.field}`;
  }

  private isSourceAmong(quantities: ReadonlySet<Quantity>, node: Node): boolean {
    const quantity = this.quantityOf(node);
    if (quantity && quantities.has(quantity)) return true;
    const cell = cellOf(node);
    if (cell) return cell.offset.some(Boolean) && this.hasVariedOutside(cell.field);
    if (quantity || node.kind !== 'uniform') return this.isUnknownTable(node);
    const uniform = this.model.uniforms[node.index];
    return uniform !== undefined && this.slopesOf(uniform.value).size > 0;
  }

  private readonly variedRoles: Roles = {
    isSource: (node) => this.isSourceAmong(this.varied, node),
  };

  private isAnyVaried(roots: readonly Node[]): boolean {
    const floats = roots.filter(({ type }) => isFloat(type));
    return floats.some(variedIn(floats, this.variedRoles));
  }

  private spreadForwards(): void {
    const { model, varied } = this;
    for (const field of this.question.unknowns.fields) varied.add(`field ${field}`);
    for (const index of model.scalars.keys()) {
      if (this.slopesOf(model.uniforms[index]!.value).size > 0) varied.add(`scalar ${index}`);
    }
    for (let known = -1; known < varied.size;) {
      known = varied.size;
      for (const [quantity, roots] of this.definitions) {
        if (!varied.has(quantity) && this.isAnyVaried(roots)) varied.add(quantity);
      }
    }
  }

  private spreadBackwards(): void {
    const { model, active, reached } = this;
    const { observed } = this.question;
    const roots = model.probes.flatMap(({ name, value }) =>
      observed.probes.includes(name) ? value : [],
    );
    const need = (quantity: Quantity | undefined): void => {
      if (!quantity || active.has(quantity) || !this.varied.has(quantity)) return;
      active.add(quantity);
      roots.push(...(this.definitions.get(quantity) ?? []));
    };
    const noteUniform = (index: number): void => {
      for (const unknown of this.slopesOf(model.uniforms[index]!.value).keys())
        reached.add(nameOf(unknown));
    };
    for (const field of observed.fields) need(`field ${field}`);
    for (const name of observed.monitors) need(`monitor ${name}`);
    for (const index of observed.scalars) need(`scalar ${index}`);
    const outsides = new Set<number>();
    for (const root of roots) {
      for (const source of derivativesOf(root, this.variedRoles).keys()) {
        need(this.quantityOf(source));
        const cell = cellOf(source);
        if (source.kind === 'lookup') reached.add(source.table.name);
        if (source.kind === 'uniform') noteUniform(source.index);
        if (!cell?.offset.some(Boolean) || outsides.has(cell.field)) continue;
        outsides.add(cell.field);
        roots.push(...outsideValuesOf(model.fields[cell.field]!));
      }
    }
    for (const index of observed.scalars) noteUniform(index);
  }
}

export const nameOf = (unknown: FixedUnknown): string =>
  unknown.kind === 'param' ? unknown.name : unknown.table.name;

/** The reads at the two corners of the box that a `gather` reads in. */
export const cornersOf = (gather: Node): NodeOf<'read' | 'current'>[] =>
  [3, 4].map((index) => cellsIn([operand(gather, index)])[0]!);

/** A read itself, or for a `gather` a read that stands for it. */
function cellOf(node: Node): NodeOf<'read' | 'current'> | undefined {
  if (node.kind === 'read' || node.kind === 'current') return node;
  if (node.kind !== 'gather') return undefined;
  const [low, high] = cornersOf(node);
  return low!.offset.some(Boolean) ? low : high;
}
