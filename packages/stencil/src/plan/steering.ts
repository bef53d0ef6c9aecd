/**
 * Lets a device work out the scalars that follow from monitors, so that it need not wait for the host
 * after each step. The host follows later, from the same monitors, and comes to the same bits.
 */
import { clockUniform, expectedSteps, indexOf, LEAST_STEP } from '../ir/clock.js';
import { constant, convert, make, operation, substitute } from '../ir/graph/build.js';
import { isOperation, type Node } from '../ir/graph/node.js';
import { foldGraph } from '../ir/graph/walk.js';
import type { Loop, Model } from '../ir/model.js';
import { fusionOf, type MonitorGroup } from './fusion.js';
import type { Partitioning } from './plan.js';

/** Those that are defined to the last bit. */
const EXACT_CALLS = 'sqrt fabs fmin fmax min max clamp copysign trunc floor ceil round'.split(' ');

/** Fewer would not pay for one more build. */
const LEAST_STEPS = 64;

const STEP = make({ kind: 'step' }, 'i32');

function isExact(node: Node): boolean {
  if (!['bool', 'i32', 'u32', 'i64', 'f64'].includes(node.type)) return false;
  if (node.kind === 'call') return EXACT_CALLS.includes(node.name);
  if (node.kind !== 'operation')
    return ['constant', 'uniform', 'monitor', 'step'].includes(node.kind);
  const isTruncation = isOperation(node, 'convert') && node.operands[0]!.type === 'f64';
  return isTruncation ? node.type === 'bool' || node.type === 'i32' : node.operator !== 'bitcast';
}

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
  /** The host supplies these, which follow from the step and params alone: a table's entry, or a sine. */
  readonly foretold: readonly Node[];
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
  const isWhollyExact = foldGraph<boolean>(
    roots,
    (node, operands) => isExact(node) && operands.every(Boolean),
  );
  const [nodes, foretold] = [new Set(roots), new Set<Node>()];
  for (const node of nodes) {
    const fitsDouble = ['bool', 'i32', 'u32', 'f64'].includes(node.type);
    if (fitsDouble && isKnown(node) && !isWhollyExact(node)) foretold.add(node);
    else for (const operand of node.operands) nodes.add(operand);
  }
  return { nodes, foretold: [...foretold] };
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
  const { nodes, foretold } = steeringGraphsOf(model);
  const inexact = [...nodes].find((node) => !isExact(node) && !foretold.includes(node));
  if (inexact?.kind === 'lookup')
    return `a scalar or a monitor picks an entry of ${inexact.table.name}`;
  const name = inexact?.kind === 'call' ? inexact.name : 'an operation';
  return (
    inexact && `next or until takes ${name} of what changes, which a device would round otherwise`
  );
}

export const canSteer = (model: Model, partitioning: Partitioning): boolean =>
  followsMonitors(model) && !obstacleToSteering(model, partitioning);
