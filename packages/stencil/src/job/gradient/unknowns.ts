/** What `wrt` names. All the unknowns' numbers lie in one vector. */
import { cellCount, type Shape } from '@halocline/grid';
import { isFloat } from '../../ir/graph/node.js';
import { valueTypeOf, type Model } from '../../ir/model.js';
import { outlineOf } from '../../language/analysis/bindings.js';
import type { ShapedTable } from '../../language/analysis/scope.js';
import { StencilError } from '../../language/file/site.js';
import type { Stencil } from '../../language/file/stencil.js';
import { suggest } from '../../language/file/wording.js';
import type { InputSet } from '../inputs.js';
import { selectFields, type Selection } from '../selection.js';

export type Unknown = {
  readonly name: string;
  /** Where its numbers lie in the vector. */
  readonly start: number;
  readonly length: number;
} & (
  | { readonly kind: 'param' }
  | { readonly kind: 'table'; readonly shape: Shape }
  | {
      readonly kind: 'field';
      readonly selection: Selection;
      /** The inputs' further axes, where each member starts from values of its own. */
      readonly batch: Shape;
    }
);

export type UnknownField = Extract<Unknown, { kind: 'field' }>;

export const sliceOf = (vector: Float64Array, { start, length }: Unknown): Float64Array =>
  vector.subarray(start, start + length);

/** One member's values of one component. */
export function cellsOf(
  vector: Float64Array,
  unknown: UnknownField,
  input: number,
  component: number,
): Float64Array {
  const [members, components] = [cellCount(unknown.batch), unknown.selection.fields.length];
  const length = unknown.length / members / components;
  const start = unknown.start + length * ((members > 1 ? input : 0) * components + component);
  return vector.subarray(start, start + length);
}

export function refuseIntegers({ fields }: Model, { name, fields: [first] }: Selection): void {
  const { type } = fields[first!]!;
  if (isFloat(valueTypeOf(type))) return;
  throw new StencilError(
    `${name} holds integers (${type}), so it has no derivative. Give it the type f32.`,
  );
}

interface Setting {
  readonly stencil: Stencil;
  readonly model: Model;
  readonly inputs: InputSet;
  readonly shape: Shape;
  readonly tables: ReadonlyMap<string, ShapedTable>;
  readonly varied: readonly string[];
}

function unknownOf(name: string, start: number, setting: Setting): Unknown {
  const { stencil, model, inputs, shape, tables, varied } = setting;
  const { params = {}, sources = [], probes = {} } = stencil.definition;
  const { fields } = outlineOf(stencil);
  const refuse = (why: string): never => {
    throw new StencilError(`There is no derivative by ${name}: ${why}`);
  };
  if (fields.some((field) => field.name === name.replace(/\[.*/, ''))) {
    const selection = selectFields(fields, name);
    refuseIntegers(model, selection);
    const input = inputs.inputs.find((each) =>
      each.selection.fields.includes(selection.fields[0]!),
    );
    const batch = input && cellCount(input.batch) > 1 ? input.batch : [];
    const length = cellCount(shape) * selection.fields.length * cellCount(batch);
    return { kind: 'field', name, start, length, selection, batch };
  }
  const table = tables.get(name);
  if (table) {
    if (!isFloat(table.table.type)) refuse(`the table holds integers (${table.table.type}).`);
    const placements = [...sources, ...Object.values(probes)] as {
      at?: unknown;
      position?: unknown;
    }[];
    if (placements.some(({ at, position }) => (at ?? position) === name)) {
      refuse('it holds the places of points, whose weights are worked out before the run.');
    }
    return { kind: 'table', name, start, length: table.table.values.length, shape: table.shape };
  }
  if (!model.params.includes(name)) {
    const known = [...Object.keys(params), ...tables.keys(), ...fields.map((field) => field.name)];
    throw new StencilError(
      `${stencil.name} has no param, table or field ${name}. ${suggest(name, known, 'choices')}`,
    );
  }
  const { type = name === 'seed' && !params.seed ? 'u32' : 'real' } = Object(params[name]) as {
    type?: string;
  };
  if (type !== 'real') refuse(`its type is ${type}, and only a real param has one.`);
  if (varied.includes(name))
    refuse('it is varied, so the members have no one value of it. Set it instead.');
  return { kind: 'param', name, start, length: 1 };
}

export function unknownsOf(names: readonly string[] = [], setting: Setting): Unknown[] {
  if (names.length === 0) {
    throw new StencilError(
      'A gradient needs an unknown. Name a param, a table or a field with `wrt`.',
    );
  }
  let length = 0;
  const unknowns = [...new Set(names)].map((name) => {
    const unknown = unknownOf(name, length, setting);
    length += unknown.length;
    return unknown;
  });
  const fields = unknowns.flatMap((each) => (each.kind === 'field' ? each.selection.fields : []));
  const twice = fields.find((field, index) => fields.indexOf(field) < index);
  if (twice === undefined) return unknowns;
  throw new StencilError(
    `${setting.model.fields[twice]!.name} is named both whole and by component. Leave one out.`,
  );
}
