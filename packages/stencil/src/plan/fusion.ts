/**
 * The one analysis of fusion and storage: which stages may share a launch, where the host must look,
 * and which buffers a cell takes. The driver, the cost models and the memory estimates all read it.
 */
import { expectedSteps } from '../ir/clock.js';
import type { Node, Table } from '../ir/graph/node.js';
import { cellsIn, nodesOf } from '../ir/graph/walk.js';
import {
  bytesOf,
  cellTypeOf,
  partsOfStages,
  type HandWritten,
  type Loop,
  type Model,
  type Monitor,
  type Phase,
  type Probe,
  type Stage,
} from '../ir/model.js';
import { bytesOfFields, fieldAt, reachOf, reachOfProbe } from '../ir/reach.js';
import { unitsOf } from '../ir/rewrite.js';
import { withGuards } from '../ir/rules.js';
import { graphsOf, solvesIn, type Solve } from '../ir/solve/system.js';
import { chained, NO_REACH, perAxis, range, type Reach } from '../ir/space.js';
import { withSourcesRiding } from './fuse-sources.js';
import { dataOf, type Sweep } from './pass.js';
import { operatorOf, solverBytesOf } from './solve/operator.js';

/** What some work does to the fields, whatever its schedule. */
export interface Access {
  readonly reach: Reach;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

export interface PlannedSweep extends Sweep {
  readonly kind: 'sweep';
  /** Its place among the model's sweeps, and that of its schedule in a plan. */
  readonly index: number;
  /** In place of the stages. */
  readonly handWritten?: HandWritten;
  /** Of one round. */
  readonly access: Access;
  /** The most rounds in the whole run, and the most with nothing between them but probes. */
  readonly rounds: number;
  readonly unbroken: number;
  /** The same where another round follows at once, if that spares any store. */
  readonly lean?: PlannedSweep;
}

/** The host waits for a solve, so nothing is fused across one. */
export interface PlannedSolve {
  readonly kind: 'solve';
  readonly solve: Solve;
  /** Of the kernels that form its matrix and its right side. */
  readonly access: Access;
}

/** Monitors that one launch takes. */
export interface MonitorGroup {
  readonly monitors: readonly Monitor[];
  readonly access: Access;
  /** How many loops enclose the one that it looks at: 0 for the run itself. */
  readonly depth: number;
  /** The fields that it reads as they were before the round. */
  readonly kept: readonly number[];
  /** Whether it is taken often enough to be worth a larger build. */
  readonly recurs: boolean;
}

/** The most rounds before the host must hear from the whole grid, and the monitors that it waits for. */
export interface Synchronisation {
  /** Below 1 where an inner loop waits. */
  readonly rounds: number;
  readonly monitors: readonly string[];
}

export interface PlannedLoop extends Pick<
  Loop,
  'kind' | 'rounds' | 'every' | 'until' | 'untilGuard' | 'retry'
> {
  readonly body: readonly (PlannedSweep | PlannedSolve | PlannedLoop)[];
  /** The body, where it is one sweep, whose rounds may then be fused. */
  readonly fusible: PlannedSweep | undefined;
  readonly monitors: MonitorGroup | undefined;
  readonly writes: readonly number[];
  readonly synchronisation: Synchronisation;
}

export interface Storage {
  /** A field for each of the most buffers that a partition ever holds on its device. */
  readonly held: readonly number[];
  /** The most that any one kernel takes, tables and results included. */
  readonly bufferArguments: number;
  /** Those of them that hold no field. */
  readonly otherArguments: number;
  readonly tables: readonly Table[];
  /** Bytes for each cell: on a device, with spare buffers. */
  readonly working: number;
  /** Out of core: between two passes over the grid, and the part of that which a pass changes. */
  readonly stored: number;
  readonly changed: number;
  /** In the field of the largest type. */
  readonly widest: number;
}

export interface Fusion {
  readonly run: PlannedLoop;
  readonly sweeps: readonly PlannedSweep[];
  readonly stages: readonly Stage[];
  readonly solves: readonly PlannedSolve[];
  /** The run, and all loops inside it. */
  readonly loops: readonly PlannedLoop[];
  /** The monitors that scalars need after each step. */
  readonly steering: MonitorGroup | undefined;
  /** The loop of a step that is under error control. */
  readonly attempts: PlannedLoop | undefined;
  /** The most steps with nothing between them but probes. Kernels take scalars as arguments. */
  readonly interval: number | undefined;
  readonly storage: Storage;
}

const valuesOf = (items: readonly { readonly value: Node }[]): Node[] =>
  items.map(({ value }) => value);
const distinct = (fields: readonly number[]): number[] =>
  [...new Set(fields)].sort((a, b) => a - b);
const fieldsOf = (items: readonly { readonly field: number }[]): number[] =>
  distinct(items.map(({ field }) => field));
const monitorsIn = (roots: readonly Node[]): string[] =>
  nodesOf('monitor', roots).map(({ name }) => name);

export function accessOf(model: Model, roots: readonly Node[]): Access {
  const reads = fieldsOf(cellsIn(roots));
  return { reach: reachOf(model, roots), reads, writes: [] };
}

export function accessOfProbe(model: Model, probe: Probe): Access {
  return { ...accessOf(model, [probe.value]), reach: reachOfProbe(model, probe) };
}

function accessOfStages(model: Model, stages: readonly Stage[]): Access {
  const each = stages.map(({ updates }) => accessOf(model, valuesOf(updates)));
  return {
    reach: each.map(({ reach }) => reach).reduce(chained, NO_REACH),
    reads: distinct(each.flatMap(({ reads }) => reads)),
    writes: fieldsOf(stages.flatMap(({ updates }) => updates)),
  };
}

function accessOfKernel({ halo }: HandWritten): Access {
  return {
    reach: { low: perAxis(() => halo), high: perAxis(() => halo) },
    reads: [0],
    writes: [0],
  };
}

/** The fields that stages overwrite before they read them. */
function overwrittenBy(stages: readonly Stage[]): number[] {
  const [read, dead] = [new Set<number>(), new Set<number>()];
  for (const { updates } of stages) {
    for (const { field } of cellsIn(valuesOf(updates))) read.add(field);
    for (const { field } of updates) if (!read.has(field)) dead.add(field);
  }
  return [...dead];
}

function stagesInRows(model: Model, loop: Loop): Stage[][] {
  return gathered(model, loop).flatMap((part) =>
    Array.isArray(part) ? [part] : part.kind === 'loop' ? stagesInRows(model, part) : [],
  );
}

/** Whether nothing ever sees a field but sweeps that have overwritten it first. */
function isPrivate(model: Model, field: number): boolean {
  if (!fieldAt(model, field).isHidden) return false;
  const stages = stagesInRows(model, model.run)
    .filter((row) => overwrittenBy(row).includes(field))
    .flatMap(partsOfStages);
  const isRead = (roots: readonly Node[]): boolean =>
    cellsIn(roots).some((cell) => cell.field === field);
  const readers = (units: readonly (readonly Node[])[]): number => units.filter(isRead).length;
  return (
    readers(unitsOf(model).map(({ roots }) => roots)) ===
    readers(stages.map(({ updates }) => valuesOf(updates)))
  );
}

export function monitorGroupOf(
  model: Model,
  stated: readonly Monitor[],
  depth = 0,
  recurs = false,
): MonitorGroup {
  const monitors = withGuards(stated);
  const values = valuesOf(monitors);
  return {
    monitors,
    access: accessOf(model, values),
    depth,
    recurs,
    kept: fieldsOf(nodesOf('read', values)),
  };
}

/** A body with the stages in a row gathered. One of sources that cannot ride stays alone. */
function gathered(model: Model, { body }: Loop): (Stage[] | Exclude<Phase, Stage>)[] {
  const parts: (Stage[] | Exclude<Phase, Stage>)[] = [];
  for (const phase of body) {
    const last = parts.at(-1);
    if (phase.kind !== 'stage') parts.push(phase);
    else if (!Array.isArray(last) || last[0]!.points) parts.push([phase]);
    else if (!phase.points) last.push(phase);
    else {
      const both = withSourcesRiding(model, last.at(-1)!, phase);
      if (both) last.splice(-1, 1, both);
      else parts.push([phase]);
    }
  }
  return parts;
}

function synchronisationOf(
  loop: Loop,
  body: PlannedLoop['body'],
  eachRound: readonly string[],
): Synchronisation {
  for (const inner of body.filter((part) => part.kind === 'loop')) {
    const { rounds, monitors } = inner.synchronisation;
    if (monitors.length > 0) return { rounds: rounds / inner.rounds, monitors };
  }
  if (eachRound.length > 0) return { rounds: 1, monitors: eachRound };
  const monitors = monitorsIn(loop.until ? [loop.until] : []);
  const { every = 1, rounds } = loop;
  return monitors.length > 0 && every < rounds
    ? { rounds: every, monitors }
    : { rounds: Math.max(1, rounds), monitors: [] };
}

/** After a round of one stage, a field's old values simply lie in its spare buffer. */
function keptBesidesSpares({ slide }: Model, { fusible, monitors, writes }: PlannedLoop): number[] {
  if (!monitors || (!slide && fusible && fusible.stages.length <= 1)) return [];
  return monitors.kept.filter((field) => writes.includes(field));
}

function storageOf(
  model: Model,
  sweeps: readonly PlannedSweep[],
  loops: readonly PlannedLoop[],
): Storage {
  const all = range(model.fields.length);
  const { writes } = loops[0]!;
  const spares = model.slide ? writes.filter((field) => fieldAt(model, field).packing) : writes;
  const held = [...all, ...spares, ...loops.flatMap((loop) => keptBesidesSpares(model, loop))];
  const solves = solvesIn(model.run);
  const solvers = solves.map((solve) => solverBytesOf(model, solve));
  const roots = [
    ...model.fields.map(({ init }) => init),
    ...valuesOf(model.probes),
    ...solves.flatMap(graphsOf),
    ...sweeps.flatMap(({ stages }) => stages.flatMap(({ updates }) => valuesOf(updates))),
    ...loops.flatMap(({ monitors }) => valuesOf(monitors?.monitors ?? [])),
  ];
  // What a monitor compares with must wait out of core if an inner loop breaks its round.
  const waiting = loops.filter(
    ({ monitors, synchronisation }) => monitors && synchronisation.rounds < 1,
  );
  const changed = bytesOfFields(model, writes);
  const { tables } = dataOf(model, roots);
  // Points take two buffers, and so do findings and uniforms together.
  const otherArguments = tables.length + 4;
  return {
    held,
    bufferArguments: all.length + writes.length + otherArguments,
    otherArguments,
    tables,
    working: solvers.reduce((sum, { working }) => sum + working, bytesOfFields(model, held)),
    stored: bytesOfFields(model, all) + waiting.length * changed,
    changed: (1 + waiting.length) * changed,
    widest: Math.max(
      ...solvers.map(({ widest }) => widest),
      ...model.fields.map((field) => bytesOf(cellTypeOf(field))),
    ),
  };
}

function analyseFusion(model: Model): Fusion {
  const sweeps: PlannedSweep[] = [];
  const steered = monitorsIn(model.scalars.map(({ next }) => next));
  const goesByStep =
    model.scalars.some(({ isSteady }) => !isSteady) ||
    model.run.body.some(({ kind }) => kind === 'loop');
  const interval = goesByStep ? 1 : model.run.every;

  const plan = (loop: Loop, depth: number, total: number): PlannedLoop => {
    const isRun = depth === 0;
    const parts = gathered(model, loop);
    const longest = Math.min(loop.rounds, total, (isRun ? interval : loop.every) ?? Infinity);
    const unbroken = parts.length > 1 ? 1 : Math.max(1, longest);
    const body = parts.map((part): PlannedLoop['body'][number] => {
      if ('body' in part) return plan(part, depth + 1, total * part.rounds);
      if ('couplings' in part) {
        const access = { ...accessOf(model, graphsOf(part)), writes: [part.field] };
        return { kind: 'solve', solve: part, access };
      }
      const work = Array.isArray(part)
        ? { stages: part, access: accessOfStages(model, part) }
        : { stages: [], handWritten: part, access: accessOfKernel(part) };
      const place = { index: sweeps.length, countsSteps: isRun, rounds: total, unbroken };
      const dead = overwrittenBy(work.stages);
      const unstored = dead.filter((field) => isPrivate(model, field));
      const sweep = { kind: 'sweep', ...place, ...work, unstored } as const;
      const isLean = parts.length === 1 && dead.length > unstored.length;
      sweeps.push(isLean ? { ...sweep, lean: { ...sweep, unstored: dead } } : sweep);
      return sweeps.at(-1)!;
    });
    const { rounds, every, until, untilGuard, retry, monitors } = loop;
    const recurs = !isRun || (every ?? Infinity) < rounds || steered.length > 0;
    return {
      kind: 'loop',
      rounds,
      every,
      until,
      untilGuard,
      retry,
      body,
      fusible: body.length === 1 && body[0]!.kind === 'sweep' ? body[0] : undefined,
      monitors: monitors.length > 0 ? monitorGroupOf(model, monitors, depth, recurs) : undefined,
      writes: distinct(body.flatMap((part) => (part.kind === 'loop' ? part : part.access).writes)),
      synchronisation: synchronisationOf(loop, body, isRun ? steered : []),
    };
  };
  const withInner = (loop: PlannedLoop): PlannedLoop[] => [
    loop,
    ...loop.body.flatMap((part) => (part.kind === 'loop' ? withInner(part) : [])),
  ];

  const run = plan(model.run, 0, expectedSteps(model));
  const loops = withInner(run);
  const some = model.run.monitors.filter(({ name }) => steered.includes(name));
  const apart = some.length > 0 ? monitorGroupOf(model, some, 0, true) : undefined;
  const steering = some.length === model.run.monitors.length ? run.monitors : apart;
  const stages = sweeps.flatMap((sweep) => sweep.stages);
  return {
    run,
    sweeps,
    stages,
    solves: loops.flatMap(({ body }) => body.filter((part) => part.kind === 'solve')),
    loops,
    steering,
    attempts: loops.find(({ retry }) => retry),
    interval,
    storage: storageOf(model, sweeps, loops),
  };
}

// Kernels are cached by the identity of a sweep or a group, so a model must always give the same ones.
const known = new WeakMap<Model, Fusion>();

export function fusionOf(model: Model): Fusion {
  const fusion = known.get(model) ?? analyseFusion(model);
  known.set(model, fusion);
  return fusion;
}

export function handWrittenOf(model: Model): HandWritten | undefined {
  return fusionOf(model).sweeps[0]?.handWritten;
}

/** Of one round of every sweep. */
export function reachOfRound(model: Model): Reach {
  const { sweeps, solves } = fusionOf(model);
  const solvers = solves
    .map(({ solve }) => operatorOf(model, solve).reach)
    .map((far) => ({ low: far, high: far }));
  return [...sweeps.map(({ access }) => access.reach), ...solvers].reduce(chained, NO_REACH);
}
