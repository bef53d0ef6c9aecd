/** A model with the way back added: what undoes each thing that a run does, and what that needs kept. */
import { Activity, type Question } from '../../ir/adjoint/activity.js';
import { withDeferral } from '../../ir/adjoint/deferred.js';
import { Extension } from '../../ir/adjoint/extension.js';
import { transposeMonitors, transposeProbe } from '../../ir/adjoint/observers.js';
import { transposeSolve } from '../../ir/adjoint/solve.js';
import {
  paramSumName,
  rootsOf,
  scalarSumName,
  Transposer,
  type Transpose,
} from '../../ir/adjoint/transpose.js';
import { expectedSteps } from '../../ir/clock.js';
import { constant, current } from '../../ir/graph/build.js';
import type { Table } from '../../ir/graph/node.js';
import { cellsIn, nodesOf } from '../../ir/graph/walk.js';
import {
  partsOfStages,
  type Chain,
  type Model,
  type Monitor,
  type Phase,
  type Stage,
  type Update,
} from '../../ir/model.js';
import type { Solve } from '../../ir/solve/system.js';
import { range } from '../../ir/space.js';
import { fusionOf, monitorGroupOf, type MonitorGroup, type PlannedSweep } from '../fusion.js';
import { shareOfCell } from '../solve/operator.js';
import { Assembly } from './assembly.js';
import { stateOf } from './state.js';
import type { MonitorsWork, ProbeWork, Work } from './work.js';

export interface Program {
  readonly forward: Model;
  /** Its first fields, uniforms and sweeps are those of `forward`. Its own run means nothing. */
  readonly model: Model;
  readonly activity: Activity;
  readonly init: Work;
  /** One round of each sweep. */
  readonly rounds: ReadonlyMap<PlannedSweep, Work>;
  /** Each solve, and then the keeping of its solution. */
  readonly solves: ReadonlyMap<Solve, readonly [solving: Work, solved: Work]>;
  readonly probes: readonly ProbeWork[];
  /** The monitors that scalars follow, and those of the objective. */
  readonly steering: MonitorsWork | undefined;
  readonly final: MonitorsWork | undefined;
  /** Gives each of `olds` its field's values. */
  readonly keep: Work;
  readonly olds: readonly { readonly field: number; readonly old: number }[];
  /** The fields of a checkpoint. */
  readonly state: readonly number[];
  /** By the field whose cotangent it holds. */
  readonly cotangents: ReadonlyMap<number, number>;
  /** The sums of the cells' shares in each param's cotangent, and in each scalar's by its index. */
  readonly paramSums: MonitorGroup | undefined;
  readonly scalarSums: { readonly group: MonitorGroup; readonly clear: number } | undefined;
  /** Those that scatters add to. */
  readonly tables: readonly Table[];
  readonly works: readonly Work[];
}

/** @param times How often the phase, or a round of it, is done. */
function timesOfSolves(phase: Phase, times: number): [Solve, number][] {
  if (phase.kind !== 'loop') return phase.kind === 'solve' ? [[phase, times]] : [];
  return phase.body.flatMap((inner) =>
    timesOfSolves(inner, inner.kind === 'loop' ? times * inner.rounds : times),
  );
}

/** The fields that a stage writes, and that nothing else in a step reads or writes. */
function fieldsOnlyOf(forward: Model, stage: Stage): number[] {
  const { solves } = fusionOf(forward);
  const stages = partsOfStages(fusionOf(forward).stages);
  const others = stages.toSpliced(stages.indexOf(stage), 1).flatMap(({ updates }) => updates);
  const roots = [...others, ...forward.probes, ...forward.run.monitors].map(({ value }) => value);
  const shared = new Set([
    ...[...others, ...cellsIn(roots)].map(({ field }) => field),
    ...solves.flatMap(({ solve, access }) => [solve.field, ...access.reads]),
  ]);
  return stage.updates.map(({ field }) => field).filter((field) => !shared.has(field));
}

function chainOf(extension: Extension, { seeds, ties }: MonitorsWork, sums?: MonitorGroup): Chain {
  const { scalars } = extension.forward;
  const sources = scalars.length + seeds.length;
  const slopes = scalars.map(() => range(1 + sources).map(() => extension.variable('slope').index));
  return {
    sums: sums?.monitors ?? [],
    ties: ties?.monitors ?? [],
    seeds,
    slopes: slopes.map(([first]) => first!),
    cotangents: { name: 'cotangents', type: 'u32', values: new Uint32Array(2 * sources) },
  };
}

/** @throws {@link NoDerivativeError} */
export function programOf(forward: Model, question: Question): Program {
  const { real, run } = forward;
  const fusion = fusionOf(forward);
  const steps = expectedSteps(forward);
  const activity = new Activity(forward, question);
  const extension = new Extension(forward);
  const transposer = new Transposer(extension, activity);
  const assembly = new Assembly(extension);
  const active = [...forward.fields.keys()].filter((field) => activity.has('field', field));
  const cotangents = new Map(active.map((field) => [field, extension.cotangentOf(field)]));
  const single = <More>(transpose: Transpose, times: number, more: More): Work & More =>
    assembly.work([assembly.part(transpose, times)], times, more);

  const overdue: Update[] = [];
  const rounds = fusion.sweeps.map((sweep) => {
    const parts = partsOfStages(sweep.stages).map((stage) => {
      const own = fieldsOnlyOf(forward, stage).filter(
        (field) => cotangents.has(field) && !question.observed.fields.includes(field),
      );
      const deferral = withDeferral(extension, transposer.ofStage(stage), own, assembly.changing);
      overdue.push(...deferral.overdue);
      return assembly.stage(stage, deferral.transpose, sweep);
    });
    return [sweep, assembly.work(parts, sweep.rounds, {})] as const;
  });
  const solves = timesOfSolves(run, steps).map(([solve, times]) => {
    const { transpose = [], solution = -1 } = cotangents.has(solve.field)
      ? transposeSolve(extension, transposer, solve, shareOfCell(forward, solve))
      : {};
    assembly.changing.add(solution);
    const { needs, back } = assembly.part(transpose, times);
    const before = { needs: needs.filter((field) => field !== solution), back };
    const after = {
      needs: needs.includes(solution) ? [solve.field] : [],
      into: [solution],
      back: [],
    };
    return [
      solve,
      [assembly.work([before], times, {}), assembly.work([after], times, {})],
    ] as const;
  });
  const inits = active
    .filter((field) => !question.loaded.includes(field))
    .reverse()
    .map((field) =>
      transposer.seed(forward.fields[field]!.init, extension.read(cotangents.get(field)!)),
    );
  const starts = inits.flatMap((seed) => transposer.of([seed]));
  const wanted = [
    ...cellsIn(starts.flatMap(rootsOf)).map(({ field }) => field),
    ...question.unknowns.fields.map((field) => cotangents.get(field)),
  ];
  const updates = overdue.filter(({ field }) => wanted.includes(field));
  const init = single(
    updates.length > 0 ? [[{ kind: 'stage', updates }], ...starts] : starts,
    1,
    {},
  );
  const probes = forward.probes
    .filter(({ name }) => question.observed.probes.includes(name))
    .map((probe) => {
      const { transpose, ...rest } = transposeProbe(extension, transposer, probe);
      return single(transpose, Math.floor(steps / probe.every), { ...rest, probe });
    });

  const monitorsWork = (names: readonly string[], times: number): MonitorsWork | undefined => {
    const monitors = run.monitors.filter(
      ({ name }) => names.includes(name) && activity.has('monitor', name),
    );
    if (monitors.length === 0) return undefined;
    const isWritten = (field: number): boolean => fusion.run.writes.includes(field);
    const { transpose, seeds } = transposeMonitors(extension, transposer, monitors, isWritten);
    for (const { old } of transposer.olds) assembly.changing.add(old);
    const ties = groupOf(seeds.flatMap(({ extreme }) => extreme?.ties ?? []));
    // The last monitors see the grid as the run has left it, so they need no tape.
    const part = assembly.part(transpose, times);
    return assembly.work([times > 1 ? part : { ...part, needs: [] }], times, { seeds, ties });
  };
  const groupOf = (monitors: readonly Monitor[], recurs = false): MonitorGroup | undefined =>
    monitors.length > 0
      ? monitorGroupOf({ ...forward, fields: extension.fields }, monitors, 0, recurs)
      : undefined;
  const followed = forward.scalars.flatMap(({ next, plan }, index) =>
    activity.has('scalar', index) ? nodesOf('monitor', plan ? [next, plan] : [next]) : [],
  );
  const steering = monitorsWork(
    followed.map(({ name }) => name),
    Math.max(2, steps + 1),
  );
  const final = monitorsWork(question.observed.monitors, 1);

  const { olds } = transposer;
  const passed = olds.filter(({ field }) => cotangents.has(field));
  const spent = passed.map(({ old }) => extension.cotangentOf(old));
  const handOvers = passed.map(({ field }, index) =>
    transposer.seed(extension.own(field), extension.read(spent[index]!)),
  );
  const keep = single(transposer.of(handOvers, { spent }), steering ? steps : 1, {});

  const sumsOf = (entries: readonly (readonly [name: string, field: string])[]): Monitor[] =>
    entries.flatMap(([name, key]) => {
      const field = extension.find(key);
      return field === undefined ? [] : { name, reduction: 'sum', value: current(real, field) };
    });
  const paramSums = groupOf(
    sumsOf(question.unknowns.params.map((name) => [name, paramSumName(name)])),
  );
  const group = groupOf(
    sumsOf(forward.scalars.map((_, index) => [`${index}`, scalarSumName(index)])),
    steering !== undefined,
  );
  const zeros = group?.access.reads.map((field) => ({ field, value: constant(real, 0) }));
  const scalarSums = group && {
    group,
    clear: assembly.sweep([{ kind: 'stage', updates: zeros! }], steps),
  };

  const chain = steering && chainOf(extension, steering, group);

  // A probe breaks the fusion, so that the steps which are taped need no kernel of their own.
  const every = Math.min(fusion.interval ?? steps, ...probes.map(({ probe }) => probe.every));
  const body = [
    { ...run, rounds: steps, every: Math.max(1, every) },
    ...assembly.loops,
    ...assembly.solves,
  ];
  const { fields, uniforms } = extension;
  const { works } = assembly;
  return {
    forward,
    model: {
      ...forward,
      fields,
      uniforms,
      clock: undefined,
      reverses: { forward, chain },
      run: { kind: 'loop', rounds: 1, body, monitors: [] },
    },
    activity,
    init,
    rounds: new Map(rounds),
    solves: new Map(solves),
    probes,
    steering,
    final,
    keep,
    olds,
    state: stateOf(
      forward,
      works,
      rounds.map(([, work]) => work),
      olds,
    ),
    cotangents,
    paramSums,
    scalarSums,
    tables: [...assembly.tables.values()],
    works,
  };
}
