/** Calls of operators in a stencil's code, between parsing and checking. */
import { rewriteExpressions, type Syntax } from '@halocline/compiler';
import { AXES, AXIS_NAMES, type Axis } from '../../ir/space.js';
import type { Globals } from '../analysis/scope.js';
import { PREFIX } from '../analysis/wrapper.js';
import { counted } from '../file/wording.js';
import { refuse } from '../lower/refusal.js';
import { SCHEMES, type Scheme } from './schemes.js';

/** Of the functions that stand for operators, so that a variable may have an operator's name. */
export const OPERATOR = `${PREFIX}_operator_`;

export const DERIVATIVES: ReadonlyMap<string, { scheme: Scheme; axis: Axis }> = new Map(
  AXES.flatMap((axis) => {
    const name = AXIS_NAMES[axis];
    return [
      [`dd${name}`, { scheme: SCHEMES.first, axis }],
      [`dd${name}_forward`, { scheme: SCHEMES.forward, axis }],
      [`dd${name}_backward`, { scheme: SCHEMES.backward, axis }],
      [`d2${name}`, { scheme: SCHEMES.second, axis }],
    ];
  }),
);

interface Signature {
  readonly operands: readonly string[];
  /** What follows them, as far as the grid has axes. */
  readonly perAxis?: readonly string[];
}

export const OPERATORS: ReadonlyMap<string, Signature> = new Map<string, Signature>([
  ...[...DERIVATIVES.keys(), 'laplace'].map((name) => [name, { operands: ['E'] }] as const),
  ['div_grad', { operands: ['K', 'E'] }],
  ['shift', { operands: ['E'], perAxis: ['i', 'j', 'k'] }],
  ['advect', { operands: ['E'], perAxis: ['vx', 'vy', 'vz'] }],
  ['sample', { operands: ['u'], perAxis: ['X', 'Y', 'Z'] }],
]);

const SHIFTED_TYPES = 'int uint long ulong float double real2 real3 real4 real8 real16'.split(' ');

function declare(name: string): string[] {
  if (name === 'shift') {
    return SHIFTED_TYPES.map(
      (type) =>
        `__attribute__((overloadable)) ${type} ${OPERATOR}shift(${type} E, int i, int j, int k) { return E; }`,
    );
  }
  const { operands, perAxis = [] } = OPERATORS.get(name)!;
  const parameters = [...operands, ...perAxis].map((each) => `real ${each}`);
  return [`real ${OPERATOR}${name}(${parameters.join(', ')}) { return 0; }`];
}

/**
 * The operators that some code may call.
 *
 * @param hidden The names that `functions` defines.
 */
export function operatorsIn(
  text: string,
  { kinds }: Globals,
  hidden: ReadonlySet<string>,
): string[] {
  const words = new Set(text.match(/\w+/g));
  // A macro may paste a name together.
  const mayHave = (name: string): boolean => words.has(name) || text.includes('##');
  return [...OPERATORS.keys()].filter(
    (name) => mayHave(name) && !hidden.has(name) && (kinds.get(name) ?? 'monitor') === 'monitor',
  );
}

export function operatorDeclarations(names: readonly string[]): string {
  return [...names.flatMap(declare), ''].join('\n');
}

const isZero = (expression: Syntax.Expression | undefined): boolean =>
  expression?.kind === 'number' && parseFloat(expression.text) === 0;

/** The arguments of a call, with one for each of three axes. */
function argumentsOf(
  name: string,
  { args, span }: Syntax.Call,
  { domain }: Globals,
): Syntax.Expression[] {
  const { operands, perAxis } = OPERATORS.get(name)!;
  const rest = args.slice(operands.length);
  while (perAxis && rest.length > domain.rank && isZero(rest.at(-1))) rest.pop();
  const fits = perAxis
    ? rest.length > 0 && domain.takes(rest.length)
    : args.length === operands.length;
  if (!fits) {
    const wanted = [...operands, ...(perAxis ?? []).slice(0, domain.rank)];
    const where = perAxis ? ` on a grid of ${counted(domain.rank, 'axis', 'axes')}` : '';
    refuse(
      span,
      `${name} takes ${counted(wanted.length, 'argument')}${where}, not ${args.length}`,
      `Write ${name}(${wanted.join(', ')}).`,
    );
  }
  const zero = { kind: 'number', text: '0', span } as const;
  const along = perAxis ? AXES.map((axis) => (axis < domain.rank && rest[axis]) || zero) : [];
  return [...args.slice(0, operands.length), ...along];
}

/** `u` or `f[i]` as a read, since the variable may have been assigned to. */
function asRead(expression: Syntax.Expression, { fields, domain }: Globals): Syntax.Expression {
  const { span } = expression;
  const named = expression.kind === 'index' ? expression.base : expression;
  if (named.kind !== 'name' || !fields.some(({ name }) => name === named.name)) {
    refuse(
      span,
      'sample reads a field, by its name',
      'Store this in a field, in an earlier stage.',
    );
  }
  const args = AXES.slice(0, domain.rank).map(() => ({ kind: 'number', text: '0', span }) as const);
  return { kind: 'call', callee: expression, args, span };
}

export function rewriteOperators(
  unit: Syntax.TranslationUnit,
  globals: Globals,
  names: readonly string[],
): Syntax.TranslationUnit {
  if (names.length === 0) return unit;
  return rewriteExpressions(unit, (expression, descend) => {
    if (expression.kind !== 'call') return descend(expression);
    const { callee } = expression;
    if (callee.kind !== 'name' || !names.includes(callee.name)) return descend(expression);
    const args = argumentsOf(callee.name, expression, globals);
    if (callee.name === 'sample') args[0] = asRead(args[0]!, globals);
    return descend({ ...expression, callee: { ...callee, name: OPERATOR + callee.name }, args });
  });
}
