/** What a user's name for a field stands for: `u`, all components of `f`, or `f[2]`. */
import type { FieldOutline } from '../language/analysis/bindings.js';
import { StencilError } from '../language/file/site.js';
import { suggest } from '../language/file/wording.js';
import { range } from '../ir/space.js';

export interface Selection {
  readonly name: string;
  /** The name without any component. */
  readonly base: string;
  /** Indices into a model's fields. */
  readonly fields: readonly number[];
  /** Components lie along one more axis, after those of space. */
  readonly hasComponents: boolean;
}

/**
 * @param name By default the first field.
 * @param others Further names that the caller would have taken, for the message.
 */
export function selectFields(
  outlines: readonly FieldOutline[],
  name = outlines[0]!.name,
  others: readonly string[] = [],
): Selection {
  const [, base = name, component] = /^(.*)\[\s*(\d+)\s*\]$/.exec(name) ?? [];
  const index = outlines.findIndex((outline) => outline.name === base);
  if (index < 0) {
    const known = [...outlines.map((outline) => outline.name), ...others];
    throw new StencilError(`The stencil has no field ${base}. ${suggest(base, known, 'choices')}`);
  }

  const { components } = outlines[index]!;
  const first = outlines.slice(0, index).reduce((sum, each) => sum + (each.components ?? 1), 0);
  if (component === undefined) {
    const fields = range(components ?? 1).map((offset) => first + offset);
    return { name, base, fields, hasComponents: components !== undefined };
  }
  if (Number(component) >= (components ?? 0)) {
    const have = components ? `components 0 to ${components - 1}` : 'no components';
    throw new StencilError(`There is no ${name}: ${base} has ${have}.`);
  }
  return { name, base, fields: [first + Number(component)], hasComponents: false };
}
