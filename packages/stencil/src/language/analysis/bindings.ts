/** What a run tells a stencil, and what it can learn from the stencil beforehand. */
import type { AxisValues } from '../file/definition.js';
import { StencilError, type Site } from '../file/site.js';
import { siteOf, type Stencil } from '../file/stencil.js';
import type { FieldType } from '../../ir/model.js';

/** The contents of a table's file, x fastest. */
export interface TableData {
  readonly shape: readonly number[];
  readonly values: ArrayLike<number>;
  /** From a file's heading. */
  readonly columns?: readonly string[] | undefined;
}

export interface Bindings {
  /** Without padding, x first. It replaces the stencil's own. */
  readonly shape?: readonly number[] | undefined;
  /** Where the shape came from, to follow "the grid in": a file's name, or an option's. */
  readonly shapeSource?: string | undefined;
  /** With no shape at all, takes a large one of the stencil's rank, so that its code can be checked. */
  readonly assumeShape?: boolean | undefined;
  readonly steps?: number | undefined;
  /** Numbers, or expressions as in the file. Besides params, `dx`, `dy`, `dz` and `seed`. */
  readonly params?: Readonly<Record<string, number | string>> | undefined;
  /** What a gradient is taken by. The program then keeps a form that has those derivatives. */
  readonly unknowns?: readonly string[] | undefined;
  /** An input's spacing, x first. */
  readonly spacing?: readonly (number | null)[] | undefined;
  /** Where an input's first cell lies, and its axes' unit vectors as the columns of a 3×3 matrix. */
  readonly origin?: readonly (number | null)[] | undefined;
  readonly direction?: readonly number[] | undefined;
  /** The unit of each of those. */
  readonly units?: readonly (string | null)[] | undefined;
  /** The fields whose inputs are integers, and so have no missing cells. */
  readonly wholeInputs?: readonly string[] | undefined;
  /** The letters of the axes along which an input's coordinates descend. */
  readonly reversed?: string | undefined;
  /** By field, for those with `type: input`. */
  readonly inputTypes?: ReadonlyMap<string, FieldType> | undefined;
  /** Those from files, and any that replace the stencil's own. */
  readonly tables?: ReadonlyMap<string, TableData> | undefined;
}

export interface FieldOutline {
  readonly name: string;
  readonly components: number | undefined;
  readonly inputRequired: boolean;
}

export interface Outline {
  readonly fields: readonly FieldOutline[];
  /** The stencil's own shape, x first. */
  readonly shape: readonly number[] | undefined;
}

export function listByAxis(values: AxisValues | undefined, site: Site): number[] | undefined {
  if (!values || !('x' in values)) return values && [...values];
  const { x, y, z } = values;
  if (y === undefined && z !== undefined) throw site.error('there is a z, but no y');
  return [x, y, z].filter((value) => value !== undefined);
}

export function missingInput(stencil: string, field: string): StencilError {
  return new StencilError(
    `${stencil} needs an input for the field ${field}. Give one, as in --in ${field}=PATH.`,
  );
}

export function outlineOf(stencil: Stencil): Outline {
  const { fields, shape } = stencil.definition;
  return {
    fields: Object.entries(fields).map(([name, { components, input }]) => ({
      name,
      components,
      inputRequired: input === 'required',
    })),
    shape: listByAxis(shape, siteOf(stencil).at('shape')),
  };
}
