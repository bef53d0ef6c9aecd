import { writeFile } from 'node:fs/promises';
import { stringify } from 'csv-stringify/sync';
import { arrayGrid } from '../../memory/memory-grid.js';
import { cellCount, formatShape } from '../../model/box.js';
import { allocateCells, type CellArray } from '../../model/element-type.js';
import { GridInputError } from '../../model/errors.js';
import { onFile } from '../../storage/system-errors.js';
import { likeInput, type Writer } from '../format.js';
import { mayNumberColumns } from './heading.js';

const MAX_CELLS = 2 ** 22;

/** A number that reads back as the same cell, without the digits that `f32` does not have. */
function spelled(value: number, cells: CellArray): string {
  if (!(cells instanceof Float32Array)) return String(value);
  const short = Number(value.toPrecision(7));
  return String(Math.fround(short) === value ? short : Number(value.toPrecision(9)));
}

function textOf(cells: CellArray, width: number, delimiter: string): string {
  const rows = Array.from({ length: cells.length / width }, (_, row) =>
    Array.from<number, string>(cells.subarray(row * width, (row + 1) * width), (value) =>
      spelled(value, cells),
    ),
  );
  if (mayNumberColumns(rows.slice(0, 3))) rows[0]![0] = '0.0';
  return stringify(rows, { delimiter });
}

export function writerWith(delimiter: string): Writer {
  return {
    joinable: false,
    arrange: likeInput,
    async create({ name, path, shape, type }) {
      const lengths = shape.filter((length) => length > 1);
      if (lengths.length > 2 || cellCount(shape) > MAX_CELLS) {
        throw new GridInputError(
          `Cannot write ${name}: text holds up to two axes and ${MAX_CELLS} cells, and the grid ` +
            `is ${formatShape(shape)}. Write .npy instead.`,
        );
      }
      const width = lengths.length === 2 ? lengths[0]! : 1;
      const cells = allocateCells(type, cellCount(shape));
      const finish = (): Promise<void> =>
        onFile('write', name, () => writeFile(path, textOf(cells, width, delimiter)));
      return { grid: arrayGrid(cells, shape), finish, close: async () => {} };
    },
  };
}
