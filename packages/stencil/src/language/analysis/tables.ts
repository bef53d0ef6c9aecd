/** Constant arrays: from files, or listed in the stencil. */
import { resolve } from '@halocline/core/internal';
import { arrayTypeOf, cellCount, openGrid, readAll } from '@halocline/grid';
import type { TableDefinition } from '../file/definition.js';
import { siteOf, type Stencil } from '../file/stencil.js';
import { fit } from '../../ir/graph/arithmetic.js';
import type { Table } from '../../ir/graph/node.js';
import type { TableData } from './bindings.js';
import type { ShapedTable } from './scope.js';

const MAX_TABLE_LENGTH = 2 ** 24;

export function makeTable(name: string, type: Table['type'], values: ArrayLike<number>): Table {
  const cells = new (arrayTypeOf(type))(values.length) as Table['values'];
  cells.set(values);
  return { name, type, values: cells };
}

function fileOf(table: TableDefinition): string | undefined {
  if (typeof table === 'string') return table;
  return 'file' in table ? table.file : undefined;
}

async function readTable(path: string): Promise<TableData | undefined> {
  await using grid = await openGrid(path);
  if (cellCount(grid.shape) > MAX_TABLE_LENGTH) return undefined;
  return { shape: grid.shape, values: await readAll(grid, 'f64') };
}

/** Reads the files that a stencil's tables name. */
export async function loadTables(stencil: Stencil): Promise<Map<string, TableData>> {
  const loaded = new Map<string, TableData>();
  for (const [name, table] of Object.entries(stencil.definition.tables ?? {})) {
    const file = fileOf(table);
    if (file === undefined) continue;
    const site = siteOf(stencil).at('tables', name);
    const data = await readTable(resolve(stencil.directory, file)).catch((error: Error) => {
      if (!('inputError' in error)) throw error;
      throw site.error(`the table ${name} cannot be read`, error.message);
    });
    if (!data) {
      throw site.error(
        `a table holds at most ${MAX_TABLE_LENGTH} numbers, and ${file} has more`,
        'Data of the size of the grid belongs in a field.',
      );
    }
    loaded.set(name, data);
  }
  return loaded;
}

function holds(type: Table['type'], value: number): boolean {
  if (type === 'f32') return Number.isFinite(Math.fround(value)) || !Number.isFinite(value);
  return type === 'f64' || (Number.isInteger(value) && fit(type, value) === value);
}

export function tablesOf(
  stencil: Stencil,
  loaded: ReadonlyMap<string, TableData> | undefined,
  real: 'f32' | 'f64',
): Map<string, ShapedTable> {
  const entries = Object.entries(stencil.definition.tables ?? {}).map(([name, table]) => {
    const site = siteOf(stencil).at('tables', name);
    const data = Array.isArray(table)
      ? { shape: [table.length], values: table }
      : loaded?.get(name);
    if (!data) throw new Error(`The table ${name} has not been loaded.`);
    const stated = (typeof table === 'object' && 'type' in table && table.type) || 'real';
    const type = stated === 'real' ? real : stated;
    const misfit = Array.from<number>(data.values).find((value) => !holds(type, value));
    if (misfit !== undefined) throw site.error(`${name} holds ${misfit}, which is no ${type}`);
    return [name, { table: makeTable(name, type, data.values), shape: data.shape }] as const;
  });
  return new Map(entries);
}
