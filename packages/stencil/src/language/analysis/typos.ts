/** Slips of the pen, and habits from other languages, that happen to be valid C. */
import type { SourceFile, Syntax, Typed } from '@halocline/compiler';
import {
  forEachExpression,
  forEachStatement,
  tokenize,
  type Token,
} from '@halocline/compiler/internal';
import { withoutImplicitConversion } from '../lower/objects.js';
import { refuse } from '../lower/refusal.js';
import { expressionsIn, textOf } from './syntax.js';

export const POWER = {
  message: '^ is exclusive or, not a power',
  hint: 'Write 1e-5, a * a or pow(a, b). For exclusive or, write the number in hex or with a u, as in 0x2.',
};

/** The number that stands beside an operator, perhaps with a sign and in brackets of its own. */
function numberBeside(
  tokens: readonly Token[],
  operator: number,
  direction: 1 | -1,
): string | undefined {
  const [open, close] = direction > 0 ? '()' : ')(';
  let position = operator + direction;
  const at = (offset = 0): string => tokens[position + offset * direction]?.text ?? '';
  const isBracketed = at() === open;
  if (isBracketed) position += direction;
  const sign = direction > 0 && /^[+-]$/.test(at()) ? at() : '';
  if (sign) position++;
  if (tokens[position]?.kind !== 'number') return undefined;
  const isArgument = direction < 0 && isBracketed && tokens[position - 2]?.kind === 'word';
  if (
    isArgument ||
    (isBracketed && at(1) !== close) ||
    /^(<<|>>)$/.test(direction < 0 ? at(1) : '')
  ) {
    return undefined;
  }
  return sign + at();
}

/** By tokens, which still show brackets and the bodies of macros. */
export function refuseMisspelledNumbers(file: SourceFile): void {
  const tokens = tokenize(file);
  tokens.forEach(({ kind, text, span }, index) => {
    if (kind === 'number' && /^0+[1-7][0-7]+[ul]*$/i.test(text)) {
      const hint = `Write ${text.replace(/^0+/, '')}, or for bits use hex.`;
      refuse(span, `a leading 0 makes ${text} octal, so it is ${parseInt(text, 8)}`, hint);
    }
    if (text !== '^') return;
    const numbers = ([-1, 1] as const).flatMap((side) => numberBeside(tokens, index, side) ?? []);
    const isBits = numbers.some((number) => /^[+-]?0[xb]|u/i.test(number));
    if (!isBits && numbers.some((number) => number !== '1'))
      refuse(span, POWER.message, POWER.hint);
  });
}

const isBinary = (expression: Syntax.Expression, operators: RegExp): expression is Syntax.Binary =>
  expression.kind === 'binary' && operators.test(expression.operator);

const ORDERING = /^[<>]=?$/;
const COMPARISON = /^([<>]=?|[=!]=)$/;

/** Brackets leave no node, so they are told from the text. Undefined for a macro's body. */
function isLeftBracketed({ left, right }: Syntax.Binary): boolean | undefined {
  if (left.span.file !== right.span.file || left.span.end > right.span.start) return undefined;
  let open = 0;
  for (const sign of textOf(left.span))
    open = Math.max(0, open + Number(sign === '(') - Number(sign === ')'));
  return left.span.file.text.slice(left.span.end, right.span.start).split(')').length - 1 > open;
}

function isChain(expression: Syntax.Binary): boolean {
  const { left, right } = expression;
  if (!isBinary(expression, COMPARISON) || !isBinary(left, COMPARISON)) return false;
  const isBracketed =
    isLeftBracketed(expression) ?? !(isBinary(expression, ORDERING) && isBinary(left, ORDERING));
  return !isBracketed && !isBinary(right, COMPARISON);
}

export function refuseMisgrouping(unit: Syntax.TranslationUnit): void {
  for (const expression of expressionsIn(unit)) {
    if (expression.kind !== 'binary') continue;
    const { operator, right, span } = expression;
    if (isChain(expression)) {
      refuse(
        span,
        'comparisons do not chain: the second compares the 0 or 1 of the first',
        'Write a < b && b < c.',
      );
    }
    const isWrittenNumber = (side: Syntax.Expression): boolean =>
      side.kind === 'number' && side.text === textOf(side.span);
    if (
      /^[&|^]$/.test(operator) &&
      isBinary(right, COMPARISON) &&
      [right.left, right.right].every(isWrittenNumber)
    ) {
      refuse(
        span,
        `${right.operator} is worked out before ${operator}`,
        `Write (a ${operator} b) ${right.operator} c.`,
      );
    }
    if (/^(&&|\|\|)$/.test(operator) && isWrittenNumber(right) && Number(textOf(right.span)) > 1) {
      refuse(
        right.span,
        'as a condition, this number is always true',
        'Compare again, as in a == 1 || a == 2.',
      );
    }
  }
}

function hasEffect(root: Typed.Expression): boolean {
  let found = false;
  forEachExpression(root, (expression) => {
    const { kind, type } = expression;
    const mayStore =
      'args' in expression && expression.args.some((arg) => /pointer|record/.test(arg.type.kind));
    found ||=
      /assignment|increment/i.test(kind) ||
      type.kind === 'void' ||
      mayStore ||
      (kind === 'builtin' && expression.name === 'printf');
  });
  return found;
}

const COMMA_HINT = 'In a number, write a point, not a comma. Index an array as in w[i][j].';

function refuseUnused(expression: Typed.Expression | undefined, hint: string): void {
  if (expression?.kind === 'comma') {
    for (const operand of expression.operands) refuseUnused(operand, COMMA_HINT);
  } else if (expression && !hasEffect(expression)) {
    refuse(expression.span, 'this value is not used', hint);
  }
}

function refuseAssignment(condition: Typed.Expression | undefined): void {
  const inner = condition && withoutImplicitConversion(condition);
  if (inner?.kind === 'logical') return refuseAssignment(inner.right);
  if (inner?.kind === 'unary' && inner.operator === '!') return refuseAssignment(inner.operand);
  if (inner?.kind !== 'assignment') return;
  refuse(
    inner.span,
    'this condition assigns, and does not compare',
    'Write ==, or (a = b) != 0 to do both.',
  );
}

/** Whether a statement's whole body is a `;` that follows its bracket. */
function isStraySemicolon({ statements, span }: Typed.Block): boolean {
  return statements.length === 0 && textOf(span) === ';';
}

/** An empty loop may be a search, but not if it changes only what it has declared. */
function isIdle({ start, condition, step, body }: Typed.Loop): boolean {
  const own = start.flatMap((statement) =>
    statement.kind === 'declaration' ? [statement.variable] : [],
  );
  const counts = (expression: Typed.Expression): boolean =>
    'target' in expression &&
    expression.target.kind === 'variable' &&
    own.includes(expression.target.variable);
  const isBeforeBlock = /^\s*\{/.test(body.span.file.text.slice(body.span.end));
  return isBeforeBlock || (!!step && counts(step) && !(condition && hasEffect(condition)));
}

/** @param result The statement that gives the code's value, if it is an expression. */
export function refuseSlips(body: Typed.Block, result?: Typed.Statement): void {
  forEachStatement(body, (statement) => {
    if ('condition' in statement) refuseAssignment(statement.condition);
    if (statement.kind === 'expression' && statement !== result) {
      refuseUnused(statement.expression, 'To change a field, assign to it with =.');
    }
    if (statement.kind === 'loop') refuseUnused(statement.step, 'To count, write i++ or i += 2.');
    const last =
      statement.kind === 'if'
        ? (statement.otherwise ?? statement.then)
        : statement.kind === 'loop' && statement.testsFirst && isIdle(statement) && statement.body;
    if (last && isStraySemicolon(last)) {
      const keyword = statement.kind === 'if' ? 'if' : 'loop';
      refuse(
        last.span,
        `this ; ends the ${keyword}, so what follows is no part of it`,
        'Remove it, or write {} for an empty body.',
      );
    }
  });
  forEachExpression(body, (expression) => {
    if (expression.kind === 'comma') {
      for (const operand of expression.operands.slice(0, -1)) refuseUnused(operand, COMMA_HINT);
    }
    if (expression.kind === 'conditional') refuseAssignment(expression.condition);
    if (expression.kind === 'logical') refuseAssignment(expression.left);
  });
}
