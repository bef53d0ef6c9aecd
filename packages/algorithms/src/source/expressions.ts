/** A user's text becomes a source of its own, so that a compiler's errors point into it. */
import { ArgumentError } from '@halocline/core';
import { show } from '../arguments/checks.js';
import type { Element } from '../arguments/elements.js';
import { headers, type Source } from '../headers/headers.js';

/** An expression, and what errors call it. */
export interface Expression {
  readonly role: string;
  readonly text: string;
}

const COMMENTS_AND_QUOTES = /\/\*[^]*?\*\/|\/\/.*|'(?:\\.|[^'\\])*'/g;

export function checkExpression(
  value: unknown,
  role: string,
  call: string,
  example: string,
): Expression {
  const what = `The ${role} of ${call}`;
  if (typeof value !== 'string' || value.trim() === '') {
    throw new ArgumentError(
      `${what} must be an expression of OpenCL C in a string, such as '${example}', not ${show(value)}.`,
    );
  }
  const text = value.replace(/[;\s]+$/, '');
  if (!text.replace(COMMENTS_AND_QUOTES, '').includes(';')) return { role, text };
  throw new ArgumentError(
    `${what} must be one expression, but has a semicolon: ${show(text)}. ` +
      'Put statements in a function in the option preamble, and call that.',
  );
}

/** A function that returns the expression. An unfinished one is blamed on its own line. */
export function defineFunction(head: string, { role, text }: Expression, after = ''): Source[] {
  return [
    { name: `<before ${role}>`, text: `${head} { return` },
    { name: `<${role}>`, text: `${text};` },
    { name: `<after ${role}>`, text: `;}${after}` },
  ];
}

/** Our headers are put in as text, since there may be no files. */
export function preambleSources(preamble: unknown, call: string): Source[] {
  if (preamble === undefined) return [];
  if (typeof preamble !== 'string') {
    throw new ArgumentError(
      `The preamble of ${call} must be OpenCL C in a string, not ${show(preamble)}.`,
    );
  }
  const included: Source[] = [];
  const text = preamble.replace(/^[ \t]*#[ \t]*include[ \t]*[<"](.*?)[>"]/gm, (line, path) => {
    const header = Object.values(headers).find(({ name }) => name === path);
    if (header) included.push(header);
    return header ? '' : line;
  });
  return [...included, { name: '<preamble>', text }];
}

const FLOATING = /\b(INFINITY|MAXFLOAT|HUGE_VALF?|(FLT|DBL)_MAX)\b|\b\d+(\.|[eE][+-]?\d)/;

/**
 * `user_combine(a, b)` and `user_neutral()`. Among integers, a neutral value such as `INFINITY` is
 * the nearest one. C leaves that conversion undefined, and a driver may then build code that crashes.
 */
export function defineOperator(type: Element, combine: Expression, neutral: Expression): Source[] {
  const { name } = type;
  const head = `${name} user_neutral(void)`;
  const saturated = `${head} { return convert_${name}_sat(floating_neutral()); }`;
  return [
    ...defineFunction(`${name} user_combine(${name} a, ${name} b)`, combine),
    ...(type.kind !== 'float' && FLOATING.test(neutral.text)
      ? defineFunction('float floating_neutral(void)', neutral, saturated)
      : defineFunction(head, neutral)),
  ];
}

export function checkOperator(
  { combine, neutral }: { readonly combine?: unknown; readonly neutral?: unknown },
  call: string,
): [combine: Expression, neutral: Expression] {
  return [
    checkExpression(combine, 'combine', call, 'a + b'),
    checkExpression(neutral, 'neutral', call, '0'),
  ];
}
