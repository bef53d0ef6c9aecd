/**
 * Keeps a driver from working out a function of a face's constant while it builds. Its answer can differ
 * from the device's in the last bit, and only some schedules would show it the constant.
 */
import { constant, operation, param, rebuild } from '../graph/build.js';
import { isElementary } from '../graph/elementary/functions.js';
import { formsOf } from '../graph/forms.js';
import { isOperation, type Node } from '../graph/node.js';
import { foldGraph, nodesOf } from '../graph/walk.js';
import type { Field } from '../model.js';
import { AXES } from '../space.js';

/** No author's param can have this name. */
const VEIL = 'unknown one';

const isApproximate = (name: string): boolean =>
  isElementary(name) || /^(native_|half_|rsqrt|erf|[lt]gamma)/.test(name);

export function veilConstants(fields: readonly Field[], roots: readonly Node[]): Node[] {
  const mayBeKnown = foldGraph<boolean>(roots, (node, operands) => {
    if (node.kind === 'read') {
      const { boundary } = fields[node.field]!;
      return AXES.some(
        (axis) => node.offset[axis] !== 0 && boundary[axis].some(({ rule }) => rule === 'value'),
      );
    }
    if (isOperation(node, 'select')) return operands[1]! || operands[2]!;
    if (node.kind !== 'operation' && node.kind !== 'call') return node.kind === 'constant';
    return operands.every(Boolean);
  });
  const atRisk = nodesOf('call', roots).filter(
    (node) => isApproximate(node.name) && mayBeKnown(node) && nodesOf('read', [node]).length > 0,
  );
  if (atRisk.length === 0) return [...roots];
  // Alike at every cell that it is taken at, so that cells can share it.
  const formOf = formsOf(roots);
  const forms = new Set(atRisk.map((node) => formOf(node).number));
  const veiled = foldGraph<Node>(roots, (node, operands) => {
    if (!forms.has(formOf(node).number)) return rebuild(node, operands);
    const one = param(VEIL, constant(operands[0]!.type, 1));
    return rebuild(node, operands.with(0, operation('multiply', one, operands[0]!)));
  });
  return roots.map(veiled);
}
