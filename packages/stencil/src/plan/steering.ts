/**
 * Lets a device work out the scalars that follow from monitors, so that it need not wait for the host
 * after each step. The host follows later, from the same monitors, and comes to the same bits.
 */
import { clockUniform, expectedSteps, indexOf, LEAST_STEP } from '../ir/clock.js';
import { constant, convert, make, operation, substitute } from '../ir/graph/build.js';
import { isElementary } from '../ir/graph/elementary/functions.js';
import type { Node, Table } from '../ir/graph/node.js';
import { foldGraph } from '../ir/graph/walk.js';
import type { Loop, Model } from '../ir/model.js';
import { fusionOf, type MonitorGroup } from './fusion.js';
import type { Partitioning } from './plan.js';

/** In all the tables whose entries monitors or scalars pick. The device holds them once more, as doubles. */
const MOST_ENTRIES = 2 ** 20;

/** Of elementary functions. A GPU's driver builds a copy for each, and many would outlast the waits that they save. */
const MOST_CALLS = 6;

/** Fewer would not pay for one more build. */
const LEAST_STEPS = 64;

const STEP = make({ kind: 'step' }, 'i32');

export const nextScalarsOf = ({ scalars }: Model): Node[] =>
  scalars.map(({ next }) => convert('f64', next));

/** What the device may have just done: a step, one after which `until` counts, or an attempt at one. */
export const JUNCTURES = ['step', 'look', 'attempt'] as const;

export type Juncture = (typeof JUNCTURES)[number];

/** On a gradient's way back: it has summed the scalars' cotangents, or counted the cells that tie for extremes. */
export const BACK_JUNCTURES = ['sums', 'ties'] as const;

export type BackJuncture = (typeof BACK_JUNCTURES)[number];

const forwardOf = (model: Model): Model => model.reverses?.forward ?? model;

export interface Decision {
  /** The monitors that have just been taken. */
  readonly group: MonitorGroup | undefined;
  /** Whether the device must leave what follows to the host. After a step, it is of the new scalars. */
  readonly halt: Node;
}

const NEVER = constant('bool', 0);

/** The last step takes every monitor, and one that gets nowhere is an error. */
function clockHaltOf({ clock, scalars }: Model): Node {
  if (!clock) return NEVER;
  const [time, dt] = [clockUniform(clock, 'time', 'f64'), clockUniform(clock, 'dt', 'f64')];
  const later = substitute(scalars[indexOf(clock, 'time')]!.next, (node) =>
    node === STEP ? operation('add', STEP, constant('i32', 1)) : undefined,
  );
  const goesOn = operation(
    'and',
    operation('less', later, constant('f64', clock.end)),
    operation('less', operation('multiply', constant('f64', LEAST_STEP), time), dt),
  );
  return operation('not', goesOn);
}

export function decisionsOf(whole: Model): Record<Juncture, Decision> {
  const model = forwardOf(whole);
  const { run, steering, attempts } = fusionOf(model);
  const halt = clockHaltOf(model);
  return {
    step: { group: steering, halt },
    look: { group: run.monitors, halt: operation('or', run.until ?? NEVER, halt) },
    attempt: {
      group: attempts?.monitors,
      halt: attempts ? operation('not', attempts.until!) : NEVER,
    },
  };
}

/** What a device works out after each step. */
export interface SteeringGraphs {
  /** Without those that only `foretold` ones take. */
  readonly nodes: ReadonlySet<Node>;
  /** The host supplies these entries and functions, which follow from the step and params alone. */
  readonly foretold: readonly Node[];
  /** The other calls of elementary functions, by name. */
  readonly calls: readonly string[];
  /** That the other nodes look into. */
  readonly tables: readonly Table[];
}

export function steeringGraphsOf(model: Model): SteeringGraphs {
  const roots = [
    ...nextScalarsOf(model),
    ...Object.values(decisionsOf(model)).map(({ halt }) => halt),
  ];
  const isKnown = foldGraph<boolean>(roots, (node, operands) =>
    node.kind === 'uniform'
      ? node.index >= model.scalars.length
      : node.kind !== 'monitor' && operands.every(Boolean),
  );
  const [nodes, foretold, tables] = [new Set(roots), new Set<Node>(), new Set<Table>()];
  for (const node of nodes) {
    // A float would come rounded, as a graph's result does.
    const isFunction = node.kind === 'call' && node.type === 'f64' && isElementary(node.name);
    if (isKnown(node) && (isFunction || node.kind === 'lookup')) foretold.add(node);
    else {
      if (node.kind === 'lookup') tables.add(node.table);
      for (const operand of node.operands) nodes.add(operand);
    }
  }
  const calls = [...nodes].flatMap((node) =>
    node.kind === 'call' && isElementary(node.name) && !foretold.has(node) ? node.name : [],
  );
  return { nodes, foretold: [...foretold], calls, tables: [...tables] };
}

/** Whether the next step's scalars depend on this one's cells. */
export function followsMonitors(model: Model): boolean {
  const { steering, attempts } = fusionOf(forwardOf(model));
  return !!(steering ?? attempts);
}

/** Longer inner loops must hear of a signal, and a wait is lost among their rounds. */
const MOST_INNER_ROUNDS = 1024;

function hasOwnWait({ body }: Loop, rounds = 1): boolean {
  return body.some((phase) => {
    if (phase.kind !== 'loop') return phase.kind !== 'stage';
    if (phase.retry) return hasOwnWait(phase, rounds);
    const all = rounds * phase.rounds;
    return (
      !!phase.until ||
      phase.monitors.length > 0 ||
      all > MOST_INNER_ROUNDS ||
      hasOwnWait(phase, all)
    );
  });
}

/** Why the host must advance the scalars, if it must. */
export function obstacleToSteering(whole: Model, partitioning: Partitioning): string | undefined {
  const model = forwardOf(whole);
  if (partitioning.kind !== 'in-core' || partitioning.devices > 1)
    return 'the monitors are gathered there';
  if (hasOwnWait(model.run))
    return 'a solve, an inner loop or a hand-written kernel needs it anyway';
  if (expectedSteps(model) < LEAST_STEPS) return 'the run is short';
  const { calls, tables } = steeringGraphsOf(model);
  if (calls.length > MOST_CALLS)
    return `next and until make over ${MOST_CALLS} calls of functions such as ${calls[0]}`;
  if (tables.reduce((sum, { values }) => sum + values.length, 0) <= MOST_ENTRIES) return undefined;
  const names = tables.map(({ name }) => name).join(' and ');
  return `scalars or monitors pick among over ${MOST_ENTRIES} entries of ${names}`;
}

export const canSteer = (model: Model, partitioning: Partitioning): boolean =>
  followsMonitors(model) && !obstacleToSteering(model, partitioning);
