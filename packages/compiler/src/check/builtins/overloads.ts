import { NAMED_TYPES } from '../../types/named-types.js';
import {
  elementOf,
  integerOfSize,
  isFloating,
  isNumeric,
  sameType,
  scalarTypes,
  truthType,
  widthOf,
  withWidth,
  type NumericType,
  type ScalarName,
  type Type,
} from '../../types/types.js';
import type { Context } from '../context.js';
import type { OverloadedBuiltin } from './catalog.js';
import { cheapest, conversionCost } from './ranking.js';

export interface Overload {
  readonly result: Type;
  readonly parameters: readonly Type[];
}

interface Candidate extends Overload {
  readonly cost: number;
}

/** Generated kernels call a few overloads thousands of times. */
const resolved = new WeakMap<
  Context,
  Map<string, { args: readonly Type[]; overload: Overload }[]>
>();

/** The overload that arguments of these types fit best. */
export function resolveOverload(
  context: Context,
  spelling: string,
  builtin: OverloadedBuiltin,
  args: readonly Type[],
): Overload | undefined {
  if (args.some(({ kind }) => kind === 'pointer')) return search(context, builtin, args);
  let byName = resolved.get(context);
  if (!byName) resolved.set(context, (byName = new Map()));
  let known = byName.get(spelling);
  if (!known) byName.set(spelling, (known = []));
  const hit = known.find(
    (entry) =>
      entry.args.length === args.length &&
      entry.args.every((type, position) => type === args[position]),
  );
  if (hit) return hit.overload;
  const overload = search(context, builtin, args);
  if (overload) known.push({ args, overload });
  return overload;
}

function search(
  context: Context,
  builtin: OverloadedBuiltin,
  args: readonly Type[],
): Overload | undefined {
  const { signatures, elements = ['int'], widths } = builtin.family;
  const width =
    builtin.width ??
    args.reduce(
      (widest, type) => Math.max(widest, widthOf(type.kind === 'pointer' ? type.target : type)),
      1,
    );
  if (widths && !widths.includes(width)) return undefined;
  const candidates = signatures.flatMap((signature) =>
    elements.flatMap(
      (element) =>
        instantiate(context, signature, withWidth(scalarTypes[element], width), args) ?? [],
    ),
  );
  return cheapest(candidates, ({ cost }) => cost);
}

/** The result's spelling, then each parameter's. */
export function splitSignature(signature: string): string[] {
  return signature.split(/\(|, |\)/).filter((part) => part !== '');
}

function instantiate(
  context: Context,
  signature: string,
  generic: NumericType,
  args: readonly Type[],
): Candidate | undefined {
  const [result, ...patterns] = splitSignature(signature);
  if (patterns.length !== args.length) return undefined;
  const parameters: Type[] = [];
  let cost = 0;
  for (const [position, pattern] of patterns.entries()) {
    const argument = args[position]!;
    const parameter = pattern.endsWith('*')
      ? matchPointer(context, pattern, generic, argument)
      : typeFor(context, pattern, generic);
    if (!parameter || (pattern.length === 1 && dropsFraction(argument, parameter))) {
      return undefined;
    }
    parameters.push(parameter);
    cost += conversionCost(argument, parameter, context.literalType);
  }
  return { result: typeFor(context, result!, generic), parameters, cost };
}

/** `abs(-0.5f)` must not pick the overload for integers and give 0. */
function dropsFraction(argument: Type, parameter: Type): boolean {
  return isFloating(argument) && isNumeric(parameter) && !isFloating(parameter);
}

const SPACE_GROUPS: Readonly<Record<string, string>> = {
  any: 'private|local|global|constant',
  writable: 'private|local|global',
};

function matchPointer(
  context: Context,
  pattern: string,
  generic: NumericType,
  argument: Type,
): Type | undefined {
  const words = pattern.split(' ');
  const spaces = (SPACE_GROUPS[words[0]!] ?? words[0]!).split('|');
  const isConst = words[1] === 'const';
  const fits =
    argument.kind === 'pointer' &&
    spaces.includes(argument.space) &&
    (isConst || !argument.isConst) &&
    sameType(argument.target, typeFor(context, words.at(-2)!, generic));
  return fits ? { ...argument, isConst } : undefined;
}

function typeFor(context: Context, pattern: string, generic: NumericType): Type {
  const element = elementOf(generic);
  const width = widthOf(generic);
  switch (pattern) {
    case 'T':
      return generic;
    case 'S':
      return element;
    case 'I':
      return withWidth(integerOfSize(element.size, 'signed'), width);
    case 'U':
      return withWidth(integerOfSize(element.size, 'unsigned'), width);
    case 'W':
      return withWidth(
        integerOfSize(2 * element.size, element.category === 'signed' ? 'signed' : 'unsigned'),
        width,
      );
    case 'R':
      return truthType(generic);
    case 'size_t':
      return context.sizeType;
    default:
      return (
        NAMED_TYPES.get(pattern) ??
        withWidth(scalarTypes[pattern.slice(0, -1) as ScalarName], width)
      );
  }
}
