/**
 * Finds the dear terms that neighbouring cells have in common, such as a face's flux or an inner
 * derivative, and makes each a stage of its own within a pass. Every cell then computes its own, and
 * takes the others from its neighbours. Terms within terms, such as WENO's weights, go likewise.
 * The same operations meet the same values, so no bit changes.
 */
import { constant, read, rebuild } from '../ir/graph/build.js';
import { formsOf, LEAST_SHARED, minus, type Form } from '../ir/graph/forms.js';
import type { Node } from '../ir/graph/node.js';
import { shifted } from '../ir/graph/shift.js';
import { foldGraph, inOrder, nodesOf } from '../ir/graph/walk.js';
import { expressionOf, type Field, type FieldType, type Model, type Stage } from '../ir/model.js';
import { wraps } from '../ir/reach.js';
import {
  AXES,
  chained,
  groupBy,
  NO_REACH,
  perAxis,
  widest,
  type Reach,
  type Vector,
} from '../ir/space.js';
import { makePass, type Pass } from './pass.js';
import type { Schedule } from './schedule.js';

/** The name of a term's field. No author's can have a space. */
const TERM = 'shared term';

/** A CPU takes a term from its cache with one load, so smaller ones pay there. */
const LEAST_IN_TILES = 10;

/** Work-items that exchange one term already have the barrier and the margins for another. */
const LEAST_WITHIN_TERM = 10;

/** Which terms become stages. */
export interface Splitting {
  /** Tells it from any other. */
  readonly name: string;
  /** The fewest nodes of a term, and of one within a term. */
  readonly least: readonly [outer: number, within: number];
  /** How deep to look for terms within terms. */
  readonly levels: number;
  /** Whether terms that are a few operations on the same smaller one give way to it. */
  readonly takesCores: boolean;
  readonly takes: (stage: Stage, earlier: readonly Stage[]) => boolean;
  /** Each group is a stage. */
  readonly grouped: (terms: readonly Term[]) => (readonly Term[])[];
}

function withinLaunch(kind: Schedule['kind'] | undefined): Splitting {
  const least = kind === 'tiles' ? LEAST_IN_TILES : LEAST_SHARED;
  return {
    name: `shared ${least}`,
    least: [least, LEAST_WITHIN_TERM],
    levels: Infinity,
    takesCores: false,
    takes: () => true,
    grouped: (terms) => [terms],
  };
}

export const isTerm = ({ name }: Field): boolean => name === TERM;

/** A stage whose cells are also computed beyond the faces, so that reads of it need no rule. */
export interface TermStage extends Stage {
  readonly overhang: Reach;
}

export const overhangOf = (stage: Stage): Reach | undefined =>
  (stage as Partial<TermStage>).overhang;

/** How far beyond the faces a pass leaves results, which only one that stores terms does. */
export const overhangOfResults = ({ outputs }: Pass): Reach =>
  outputs
    .map(({ version }) => overhangOf(version.made!.stage) ?? NO_REACH)
    .reduce(widest, NO_REACH);

export interface Term {
  readonly value: Node;
  /** The nodes that it stands for, and where each has it. */
  readonly offsets: ReadonlyMap<Node, Vector>;
}

function termOf(
  model: Model,
  nodes: readonly Node[],
  formOf: (node: Node) => Form,
): Term | undefined {
  const periods = perAxis((axis) => (wraps(model, axis) ? model.shape[axis] : undefined));
  const anchors = nodes.map((node) => formOf(node).anchor!);
  const middle = perAxis((axis) => {
    const places = anchors.map((anchor) => anchor[axis]);
    return Math.ceil((Math.min(...places) + Math.max(...places)) / 2);
  });
  const nearest = anchors.findIndex((anchor) => `${anchor}` === `${middle}`);
  const value = nodes[nearest] ?? shifted(nodes[0]!, minus(middle, anchors[0]!), periods);
  const offsets = nodes
    .map((node, index) => [node, minus(anchors[index]!, middle)] as const)
    .filter(([node, offset]) => shifted(value, offset, periods) === node);
  return offsets.length > 1 ? { value, offsets: new Map(offsets) } : undefined;
}

const workIn = (nodes: readonly Node[]): number =>
  nodes.filter(({ kind }) => kind !== 'constant' && kind !== 'uniform').length;

function isShareable(model: Model, node: Node, least: number): boolean {
  const nodes = inOrder([node]);
  // Beyond a wrapped axis lies the grid's other end, where a field that does not wrap has no outside.
  const wrapsAlike = (field: number): boolean =>
    AXES.every(
      (axis) => !wraps(model, axis) || model.fields[field]!.boundary[axis][0].rule === 'wrap',
    );
  // A face's expression sees an earlier axis's place unwrapped, so the cells at its two ends see other values.
  const seesSeam = (field: number): boolean =>
    model.fields[field]!.boundary.some((faces, later) =>
      nodesOf('place', faces.flatMap(expressionOf)).some(
        ({ axis }) => axis < later && wraps(model, axis),
      ),
    );
  const fields = new Set(nodes.flatMap((each) => (each.kind === 'read' ? each.field : [])));
  return (
    workIn(nodes) >= least && [...fields].every((field) => wrapsAlike(field) && !seesSeam(field))
  );
}

/** A term of no more nodes than this around another is cheaper to compute again than to store. */
const MOST_AROUND_CORE = 4;

interface Found {
  readonly terms: Term[];
  /** Down to the terms, and with them. */
  readonly reached: ReadonlySet<Node>;
}

/** The nodes around a core that is also needed outside its term, as `ddx(u)` is in `a * ddx(u)` and `b * ddx(u)`. */
function shellsOf({ terms, reached }: Found, formOf: (node: Node) => Form, least: number): Node[] {
  const inwards = (node: Node, size: number): Node[] => {
    const core = node.operands.find((operand) => workIn(inOrder([operand])) >= size);
    return core ? [node, ...inwards(core, size)] : [node];
  };
  const paths = terms
    .map(({ offsets }) => [...offsets.keys()][0]!)
    .map((node) => inwards(node, Math.max(least, workIn(inOrder([node])) - MOST_AROUND_CORE)));
  const alike = groupBy([...paths.flat(), ...reached], (node) => formOf(node).number);
  return paths.flatMap((path) => {
    const core = path.findIndex(
      (node, depth) => depth > 0 && alike.get(formOf(node).number)!.length > 1,
    );
    return path.slice(0, Math.max(0, core));
  });
}

/** The largest terms that the roots have at several offsets. */
function termsOf(model: Model, roots: readonly Node[], least: number, takesCores: boolean): Term[] {
  const formOf = formsOf(roots);
  const nodes = inOrder(roots).filter((node) => formOf(node).anchor);
  const alike = groupBy(nodes, (node) => formOf(node).number);
  const largestBut = (shells: readonly Node[]): Found => {
    const terms = new Map<number, Term | undefined>(
      shells.map((node) => [formOf(node).number, undefined]),
    );
    const reached = new Set(roots);
    for (const node of nodes.toReversed()) {
      if (!reached.has(node)) continue;
      const { number } = formOf(node);
      if (!terms.has(number)) {
        const group = alike.get(number)!;
        const isCandidate = group.length > 1 && ['f32', 'f64', 'i32', 'u32'].includes(node.type);
        terms.set(
          number,
          isCandidate && isShareable(model, node, least) ? termOf(model, group, formOf) : undefined,
        );
      }
      if (!terms.get(number)?.offsets.has(node))
        for (const operand of node.operands) reached.add(operand);
    }
    const repeated = [...terms.values()].flatMap((term) => {
      const offsets = [...(term?.offsets ?? [])].filter(([node]) => reached.has(node));
      return offsets.length > 1 ? { value: term!.value, offsets: new Map(offsets) } : [];
    });
    return { terms: repeated, reached };
  };
  const largest = largestBut([]);
  const shells = takesCores ? shellsOf(largest, formOf, least) : [];
  return (shells.length > 0 ? largestBut(shells) : largest).terms;
}

function fieldFor(model: Model, { type }: Node): Field {
  const boundary = perAxis((axis) => {
    const face = { rule: wraps(model, axis) ? 'wrap' : 'nearest' } as const;
    return [face, face] as const;
  });
  return {
    name: TERM,
    type: type as FieldType,
    boundary,
    init: constant(type, 0),
    inputRequired: false,
  };
}

interface Split {
  readonly model: Model;
  readonly stages: readonly Stage[];
}

function split(model: Model, stages: readonly Stage[], splitting: Splitting): Split {
  const fields = [...model.fields];
  const withTerms = (stage: Stage, levels: number): Stage[] => {
    const [roots, beyond] = [stage.updates.map(({ value }) => value), overhangOf(stage)];
    const least = splitting.least[beyond ? 1 : 0];
    const terms =
      levels > 0 ? termsOf({ ...model, fields }, roots, least, splitting.takesCores) : [];
    if (terms.length === 0) return [stage];
    const fieldOf = new Map(
      terms.map((term) => [term, fields.push(fieldFor(model, term.value)) - 1]),
    );
    const reads = new Map(
      terms.flatMap((term) =>
        [...term.offsets].map(
          ([node, offset]) => [node, read(node.type, fieldOf.get(term)!, offset)] as const,
        ),
      ),
    );
    const swapped = foldGraph<Node>(
      roots,
      (node, operands) => reads.get(node) ?? rebuild(node, operands),
    );
    const stageOf = (group: readonly Term[]): TermStage => ({
      kind: 'stage',
      updates: group.map((term) => ({ field: fieldOf.get(term)!, value: term.value })),
      overhang: group
        .flatMap(({ offsets }) => [...offsets.values()])
        .map((offset) => ({ low: perAxis((axis) => -offset[axis]), high: offset }))
        .map((reach) => chained(beyond ?? NO_REACH, widest(reach, NO_REACH)))
        .reduce(widest),
    });
    return [
      ...splitting.grouped(terms).flatMap((group) => withTerms(stageOf(group), levels - 1)),
      {
        ...stage,
        updates: stage.updates.map(({ field, value }) => ({ field, value: swapped(value) })),
      },
    ];
  };
  const all = stages.flatMap((stage, index) =>
    splitting.takes(stage, stages.slice(0, index)) ? withTerms(stage, splitting.levels) : stage,
  );
  return { model: { ...model, fields }, stages: all };
}

const known = new WeakMap<Model, WeakMap<Stage, Map<string, Split>>>();

/** The stages, each after those of its terms, in a model with a field for each term. */
export function splitOf(model: Model, stages: readonly Stage[], splitting: Splitting): Split {
  if (!known.has(model)) known.set(model, new WeakMap());
  const byLast = known.get(model)!;
  const splits = byLast.get(stages.at(-1)!) ?? new Map<string, Split>();
  byLast.set(stages.at(-1)!, splits);
  const key = `${stages.length} ${splitting.name}`;
  if (!splits.has(key)) splits.set(key, split(model, stages, splitting));
  return splits.get(key)!;
}

export function hasSharedTerms(
  model: Model,
  stages: readonly Stage[],
  kind?: Schedule['kind'],
): boolean {
  return splitOf(model, stages, withinLaunch(kind)).stages.length > stages.length;
}

/** Where terms are shared: the same loads and stores, in a model with a field for each. */
export function asScheduled(
  model: Model,
  pass: Pass,
  { shareTerms, kind }: { readonly shareTerms?: boolean; readonly kind?: Schedule['kind'] },
): { model: Model; pass: Pass } {
  if (!shareTerms) return { model, pass };
  const { model: widened, stages } = splitOf(model, pass.stages, withinLaunch(kind));
  const { countsSteps, rounds, destinations } = pass;
  return { model: widened, pass: makePass(widened, { stages, countsSteps }, rounds, destinations) };
}
