/** The scalars that keep the time, and choose each step. */
import {
  CLOCK_SCALARS,
  clockUniform,
  END_SLACK,
  isSteady,
  type Clock,
  type ClockScalar,
} from '../../clock.js';
import { constant, convert, make, select, substitute } from '../../graph/build.js';
import type { Node } from '../../graph/node.js';
import type { Scalar } from '../../model.js';
import { growthAfter, remembered } from './attempts.js';
import { equals, isAtMost, isBelow, minus, plus, swapped, times } from './terms.js';

/** As a share of `end`. A step that is too short costs little, since the next may be five times as long. */
const FIRST_STEP = 1e-6;

const STEP = make({ kind: 'step' }, 'i32');

/** A steady clock's time follows from the step's number, so steps may be fused, and no sum drifts. */
export function steadyTime(clock: Clock, type: 'f32' | 'f64', step = STEP): Node {
  return plus(
    clockUniform(clock, 'memory', type),
    times(convert(type, step), clockUniform(clock, 'dt', type)),
  );
}

/**
 * The author's scalars, whose `next` sees the time after the step, and then the clock's.
 *
 * @param error Of the step just done, if it is under control.
 */
export function withClock(own: readonly Scalar[], clock: Clock, error: Node | undefined): Scalar[] {
  const [time, dt, memory] = CLOCK_SCALARS.map((name) => clockUniform(clock, name, 'f64')) as [
    Node,
    Node,
    Node,
  ];
  const [end, slack] = [constant('f64', clock.end), END_SLACK * clock.end];
  const steady = isSteady(clock);

  const reached = steady ? steadyTime(clock, 'f64', plus(STEP, 1)) : plus(time, dt);
  const later = select(isBelow(reached, clock.end - slack), reached, end);
  const scalars = own.map(({ next, guard, ...scalar }) => ({
    ...scalar,
    next: swapped(next, time, later),
    guard: guard && swapped(guard, time, later),
  }));
  const afterStep = (root: Node): Node =>
    substitute(root, (node) => {
      if (node === STEP) return plus(STEP, 1);
      if (node === time) return later;
      return node.kind === 'uniform' ? scalars[node.index]?.next : undefined;
    });

  const stepFor = (wanted: Node, at: (root: Node) => Node): Node => {
    const bound = clock.step ? at(clock.step) : wanted;
    const step = select(isAtMost(wanted, bound), wanted, bound);
    const left = minus(end, at(time));
    return select(isAtMost(left, 0), dt, select(isBelow(left, minus(step, slack)), left, step));
  };
  const any = constant('f64', Infinity);
  const guess = select(isBelow(constant('f64', 0), dt), dt, times(end, FIRST_STEP));
  const plan = stepFor(error ? guess : any, (root) => root);
  // A step of 0 tells the driver that no attempt was good enough.
  const next = error
    ? select(
        isAtMost(error, 1),
        stepFor(times(dt, growthAfter(error, memory)), afterStep),
        constant('f64', 0),
      )
    : stepFor(any, afterStep);
  const start = select(equals(plan, dt), memory, minus(time, times(convert('f64', STEP), plan)));

  const parts: Record<ClockScalar, Pick<Scalar, 'next' | 'plan' | 'guard'>> = {
    time: { next: later },
    dt: { next, plan, guard: clock.stepGuard && afterStep(clock.stepGuard) },
    memory: steady
      ? { next: afterStep(start), plan: start }
      : { next: error ? remembered(error) : memory },
  };
  return [
    ...scalars,
    ...CLOCK_SCALARS.map((name) => {
      const isHidden = name === 'memory' || clock.taken.includes(name);
      return {
        name: isHidden ? `(${name})` : name,
        isHidden,
        isSteady: steady,
        hasInit: true,
        ...parts[name],
      };
    }),
  ];
}
