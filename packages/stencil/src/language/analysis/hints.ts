/** What a stencil can add to the front end's errors, which know only OpenCL C. */
import type { Diagnostic, Syntax } from '@halocline/compiler';
import { closestName } from '@halocline/compiler/internal';
import { isFloat } from '../../ir/graph/node.js';
import type { Globals, Scope } from './scope.js';

/** Names that some code is given, and other code is not. */
const GIVEN_NAMES = ['x', 'y', 'z', 't', 'component'];

/** Says why a name that the stencil does have is not known here. */
export function explainName(
  diagnostic: Diagnostic,
  { kinds }: Globals,
  scope: Scope,
  isInFunctions: boolean,
): Diagnostic {
  const { name, suggestion } = diagnostic.undefinedName ?? {};
  if (name === undefined) return diagnostic;
  const kind = kinds.get(name);
  if (!kind && (name === 'time' || name === 'dt')) {
    const hint = isInFunctions
      ? 'Pass it as an argument.'
      : 'Code that runs in a step has time and dt, if the stencil has the key time.';
    return { ...diagnostic, hint };
  }
  if (!kind && !GIVEN_NAMES.includes(name)) {
    const closest = suggestion ?? closestName(name, kinds.keys());
    return closest ? { ...diagnostic, hint: `Did you mean ${closest}?` } : diagnostic;
  }
  const subject = kind ? `the ${kind} ${name}` : name;
  return isInFunctions
    ? { ...diagnostic, message: `functions cannot see ${subject}`, hint: 'Pass it as an argument.' }
    : {
        ...diagnostic,
        message: `${subject} cannot be used in ${scope.description}`,
        hint: undefined,
      };
}

/**
 * A param written as 3 looks like an integer, and is not one.
 *
 * @param near The expressions that the error touches.
 */
export function explainRealParam(
  diagnostic: Diagnostic,
  { constants, findings }: Globals,
  near: readonly Syntax.Expression[],
): Diagnostic {
  if (!/\b(float|double|integers?)\b/.test(diagnostic.message)) return diagnostic;
  for (const expression of near) {
    if (expression.kind !== 'name') continue;
    const { name } = expression;
    const param = constants.get(name);
    const value = param && findings.assumptions.peek(param);
    if (!param || !isFloat(param.type) || !Number.isInteger(value)) continue;
    const hint = `${name} is a real. For an integer, write ${name}: { type: i32, value: ${value} }.`;
    return { ...diagnostic, hint };
  }
  return diagnostic;
}
