import { fail } from '../../diagnostics/diagnostic.js';
import type * as Syntax from '../../parse/syntax.js';
import type { Context } from '../context.js';
import { checkIntegerConstant } from '../expressions/expression.js';

/** That of `long16`, which a bare `aligned` stands for. */
const LARGEST_ALIGNMENT = 128;

/** These change a type, so that ignoring them as all other unknown ones are would mislead. */
const UNSUPPORTED: ReadonlySet<string> = new Set([
  'ext_vector_type',
  'vector_size',
  'mode',
  'address_space',
]);

export function hasAttribute(attributes: readonly Syntax.Attribute[], name: string): boolean {
  return attributes.some((attribute) => attribute.name === name);
}

export function rejectUnsupported(attributes: readonly Syntax.Attribute[]): void {
  const unsupported = attributes.find(({ name }) => UNSUPPORTED.has(name));
  if (unsupported) {
    fail(
      unsupported.span,
      `the attribute ${unsupported.name} is not part of OpenCL C`,
      'Use a built-in type or qualifier.',
    );
  }
}

function positiveArguments(context: Context, { name, args }: Syntax.Attribute): number[] {
  return args.map((argument) => {
    const what = `an argument of ${name}`;
    const value = argument.kind === 'typeName' ? 0n : checkIntegerConstant(context, argument, what);
    return value > 0n ? Number(value) : fail(argument.span, `${what} must be a positive integer`);
  });
}

/** The largest alignment that `aligned` attributes ask for, or 1. */
export function requestedAlignment(
  context: Context,
  attributes: readonly Syntax.Attribute[],
): number {
  let largest = 1;
  for (const attribute of attributes) {
    if (attribute.name !== 'aligned') continue;
    const [alignment = LARGEST_ALIGNMENT] = positiveArguments(context, attribute);
    if (!Number.isInteger(Math.log2(alignment))) {
      fail(attribute.span, 'an alignment must be a power of two');
    }
    largest = Math.max(largest, alignment);
  }
  return largest;
}

/** The cap that `#pragma pack` puts on the alignment of a record's members. */
export function alignmentCap(context: Context, attributes: readonly Syntax.Attribute[]): number {
  const attribute = attributes.find(({ name }) => name === 'pack');
  return (attribute && positiveArguments(context, attribute)[0]) ?? Infinity;
}

export function workGroupSize(
  context: Context,
  attributes: readonly Syntax.Attribute[],
  name: 'reqd_work_group_size' | 'work_group_size_hint',
): [number, number, number] | undefined {
  const attribute = attributes.find((each) => each.name === name);
  if (!attribute) return undefined;
  const [x, y, z, extra] = positiveArguments(context, attribute);
  if (!x || !y || !z || extra) {
    return fail(
      attribute.span,
      `${name} takes three sizes`,
      'Give 1 for an axis that is not used.',
    );
  }
  return [x, y, z];
}
