/** What the host computes between steps: scalars and `until`. */
import { evaluate } from '../../ir/graph/evaluate.js';
import type { Node } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import type { Model, Scalar } from '../../ir/model.js';
import type { Moment } from '../../plan/orders.js';
import { refuseBreaches } from './guards.js';

export interface HostValues extends Moment {
  readonly monitors: ReadonlyMap<string, number>;
}

export function evaluateOnHost(root: Node, { step, scalars, monitors }: HostValues): number {
  const value = evaluate(root, (leaf) => {
    if (leaf.kind === 'monitor') return monitors.get(leaf.name) ?? 0;
    if (leaf.kind === 'scalar') return scalars[leaf.index];
    return leaf.kind === 'step' ? step : undefined;
  });
  if (value === undefined) throw new TypeError('The host was given a graph that needs a device.');
  return Number(value);
}

/** @throws {@link StencilError} if the code that a guard belongs to breaks a rule. */
export function checkOnHost(model: Model, guard: Node | undefined, values: HostValues): void {
  if (guard) refuseBreaches(model, [evaluateOnHost(guard, values)]);
}

function nextOf(model: Model, { next, guard }: Scalar, values: HostValues): number {
  checkOnHost(model, guard, values);
  return evaluateOnHost(next, values);
}

export function statedScalars({ scalars }: Model): number[] {
  return scalars.map(({ initial }) => initial ?? 0);
}

/** Those with no initial value are computed in order, from the monitors of the starting grid. */
export function firstScalars(model: Model, monitors: HostValues['monitors']): number[] {
  const scalars = statedScalars(model);
  for (const [index, scalar] of model.scalars.entries()) {
    scalars[index] = scalar.initial ?? nextOf(model, scalar, { step: 0, scalars, monitors });
  }
  return scalars;
}

/** All change at once, as fields do in a stage. */
export function nextScalars(model: Model, values: HostValues): number[] {
  return model.scalars.map((scalar) => nextOf(model, scalar, values));
}
