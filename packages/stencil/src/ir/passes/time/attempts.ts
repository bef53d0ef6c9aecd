/** A step under error control: an inner loop of attempts, each from the fields as the step found them. */
import { clockUniform, LEAST_STEP, type Clock } from '../../clock.js';
import {
  bitcast,
  call,
  constant,
  convert,
  current,
  make,
  operation,
  select,
} from '../../graph/build.js';
import type { Node } from '../../graph/node.js';
import { cellsIn } from '../../graph/walk.js';
import { valueTypeOf, type Field, type Model, type Monitor, type Phase } from '../../model.js';
import { graphsOf } from '../../solve/system.js';
import { groupBy } from '../../space.js';
import type { Estimate } from './substages.js';
import { addTwin, equals, isAtMost, isBelow, over, ownCell, plus, times } from './terms.js';

const LIMITS = {
  f32: { bits: 'i32', huge: 3e38, negligible: 1e-36 },
  f64: { bits: 'i64', huge: 1e308, negligible: 1e-300 },
} as const;

/** For planning. The driver makes as many as it takes. */
const USUAL_ATTEMPTS = 2;

/** A field that sets out from 0 may grow like a high power of the time, which no step gets right. */
const SETTING_OUT = { ofTime: 1e-6, ofEnd: 1e-18 };

const larger = (a: Node, b: Node): Node => call('fmax', a.type, [a, b]);
const both = (a: Node, b: Node): Node => operation('and', a, b);
const double = (value: number): Node => constant('f64', value);
const power = (base: Node, exponent: number): Node => call('pow', 'f64', [base, double(exponent)]);
const magnitude = (value: Node): Node => call('fabs', value.type, [value]);

/** Told from the bits, since a driver may assume that no float is NaN. */
function isFinite(value: Node): Node {
  const { bits, huge } = LIMITS[value.type as 'f32' | 'f64'];
  const size = bitcast(bits, magnitude(value));
  return both(
    isAtMost(constant(bits, 0), size),
    isBelow(size, bitcast(bits, constant(value.type, huge))),
  );
}

/** The fields that some phases change, and whose earlier values they depend on. */
function stateOf(phases: readonly Phase[]): number[] {
  const [written, replaced, needed] = [new Set<number>(), new Set<number>(), new Set<number>()];
  const need = (items: readonly { readonly value: Node }[]): void => {
    for (const { field } of cellsIn(items.map(({ value }) => value))) {
      if (!replaced.has(field)) needed.add(field);
    }
  };
  const visit = (phase: Phase, isSure: boolean): void => {
    if (phase.kind === 'loop') {
      need(phase.monitors);
      for (const inner of phase.body) visit(inner, false);
    } else if (phase.kind === 'solve') {
      // It starts from its field's values.
      if (!replaced.has(phase.field)) needed.add(phase.field);
      need(graphsOf(phase).map((value) => ({ value })));
      written.add(phase.field);
    } else if (phase.kind === 'stage') {
      need(phase.updates);
      for (const { field } of phase.updates) written.add(field);
      if (isSure && !phase.points) for (const { field } of phase.updates) replaced.add(field);
    }
  };
  for (const phase of phases) visit(phase, true);
  return [...written].filter((field) => needed.has(field));
}

export interface Attempts {
  readonly body: Phase[];
  /** For the host: the last attempt's error, where 1 is the most that is allowed. */
  readonly error: Node;
}

/** @param fields Gains a backup of each that a rejected attempt would spoil. */
export function inAttempts(
  { real }: Model,
  clock: Clock,
  fields: Field[],
  phases: readonly Phase[],
  estimates: readonly Estimate[],
): Attempts {
  const kept = new Set([...stateOf(phases), ...estimates.map(({ field }) => field)]);
  const backups = new Map([...kept].map((field) => [field, addTwin(fields, field, 'backup')]));
  const restore = [...backups].map(([field, backup]) => ({
    field,
    value: ownCell(fields, backup),
  }));
  // Fields and backups change places, which copies nothing.
  const save = [...backups].map(([field, backup]) => ({
    field: backup,
    value: ownCell(fields, field),
  }));

  const [time, dt] = [clockUniform(clock, 'time', 'f64'), clockUniform(clock, 'dt', 'f64')];
  const monitors: Monitor[] = [];
  const largest = (values: readonly Node[]): Node => {
    const name = `(attempt ${monitors.length})`;
    monitors.push({ name, reduction: 'max', value: values.reduce(larger) });
    return make({ kind: 'monitor', name }, 'f64');
  };
  const cell = (field: number): Node =>
    convert(real, current(valueTypeOf(fields[field]!.type), field));
  const sizeOf = (value: Node, otherwise = 0): Node =>
    select(isFinite(value), magnitude(value), constant(real, otherwise));
  const errors = [...groupBy(estimates, ({ field }) => fields[field]!.name).values()].map(
    (parts) => {
      const earlier = ({ field }: Estimate): Node => cell(backups.get(field)!);
      const { huge } = LIMITS[real];
      // Cells that were missing have no error.
      const error = largest(
        parts.map((part) =>
          select(isFinite(earlier(part)), sizeOf(cell(part.error), huge), constant(real, 0)),
        ),
      );
      const before = largest(parts.map((part) => sizeOf(earlier(part))));
      const after = largest(parts.map(({ field }) => sizeOf(cell(field))));
      const { negligible } = LIMITS[fields[parts[0]!.field]!.type === 'f64' ? 'f64' : 'f32'];
      const allowed = plus(times(clock.tolerance, larger(before, after)), negligible);
      const brief = larger(times(time, SETTING_OUT.ofTime), double(SETTING_OUT.ofEnd * clock.end));
      const setsOut = [equals(before, 0), isAtMost(dt, brief), isBelow(error, huge / 2)].reduce(
        both,
      );
      return select(setsOut, double(0), over(error, allowed));
    },
  );
  const error = errors.reduce(larger);

  const attempts: Phase = {
    kind: 'loop',
    rounds: USUAL_ATTEMPTS,
    body: [{ kind: 'stage', updates: restore }, ...phases],
    monitors,
    every: 1,
    until: operation('or', isAtMost(error, 1), isAtMost(dt, times(time, LEAST_STEP))),
    retry: times(dt, larger(double(0.1), times(power(error, -1 / 5), SAFETY))),
  };
  return { body: [{ kind: 'stage', updates: [...restore, ...save] }, attempts], error };
}

const SAFETY = 0.9;

/** The least error that the controller remembers. */
export const remembered = (error: Node): Node => larger(error, double(1e-4));

/**
 * By how much the next step may be longer. The error before the last damps the swings of a step that
 * stability limits (Hairer and Wanner, Solving Ordinary Differential Equations II, section IV.2).
 * The powers are -11/64 and 3/64, by square roots, which a device rounds as the host does.
 */
export function growthAfter(error: Node, earlier: Node): Node {
  const root = (value: Node): Node => call('sqrt', 'f64', [value]);
  const eighthRoot = (value: Node): Node => root(root(root(value)));
  const fall = over(remembered(earlier), error);
  const wanted = times(eighthRoot(over(eighthRoot(times(times(fall, fall), fall)), error)), SAFETY);
  return call('clamp', 'f64', [wanted, double(0.2), double(5)]);
}
