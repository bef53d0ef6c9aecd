/** The CF conventions, which NetCDF files follow, and Zarr and HDF5 files that xarray wrote. */

/** A variable's attributes. Numbers are in typed arrays, where the format keeps their type. */
export type Attributes = Readonly<Record<string, unknown>>;

/** The numbers in an attribute, which may be one number, a list, or a number as text. */
export function numbersIn(attribute: unknown): number[] {
  const isList = Array.isArray(attribute) || ArrayBuffer.isView(attribute);
  const items = isList ? Array.from(attribute as ArrayLike<unknown>) : [attribute];
  return items.flatMap((item) => {
    if (typeof item === 'number' || typeof item === 'bigint') return Number(item);
    return typeof item === 'string' && item.trim() && !Number.isNaN(Number(item))
      ? Number(item)
      : [];
  });
}

export function textIn(attribute: unknown): string {
  const [first] = [attribute].flat();
  return typeof first === 'string' ? first.trim() : '';
}

/** An array in a file, as far as choosing one needs to know it. */
export interface Listed {
  /** Its path in the file. */
  readonly name: string;
  /** The names of its dimensions, as far as they are known. */
  readonly dimensions: readonly string[];
  readonly attributes: Attributes;
}

const REFERRING_ATTRIBUTES = ['bounds', 'climatology', 'coordinates', 'grid_mapping'];

/** Tells the variables that only say where others lie: coordinates, their bounds and the like. */
export function auxiliaryTest(variables: readonly Listed[]): (variable: Listed) => boolean {
  const named = new Set(
    variables.flatMap(({ attributes, dimensions }) => [
      ...dimensions,
      ...REFERRING_ATTRIBUTES.flatMap((key) => textIn(attributes[key]).split(/[\s:]+/)),
    ]),
  );
  return ({ name }) => named.has(name.split('/').at(-1)!);
}
