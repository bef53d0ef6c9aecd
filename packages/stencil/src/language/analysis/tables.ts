/** Constant arrays: from files, or listed in the stencil. */
import { arrayTypeOf } from '@halocline/grid';
import type { Site } from '../file/site.js';
import { siteOf, type Stencil } from '../file/stencil.js';
import type { Table } from '../../ir/graph/node.js';
import type { TableData } from './bindings.js';
import type { ShapedTable } from './scope.js';

export function makeTable(name: string, type: Table['type'], values: ArrayLike<number>): Table {
  const Cells = arrayTypeOf(type);
  if (values instanceof Cells) return { name, type, values: values as Table['values'] };
  const cells = new Cells(values.length) as Table['values'];
  cells.set(values);
  return { name, type, values: cells };
}

// Graphs tell tables apart by identity, so each analysis of a stencil must come to the same ones.
const arrays = new WeakMap<Stencil, Map<string, Table>>();
const shaped = new WeakMap<object, Map<string, ShapedTable>>();

/** The constant arrays in a stencil's code that have become tables, by their contents. */
export function arraysOf(stencil: Stencil): Map<string, Table> {
  if (!arrays.has(stencil)) arrays.set(stencil, new Map());
  return arrays.get(stencil)!;
}

/** The first value that a table has lost, other than by the rounding of a float. */
function misfitOf({ type, values }: Table, given: ArrayLike<number>): number | undefined {
  const isFloat = type === 'f32' || type === 'f64';
  for (let index = 0; values !== given && index < given.length; index++) {
    const [held, wanted] = [values[index]!, given[index]!];
    if (isFloat ? Math.abs(held) === Infinity && held !== wanted : held !== wanted) return wanted;
  }
  return undefined;
}

const flattened = new WeakMap<object, TableData>();

function listed(table: readonly (number | readonly number[])[], site: Site): TableData {
  const lengths = table.map((row) => (typeof row === 'number' ? undefined : row.length));
  const odd = lengths.findIndex((length) => length !== lengths[0]);
  if (odd >= 0)
    throw site.at(odd).error('this row is not as long as the first', 'Give all rows one length.');
  const shape = lengths[0] === undefined ? [table.length] : [lengths[0], table.length];
  if (!flattened.has(table)) flattened.set(table, { shape, values: table.flat() });
  return flattened.get(table)!;
}

export function tablesOf(
  stencil: Stencil,
  loaded: ReadonlyMap<string, TableData> | undefined,
  real: 'f32' | 'f64',
): Map<string, ShapedTable> {
  const entries = Object.entries(stencil.definition.tables ?? {}).map(([name, table]) => {
    const site = siteOf(stencil).at('tables', name);
    const given = loaded?.get(name);
    const data = given ?? (Array.isArray(table) && listed(table, site));
    if (!data) throw new Error(`The table ${name} has not been loaded.`);
    const stated = (typeof table === 'object' && 'type' in table && table.type) || 'real';
    const type = stated === 'real' ? real : stated;
    const known = shaped.get(data.values) ?? new Map<string, ShapedTable>();
    shaped.set(data.values, known);
    const key = `${name} ${type}`;
    if (!known.has(key)) {
      const made = { ...makeTable(name, type, data.values), isData: given !== undefined };
      const misfit = misfitOf(made, data.values);
      if (misfit !== undefined) throw site.error(`${name} holds ${misfit}, which is no ${type}`);
      known.set(key, { table: made, shape: data.shape });
    }
    return [name, known.get(key)!] as const;
  });
  return new Map(entries);
}
