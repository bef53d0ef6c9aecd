import { fail } from '../../diagnostics/diagnostic.js';
import type { Span } from '../../source/source.js';
import {
  elementOf,
  integerOfSize,
  isNumeric,
  scalarTypes,
  typeName,
  widthOf,
  withWidth,
  type NumericType,
  type Type,
} from '../../types/types.js';
import type { Context } from '../context.js';
import { builtinType } from '../declarations/declared-types.js';
import { convert, promote, promoteBool } from '../expressions/conversions.js';
import type * as Typed from '../typed.js';
import type { Builtin, OverloadedBuiltin } from './catalog.js';
import { resolveOverload, splitSignature } from './overloads.js';

/** A call as written: its name, its checked arguments, and its place. */
interface CallSite {
  readonly spelling: string;
  readonly values: readonly Typed.Expression[];
  readonly span: Span;
}

export function checkBuiltinCall(
  context: Context,
  spelling: string,
  builtin: Builtin,
  values: readonly Typed.Expression[],
  span: Span,
): Typed.Expression {
  const site = { spelling, values, span };
  switch (builtin.kind) {
    case 'overloaded':
      return checkOverloaded(context, builtin, site);
    case 'convert':
      return checkConvert(builtinType(context, builtin.target) as NumericType, builtin, site);
    case 'reinterpret':
      return checkReinterpret(builtinType(context, builtin.target) as NumericType, site);
    case 'shuffle':
    case 'shuffle2':
      return checkShuffle(site);
    case 'printf':
      return checkPrintf(site);
  }
}

function rejectArguments({ spelling, values, span }: CallSite, hint: string): never {
  const given = values.map(({ type }) => typeName(type)).join(', ');
  return fail(span, `${spelling} cannot be called with (${given})`, hint);
}

function requireCount({ spelling, values, span }: CallSite, counts: readonly number[]): void {
  if (counts.includes(values.length)) return;
  const wanted = [...new Set(counts)].join(' or ');
  const noun = wanted === '1' ? 'argument' : 'arguments';
  fail(span, `${spelling} takes ${wanted} ${noun}, not ${values.length}`);
}

function checkOverloaded(
  context: Context,
  builtin: OverloadedBuiltin,
  site: CallSite,
): Typed.BuiltinCall {
  const { spelling, values, span } = site;
  const { name, rounding } = builtin;
  const overload =
    resolveOverload(
      context,
      spelling,
      builtin,
      values.map(({ type }) => type),
    ) ?? rejectOverloaded(builtin, site);
  const args = values.map((value, position) =>
    convert(context, promoteBool(value), overload.parameters[position]!),
  );
  checkImageAccess(site);
  if (WIDTH_SENSITIVE.has(name)) requireOneWidth(site, overload.result);
  return {
    kind: 'builtin',
    type: overload.result,
    span,
    name,
    args,
    ...(rounding && { rounding }),
  };
}

/** How a hint spells the letters of a signature. */
const PATTERN_WORDS: Readonly<Record<string, string>> = {
  S: 'element of T',
  I: 'signed T',
  U: 'unsigned T',
  'any ': '',
  'writable ': '',
};

function rejectOverloaded({ name, family }: OverloadedBuiltin, site: CallSite): never {
  const lists = family.signatures.map((signature) => splitSignature(signature).slice(1));
  requireCount(
    site,
    lists.map(({ length }) => length),
  );
  if (name === 'abs') rejectArguments(site, 'Use fabs for floating-point numbers.');
  const [first] = site.values;
  const related =
    first?.type.kind === 'image' ? lists.filter(([image]) => image === typeName(first.type)) : [];
  const forms = (related.length > 0 ? related : lists)
    .slice(0, 3)
    .map((list) => `(${list.join(', ')})`)
    .join(' or ');
  const spelled = forms.replace(/\b[SIU]\b|any |writable /g, (pattern) => PATTERN_WORDS[pattern]!);
  const shapes = family.widths?.at(-1) === 1 ? '' : ', or a vector of one';
  const legend = family.elements
    ? `, where T is one of ${family.elements.join(', ')}${shapes}`
    : '';
  return rejectArguments(site, `It takes ${spelled}${legend}.`);
}

const WIDTH_SENSITIVE: ReadonlySet<string> = new Set([
  'add_sat',
  'sub_sat',
  'mad_sat',
  'mul_hi',
  'mad_hi',
  'rotate',
]);

/** `add_sat(byte, 10)` must not pick the overload for `int`, and so never saturate. */
function requireOneWidth(site: CallSite, chosen: Type): void {
  const types = site.values.map(({ type }) => type);
  if (
    chosen.kind === 'scalar' &&
    types.includes(chosen) &&
    types.some(({ size }) => size < Math.min(4, chosen.size))
  ) {
    rejectArguments(site, 'Its result depends on the width: cast the arguments to one type.');
  }
}

function checkImageAccess({ spelling, values: [image] }: CallSite): void {
  if (image?.kind !== 'variable' || image.type.kind !== 'image') return;
  const { name, access } = image.variable;
  const needed = spelling.startsWith('read_')
    ? 'read_only'
    : spelling.startsWith('write_')
      ? 'write_only'
      : access;
  if (access !== needed && access !== 'read_write') {
    fail(image.span, `${spelling} cannot use ${name}, which is ${access}`, `Declare it ${needed}.`);
  }
}

function checkConvert(
  type: NumericType,
  { saturates, rounding }: Builtin & { kind: 'convert' },
  site: CallSite,
): Typed.BuiltinCall {
  requireCount(site, [1]);
  const value = promoteBool(site.values[0]!);
  if (!isNumeric(value.type) || widthOf(value.type) !== widthOf(type)) {
    rejectArguments(
      site,
      `It takes ${type.kind === 'scalar' ? 'a scalar' : `a vector of ${type.width} lanes`}.`,
    );
  }
  if (saturates && elementOf(type).category === 'float') {
    fail(site.span, 'only conversions to integers saturate', 'Leave out _sat.');
  }
  const modes = { ...(rounding && { rounding }), ...(saturates && { saturates }) };
  return { kind: 'builtin', type, span: site.span, name: 'convert', args: [value], ...modes };
}

function checkReinterpret(type: NumericType, site: CallSite): Typed.Conversion {
  requireCount(site, [1]);
  const operand = site.values[0]!;
  if (
    !isNumeric(operand.type) ||
    operand.type === scalarTypes.bool ||
    operand.type.size !== type.size
  ) {
    rejectArguments(
      site,
      `It takes a number or a vector of ${type.size} ${type.size === 1 ? 'byte' : 'bytes'}.`,
    );
  }
  return {
    kind: 'conversion',
    type,
    span: site.span,
    conversion: 'reinterpret',
    operand,
    isImplicit: false,
  };
}

function checkShuffle(site: CallSite): Typed.BuiltinCall {
  const { spelling, values, span } = site;
  requireCount(site, [spelling === 'shuffle' ? 2 : 3]);
  const source = values[0]!.type;
  const mask = values.at(-1)!.type;
  const fits =
    source.kind === 'vector' &&
    mask.kind === 'vector' &&
    source === values.at(-2)!.type &&
    mask.element === integerOfSize(source.element.size, 'unsigned') &&
    source.width !== 3 &&
    mask.width !== 3;
  if (!fits) {
    return rejectArguments(
      site,
      'It takes vectors of 2, 4, 8 or 16 lanes, and a mask of unsigned lanes of the same size.',
    );
  }
  return {
    kind: 'builtin',
    type: withWidth(source.element, mask.width),
    span,
    name: spelling,
    args: values,
  };
}

function checkPrintf(site: CallSite): Typed.BuiltinCall {
  const { values, span } = site;
  const format = values[0]?.type;
  if (
    format?.kind !== 'pointer' ||
    format.space !== 'constant' ||
    format.target !== scalarTypes.char
  ) {
    rejectArguments(site, 'Its first argument is a string literal.');
  }
  const unprintable = values.find(({ type }) => !isNumeric(type) && type.kind !== 'pointer');
  if (unprintable) fail(unprintable.span, `printf cannot print ${typeName(unprintable.type)}`);
  return {
    kind: 'builtin',
    type: scalarTypes.int,
    span,
    name: 'printf',
    args: values.map(promote),
  };
}
