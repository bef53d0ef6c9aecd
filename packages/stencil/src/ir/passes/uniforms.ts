/** Takes all that follows from params out of the graphs, so that new values need no new code. */
import { convert, make, replaceFixed, sizePlus, uniform } from '../graph/build.js';
import { evaluate } from '../graph/evaluate.js';
import { isOperation, type Node } from '../graph/node.js';
import type { Model } from '../model.js';
import { rewrite } from '../rewrite.js';
import { AXIS_NAMES, type Axis } from '../space.js';

/** For the source, where a uniform is no more than a param. */
function nameOf(part: Node): string {
  if (part.kind === 'param') return part.name;
  const [only, other] = part.operands;
  return only && !other && !isOperation(part, 'negate') ? nameOf(only) : 'derived';
}

function isSizePlusConstant(part: Node, axis: Axis): boolean {
  if (part.kind === 'param') return part.name === `n${AXIS_NAMES[axis]}`;
  const [left, right] = part.operands;
  const isShift = isOperation(part, 'add') || isOperation(part, 'subtract');
  return isShift && right?.kind === 'constant' && isSizePlusConstant(left!, axis);
}

export function liftUniforms(model: Model): Model {
  const uniforms = [...model.uniforms];
  const known = new Map<Node, Node>();
  const lifted = (part: Node): Node => {
    const { type } = part;
    if (part.kind === 'constant') return part;
    if (type === 'bool') return convert(type, lifted(convert('i32', part)));
    // The host keeps uniforms as doubles, which these may not fit.
    if (type === 'i64' || type === 'u64') return make(part, type, part.operands.map(lifted));
    if (!known.has(part)) {
      known.set(part, uniform(type, uniforms.push({ type, value: part }) - 1, nameOf(part)));
    }
    return known.get(part)!;
  };
  // Schedules know a test such as `x == nx - 1` for one that fails in the grid's interior.
  const replace = (part: Node, user?: Node): Node => {
    const place = user?.type === 'bool' && user.operands.find((node) => node.kind === 'place');
    if (!place || !isSizePlusConstant(part, place.axis)) return lifted(part);
    return sizePlus(place.axis, Number(evaluate(part)) - model.shape[place.axis]);
  };
  return { ...rewrite(model, ({ roots }) => replaceFixed(roots, replace)), uniforms };
}
