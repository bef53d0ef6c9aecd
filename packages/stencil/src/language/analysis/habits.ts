/** Habits from Python, MATLAB and Fortran, behind errors that the front end words for C. */
import type { Diagnostic, Syntax } from '@halocline/compiler';
import type { Globals } from './scope.js';
import { textOf } from './syntax.js';
import { POWER } from './typos.js';
import { ENTRY } from './wrapper.js';

/** By the word or sign that the error points at. */
const ADVICE = new Map([
  ['and', 'Write && for and.'],
  ['or', 'Write || for or.'],
  ['not', 'Write ! for not, and quote the expression.'],
  ['#', 'Inside code, a comment starts with //.'],
  ['pi', 'Write M_PI.'],
  ['PI', 'Write M_PI.'],
  ['np', 'Functions need no prefix: write sin(x), and M_PI.'],
]);

export function explainWord(diagnostic: Diagnostic): Diagnostic {
  const hint = ADVICE.get(textOf(diagnostic.span));
  return hint ? { ...diagnostic, hint } : diagnostic;
}

function habitIn(
  expression: Syntax.Expression,
  { kinds, fields }: Globals,
): Pick<Diagnostic, 'message' | 'hint'> | undefined {
  if (expression.kind === 'binary' && expression.operator === '*') {
    const { left, right, span } = expression;
    const between = span.file.text.slice(left.span.end, right.span.start + 1);
    if (!between.endsWith('**')) return undefined;
    return { message: 'OpenCL C has no ** for a power', hint: 'Write pow(a, b), or a * a.' };
  }
  if (expression.kind === 'binary' && expression.operator === '^') return POWER;
  if (expression.kind === 'index' && expression.base.kind === 'name') {
    const { name } = expression.base;
    if (kinds.get(name) === 'param') {
      return { message: `the param ${name} is one number`, hint: 'A list belongs under tables.' };
    }
    if (!fields.some((field) => field.name === name && !field.components)) return undefined;
    return {
      message: `the field ${name} cannot be indexed`,
      hint: `Read a neighbour by its offsets from this cell, in round brackets: ${name}(1, 0).`,
    };
  }
  if (expression.kind === 'assignment' && expression.target.kind === 'name') {
    const { name } = expression.target;
    const kind = kinds.get(name);
    if (!kind || kind === 'field') return undefined;
    return {
      message: `the ${kind} ${name} cannot be assigned to`,
      hint: 'Only fields and locals can be. To compare, write ==.',
    };
  }
  return undefined;
}

/** @param near The expressions that the error touches, outermost first. */
export function explainHabit(
  diagnostic: Diagnostic,
  globals: Globals,
  near: readonly Syntax.Expression[],
): Diagnostic | undefined {
  const name = diagnostic.undefinedName?.name;
  if (name !== undefined) {
    const isAssigned = near.some(
      (node) => node.kind === 'assignment' && node.target.span.start === diagnostic.span.start,
    );
    const hint = isAssigned ? `Declare it first, as in real ${name} = ...` : ADVICE.get(name);
    const isMisspelt = isAssigned && diagnostic.hint !== undefined;
    return hint && !isMisspelt && !globals.kinds.has(name) ? { ...diagnostic, hint } : undefined;
  }
  const { file, start } = diagnostic.span;
  if (diagnostic.message.startsWith(ENTRY) && /\breturn\s*$/.test(file.text.slice(0, start))) {
    return { ...diagnostic, hint: 'Assign the new value to its field, as in u = ...' };
  }
  const habit = near.map((node) => habitIn(node, globals)).findLast(Boolean);
  return habit && { ...diagnostic, ...habit };
}
