/**
 * The values that one work-item handles while it marches. A term stands for a value in every plane at
 * once, so two expressions that differ by a shift along the march are one term, computed once.
 */
import { isOperation, type Deposit, type ValueType } from '../../ir/graph/node.js';
import type { Computation } from '../expression.js';

/** A vector of a field, by its distance from the work-item's first. */
export interface Slot {
  readonly field: number;
  readonly row: number;
  readonly vector: number;
}

export type Work =
  | { readonly kind: 'compute'; readonly node: Computation }
  /** Source text that is the same in every plane: a literal, a place along x, an argument. */
  | { readonly kind: 'given'; readonly text: string }
  /** The place along the march. */
  | { readonly kind: 'plane' }
  | ({ readonly kind: 'load' } & Slot)
  /** A load from the field's ring. Those that differ in their `occasion` are made apart. */
  | ({ readonly kind: 'staged'; readonly occasion: string } & Slot)
  | ({ readonly kind: 'store' } & Slot)
  /** Adds one row of the work-item's cells to one of the pass's reductions. */
  | { readonly kind: 'reduce'; readonly index: number; readonly row: number }
  /**
   * All the work-item's cells of a field, with their sources added. Inputs: each of the node's
   * operands, for cell after cell.
   */
  | { readonly kind: 'deposit'; readonly deposit: Deposit }
  /** One cell of a vector that is loaded, staged or fetched, or of a deposit. */
  | { readonly kind: 'component'; readonly index: number }
  /** The input as the work-item `distance` further along x has it. */
  | { readonly kind: 'shuffle'; readonly distance: number }
  /** Leaves its inputs in local memory, for the next turn of the loop. */
  | { readonly kind: 'publish' }
  /** What the work-item `distance` further in the group published. */
  | { readonly kind: 'fetch'; readonly distance: number };

export type Term = Work & {
  readonly id: number;
  readonly type: ValueType;
  readonly inputs: readonly Use[];
  /**
   * - `never`: computed once, before the march.
   * - `byPlane`: follows from the plane's place, so is computed again wherever needed.
   * - `byData`: has its moment in the pipeline, and stays in a register until its last use.
   */
  readonly varies: 'never' | 'byPlane' | 'byData';
};

/** A term's value `plane` planes ahead of the plane that its user works on. */
export interface Use {
  readonly term: Term;
  readonly plane: number;
}

/** Whether a term is done for its effect, and in the planes of its slab alone. */
export const isResult = ({ kind }: Term): boolean => kind === 'store' || kind === 'reduce';

export function inputOf(term: Term, index = 0): Use {
  const input = term.inputs[index];
  if (!input) throw new RangeError(`A ${term.kind} term has no input ${index}.`);
  return input;
}

/** For each cell of a deposit, the inputs that stand for one of its node's operands. */
export function operandsOf(term: Term & { kind: 'deposit' }, index: number): Use[] {
  const cells = term.inputs.length / (1 + term.deposit.leaves.length);
  return term.inputs.slice(index * cells, (index + 1) * cells);
}

export function shifted({ term, plane }: Use, planes: number): Use {
  return { term, plane: term.varies === 'never' ? 0 : plane + planes };
}

function keyOf(work: Work): string {
  if (work.kind === 'deposit') return `deposit ${work.deposit.field}`;
  if (work.kind !== 'compute') return Object.values(work).join(' ');
  const { node } = work;
  if (node.kind === 'operation') return node.operator;
  return node.kind === 'call' ? `call ${node.name}` : `node ${node.id}`;
}

function variation(work: Work, inputs: readonly Use[]): Term['varies'] {
  if (work.kind === 'given') return 'never';
  if (work.kind === 'plane') return 'byPlane';
  const has = (varies: Term['varies']): boolean =>
    inputs.some(({ term }) => term.varies === varies);
  if (work.kind !== 'compute' || has('byData')) return 'byData';
  return has('byPlane') ? 'byPlane' : 'never';
}

export class TermTable {
  private readonly terms = new Map<string, Term>();
  private count = 0;
  /** What is left to share within a shared term costs more in registers than it saves. */
  keepsPlanesApart = false;

  use(work: Work, type: ValueType, inputs: readonly Use[] = []): Use {
    const moving = inputs.filter(({ term }) => term.varies !== 'never');
    const plane = moving.length > 0 ? Math.max(...moving.map((input) => input.plane)) : 0;
    const relative = inputs.map((input) => shifted(input, -plane));
    const own =
      this.keepsPlanesApart && work.kind === 'compute' && !isOperation(work.node, 'select')
        ? plane
        : '';
    const key = `${keyOf(work)} ${type} ${own} ${relative.map((input) => `${input.term.id}@${input.plane}`)}`;
    let term = this.terms.get(key);
    if (!term) {
      const varies = variation(work, inputs);
      const operands = relative.map((input) => this.unshared(input));
      // The common properties go first, so that they lie alike in every kind of term.
      term = Object.assign({ id: this.count++, type, inputs: operands, varies }, work);
      this.terms.set(key, term);
    }
    return { term, plane };
  }

  /** A negation costs nothing. Shared between planes, it would need a queue of registers. */
  private unshared(use: Use): Use {
    const { term, plane } = use;
    const isNegation = term.kind === 'compute' && isOperation(term.node, 'negate');
    return isNegation && term.varies === 'byData'
      ? { term: { ...term, id: this.count++ }, plane }
      : use;
  }
}

/** The terms that the given ones depend on, in the order in which they were made. */
export function neededBy(results: readonly Term[]): Term[] {
  const needed = new Set(results);
  for (const term of needed) for (const input of term.inputs) needed.add(input.term);
  return [...needed].sort((a, b) => a.id - b.id);
}
