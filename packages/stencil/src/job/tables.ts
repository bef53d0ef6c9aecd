/** The contents of a stencil's tables: from the files that it names, or from inputs that replace them. */
import { resolve } from '@halocline/core/internal';
import {
  cellCount,
  formatShape,
  openGrid,
  readAll,
  type GridFile,
  type ReadableGrid,
} from '@halocline/grid';
import type { TableData } from '../language/analysis/bindings.js';
import type { TableDefinition } from '../language/file/definition.js';
import { StencilError } from '../language/file/site.js';
import { siteOf, type Stencil } from '../language/file/stencil.js';
import { isImageFile } from './images.js';

const MAX_TABLE_LENGTH = 2 ** 27;

/** By table: a path, or a grid. */
export type TableInputs = ReadonlyMap<string, string | ReadableGrid>;

export function isTableOf({ definition }: Stencil, name: string | undefined): name is string {
  return name !== undefined && Object.hasOwn(definition.tables ?? {}, name);
}

function pathOf({ directory }: Stencil, table: TableDefinition): string | undefined {
  const file = typeof table === 'string' ? table : 'file' in table ? table.file : undefined;
  return file && resolve(directory, file);
}

async function readTable(
  source: string | ReadableGrid,
): Promise<(TableData & { isColour: boolean }) | undefined> {
  if (typeof source === 'string') {
    await using grid = await openGrid(source);
    return await readTable(grid);
  }
  if (cellCount(source.shape) > MAX_TABLE_LENGTH) return undefined;
  const { shape, columns, metadata } = source as GridFile;
  const isColour = isImageFile(source) && !!metadata.axes?.includes('c');
  return { shape, values: await readAll(source, 'f64'), columns, isColour };
}

/** Stands in for a table that must be given, so that the code can be checked. */
const ASSUMED: TableData = { shape: [3], values: [1, 1, 1] };

/** Axes of one number are added or dropped at the slow end. */
function withRank(data: TableData, rank: number): TableData | undefined {
  const shape = Array.from({ length: rank }, (_, axis) => data.shape[axis] ?? 1);
  return cellCount(shape) === data.values.length ? { ...data, shape } : undefined;
}

export async function loadTables(
  stencil: Stencil,
  inputs: TableInputs = new Map(),
  mayAssume = false,
): Promise<Map<string, TableData>> {
  const loaded = new Map<string, TableData>();
  for (const [name, table] of Object.entries(stencil.definition.tables ?? {})) {
    const source = inputs.get(name) ?? pathOf(stencil, table);
    const site = siteOf(stencil).at('tables', name);
    const { rank } = Object(table) as { rank?: number };
    if (source === undefined) {
      if (Array.isArray(table)) continue;
      if (!mayAssume) {
        throw new StencilError(
          `${stencil.name} needs an input for the table ${name}. Give one, as in --in ${name}=PATH.`,
        );
      }
      loaded.set(name, withRank(ASSUMED, rank ?? 1)!);
      continue;
    }
    const file = typeof source === 'string' ? source : source.name;
    const data = await readTable(source).catch((error: Error) => {
      if (!('inputError' in error)) throw error;
      throw site.error(`the table ${name} cannot be read`, error.message);
    });
    if (!data) {
      throw site.error(
        `a table holds at most ${MAX_TABLE_LENGTH} numbers, and ${file} has more`,
        'Data of the size of the grid belongs in a field.',
      );
    }
    const { isColour, ...numbers } = data;
    if (isColour && rank !== undefined) {
      throw new StencilError(
        `${file} has colour channels, which the table ${name} would take for one of its axes. ` +
          'Save it in grey, or as a .npy file.',
      );
    }
    const shaped = rank === undefined ? numbers : withRank(numbers, rank);
    if (!shaped) {
      throw site.error(
        `${name} has at most ${rank} axes, but ${file} is ${formatShape(data.shape)}`,
      );
    }
    loaded.set(name, shaped);
  }
  return loaded;
}
