/**
 * Keeps a driver from working out a function of a face's constant while it builds. Its answer can differ
 * from the device's in the last bit, and only some schedules would show it the constant.
 */
import { constant, operation, param, rebuild } from '../graph/build.js';
import { isElementary } from '../graph/elementary/functions.js';
import { formsOf } from '../graph/forms.js';
import { isOperation, type Node } from '../graph/node.js';
import { foldGraph, nodesOf } from '../graph/walk.js';
import { stageUpdatesIn, type Model } from '../model.js';
import { rewrite } from '../rewrite.js';
import { AXES, type Axis } from '../space.js';

/** No author's param can have this name. */
const VEIL = 'unknown one';

const isApproximate = (name: string): boolean =>
  isElementary(name) || /^(native_|half_|rsqrt|erf|[lt]gamma)/.test(name);

/** @param carriers The fields that an earlier stage of a launch may have set to a constant. */
function knownIn(
  { fields }: Model,
  carriers: ReadonlySet<number>,
  roots: readonly Node[],
): (node: Node) => boolean {
  return foldGraph<boolean>(roots, (node, operands) => {
    if (node.kind === 'read') {
      const { boundary } = fields[node.field]!;
      const meetsValue = (axis: Axis): boolean =>
        node.offset[axis] !== 0 && boundary[axis].some(({ rule }) => rule === 'value');
      return carriers.has(node.field) || AXES.some(meetsValue);
    }
    if (isOperation(node, 'select')) return operands[1]! || operands[2]!;
    if (node.kind !== 'operation' && node.kind !== 'call') return node.kind === 'constant';
    return operands.every(Boolean);
  });
}

function carriersOf(model: Model): Set<number> {
  const [updates, carriers] = [stageUpdatesIn(model.run), new Set<number>()];
  const values = updates.map(({ value }) => value);
  for (let count = -1; count < carriers.size;) {
    count = carriers.size;
    const mayBeKnown = knownIn(model, carriers, values);
    for (const { field, value } of updates) if (mayBeKnown(value)) carriers.add(field);
  }
  return carriers;
}

const callsIn = (roots: readonly Node[]): Node[] =>
  nodesOf('call', roots).filter(({ name }) => isApproximate(name));

function veiled(roots: readonly Node[], atRisk: readonly Node[]): Node[] {
  // Alike at every cell that it is taken at, so that cells can share it.
  const formOf = formsOf(roots);
  const forms = new Set(atRisk.map((node) => formOf(node).number));
  const changed = foldGraph<Node>(roots, (node, operands) => {
    if (!forms.has(formOf(node).number)) return rebuild(node, operands);
    const one = param(VEIL, constant(operands[0]!.type, 1));
    return rebuild(node, operands.with(0, operation('multiply', one, operands[0]!)));
  });
  return roots.map(changed);
}

export function veilConstants(model: Model): Model {
  let carriers: Set<number> | undefined;
  return rewrite(model, ({ roots, isOnHost }) => {
    const calls = isOnHost ? [] : callsIn(roots);
    if (calls.length === 0) return roots;
    const mayBeKnown = knownIn(model, (carriers ??= carriersOf(model)), calls);
    const atRisk = calls.filter((call) => mayBeKnown(call) && nodesOf('read', [call]).length > 0);
    return atRisk.length > 0 ? veiled(roots, atRisk) : roots;
  });
}
