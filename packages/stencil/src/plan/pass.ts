/** A pass is the work of one launch: stages in a row, and what they need and leave in memory. */
import { read } from '../ir/graph/build.js';
import type { Deposit, Node, NodeOf, Table } from '../ir/graph/node.js';
import { cellsIn, inOrder, nodesOf, withDeposited } from '../ir/graph/walk.js';
import { outsideValuesOf, valueTypeOf, type Field, type Model, type Stage } from '../ir/model.js';
import { fieldAt, reachOfRead } from '../ir/reach.js';
import { chained, NO_REACH, range, widest, ZERO, type Reach } from '../ir/space.js';

/** Stages that repeat with no reduction between them, and so may be fused. */
export interface Sweep {
  readonly stages: readonly Stage[];
  /** False in an inner loop, where `t` stands still. */
  readonly countsSteps: boolean;
  /** Fields that nothing needs after a round, and that a pass of all the stages need not store. */
  readonly unstored?: readonly number[] | undefined;
}

/** A stage's new value for a field, in one round of a pass. */
export interface Definition {
  readonly value: Node;
  readonly stage: Stage;
  /** How many stages ran before it in the pass. */
  readonly order: number;
  /** Added to the launch's step. */
  readonly stepOffset: number;
  /** What each field held before the stage. */
  readonly before: readonly Version[];
}

/** A field's content at some point in a pass: as it was loaded, or as a stage left it. */
export interface Version {
  readonly field: number;
  readonly made?: Definition;
}

/** What a kernel takes besides fields. */
export interface KernelData {
  readonly tables: readonly Table[];
  readonly uniforms: readonly NodeOf<'uniform'>[];
}

export interface Pass extends Sweep, KernelData {
  /** How often the stages run. */
  readonly rounds: number;
  readonly destinations: Destinations;
  /** The fields that the kernel loads, in the order of its parameters. */
  readonly inputs: readonly number[];
  /** The fields that it stores, each into a spare buffer. If none, there is nothing to launch. */
  readonly outputs: readonly { readonly field: number; readonly version: Version }[];
  /** Fields that take over the buffer that another field had before the pass. */
  readonly moves: readonly { readonly field: number; readonly from: number }[];
  /** Values that the kernel reduces over its region. The streaming and tiles schedules can. */
  readonly reduced: readonly Version[];
  /** Every version that a result depends on, each after those that it reads. */
  readonly versions: readonly Version[];
  readonly reach: Reach;
}

export function versionOf(versions: readonly Version[], field: number): Version {
  const version = versions[field];
  if (!version) throw new RangeError(`There is no field ${field}.`);
  return version;
}

const knownReads = new WeakMap<Node, NodeOf<'read'>[]>();

/** Kept, since the fields of a large stage each have most of its graph, and many passes are made of it. */
function readsOf({ made }: Version): NodeOf<'read'>[] {
  if (!made) return [];
  if (!knownReads.has(made.value)) knownReads.set(made.value, nodesOf('read', [made.value]));
  return knownReads.get(made.value)!;
}

const BEARS_DATA: readonly Node['kind'][] = ['read', 'current', 'lookup', 'uniform', 'deposit'];

/** What graphs need from the host, with that behind the boundaries of the fields they read. */
export function dataOf(model: Model, roots: readonly Node[]): KernelData {
  // One walk of the large graph leaves only the few nodes that matter.
  const found = inOrder(roots).filter(({ kind }) => BEARS_DATA.includes(kind));
  const fields = new Set(cellsIn(found).map((cell) => cell.field));
  const all = [...found, ...[...fields].flatMap((field) => outsideValuesOf(fieldAt(model, field)))];
  return {
    tables: [...new Set(nodesOf('lookup', withDeposited(all)).map((node) => node.table))],
    uniforms: nodesOf('uniform', all).sort((a, b) => a.index - b.index),
  };
}

/** Those that a deposit's function takes. */
export const tablesOf = ({ tree, value }: Deposit): Table[] => [
  ...new Set([tree.table, ...nodesOf('lookup', [value]).map(({ table }) => table)]),
];

const isStoredAlike = (a: Field, b: Field): boolean =>
  a.type === b.type && !a.isHalf === !b.isHalf && !a.within && !b.within;

function afterStage(model: Model, run: Omit<Definition, 'value'>): Version[] {
  const { stage, before } = run;
  const after = [...before];
  for (const { field, value } of stage.updates) {
    const isCopy =
      value.kind === 'read' &&
      value.offset.every((distance) => distance === 0) &&
      isStoredAlike(fieldAt(model, value.field), fieldAt(model, field));
    after[field] = isCopy ? versionOf(before, value.field) : { field, made: { ...run, value } };
  }
  return after;
}

/**
 * How far each version looks into memory, in order of dependence. A version for which `isAtHand`
 * holds can be read anywhere at no distance.
 */
export function reachesOf(
  model: Model,
  outputs: readonly Version[],
  isAtHand: (version: Version) => boolean = () => false,
  reachOf: (cell: NodeOf<'read'>) => Reach = (cell) => reachOfRead(model, cell),
): Map<Version, Reach> {
  const reaches = new Map<Version, Reach>();
  const visit = (version: Version): Reach => {
    const known = reaches.get(version);
    if (known) return known;
    let reach = NO_REACH;
    for (const cell of readsOf(version)) {
      const source = versionOf(version.made!.before, cell.field);
      const further = chained(visit(source), reachOf(cell));
      if (!isAtHand(source)) reach = widest(reach, further);
    }
    reaches.set(version, reach);
    return reach;
  };
  outputs.forEach(visit);
  return reaches;
}

/** For each of a pass's inputs, how far around a result's cell it bears on that. */
export function needsOf(model: Model, pass: Pass): Map<number, Reach> {
  const needs = new Map(resultsOf(pass).map((version) => [version, NO_REACH]));
  for (const version of pass.versions.toReversed()) {
    for (const cell of readsOf(version)) {
      const source = versionOf(version.made!.before, cell.field);
      const further = chained(needs.get(version)!, reachOfRead(model, cell));
      needs.set(source, widest(needs.get(source) ?? NO_REACH, further));
    }
  }
  return new Map([...needs].flatMap(([{ field, made }, need]) => (made ? [] : [[field, need]])));
}

/** A loaded field as a stage of its own, for when its buffer is not free to be handed over. */
function copyOf(model: Model, field: number, before: readonly Version[]): Version {
  const value = read(valueTypeOf(fieldAt(model, field).type), field, ZERO);
  const stage: Stage = { kind: 'stage', updates: [{ field, value }] };
  return { field, made: { value, stage, order: -1, stepOffset: 0, before } };
}

/** The graphs of all that a pass computes. */
export const valuesOf = ({ versions }: Pick<Pass, 'versions'>): Node[] =>
  versions.flatMap(({ made }) => (made ? [made.value] : []));

export function usesStep(model: Model, pass: Pass): boolean {
  return nodesOf('step', [...valuesOf(pass), ...model.fields.flatMap(outsideValuesOf)]).length > 0;
}

/** An update may compute with doubles although no field holds them. */
export function usesDoubles(model: Model, roots: readonly Node[]): boolean {
  return model.real === 'f64' || inOrder(withDeposited(roots)).some((node) => node.type === 'f64');
}

/** A loop on data might never end on the leftovers that tiles hold beyond their own cells. */
export const loopsOnData = ({ updates }: Stage): boolean =>
  inOrder(updates.map(({ value }) => value)).some(
    ({ kind }) => kind === 'loop' || kind === 'gather',
  );

/** The fields whose last values a pass leaves in memory, and those that it reduces. */
interface Destinations {
  readonly stored: readonly number[];
  readonly reduced: readonly number[];
}

/** The versions that a pass stores or reduces. */
export function resultsOf({ outputs, reduced }: Pick<Pass, 'outputs' | 'reduced'>): Version[] {
  return [...outputs.map(({ version }) => version), ...reduced];
}

export function storedBy({ fields }: Model, { unstored = [] }: Sweep): number[] {
  return range(fields.length).filter((field) => !unstored.includes(field));
}

/** One of a sweep's stages, to be launched alone. */
export const stageOf = ({ countsSteps }: Sweep, stage: Stage): Sweep => ({
  stages: [stage],
  countsSteps,
});

export function makePass(
  model: Model,
  sweep: Sweep,
  rounds: number,
  destinations: Destinations = { stored: storedBy(model, sweep), reduced: [] },
): Pass {
  const loaded = model.fields.map((_, field): Version => ({ field }));
  let current = loaded;
  for (const round of range(rounds)) {
    for (const [index, stage] of sweep.stages.entries()) {
      const order = round * sweep.stages.length + index;
      const stepOffset = sweep.countsSteps ? round : 0;
      current = afterStage(model, { stage, order, stepOffset, before: current });
    }
  }

  const outputs: { field: number; version: Version }[] = [];
  const moves: { field: number; from: number }[] = [];
  for (const field of destinations.stored) {
    const version = versionOf(current, field);
    if (version === loaded[field]) continue;
    const from = version.field;
    const isFree =
      !version.made && current[from] !== version && moves.every((move) => move.from !== from);
    if (isFree) moves.push({ field, from });
    else outputs.push({ field, version: version.made ? version : copyOf(model, from, loaded) });
  }

  const reduced = destinations.reduced.map((field) => versionOf(current, field));
  const reaches = reachesOf(model, resultsOf({ outputs, reduced }));
  const versions = [...reaches.keys()];
  return {
    ...sweep,
    rounds,
    destinations,
    inputs: range(loaded.length).filter((field) => reaches.has(versionOf(loaded, field))),
    outputs,
    moves,
    reduced,
    ...dataOf(model, valuesOf({ versions })),
    versions,
    reach: [...reaches.values()].reduce(widest, NO_REACH),
  };
}
