import { substitute } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { makePass, type Pass } from '../../plan/pass.js';
import type { Model } from '../../ir/model.js';

/** One pass that gives every field but the loaded ones its starting values. */
export function initPass(model: Model, loaded: readonly number[]): Pass {
  const values = new Map<number, Node>();
  const earlier = (node: Node): Node | undefined =>
    node.kind === 'read' ? values.get(node.field) : undefined;
  for (const [field, { init }] of model.fields.entries()) {
    if (!loaded.includes(field)) values.set(field, substitute(init, earlier));
  }
  const updates = [...values].map(([field, value]) => ({ field, value }));
  return makePass(model, { stages: [{ kind: 'stage', updates }], countsSteps: false }, 1);
}
