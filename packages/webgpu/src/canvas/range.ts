import { Library, UnsupportedError, type DeviceBuffer, type Range } from '@halocline/core';
import { checkOptions, checkRange } from '@halocline/core/internal';

const scalarNames: Readonly<Record<string, string>> = {
  Float32Array: 'float',
  Int32Array: 'int',
  Uint32Array: 'uint',
  Int16Array: 'short',
  Uint16Array: 'ushort',
  Int8Array: 'char',
  Uint8Array: 'uchar',
};

/** Atomics take only integers. With its other bits flipped if it is negative, a float sorts as one. */
const source = `
  kernel void extremes(global const CELL *cells, uint start, uint end, global int *found) {
    int low = INT_MAX, high = INT_MIN;
    for (uint i = start + get_global_id(0); i < end; i += get_global_size(0)) {
      int bits = as_int((float)cells[i]);
      if ((bits & 0x7f800000) == 0x7f800000) continue;
      int key = bits < 0 ? bits ^ INT_MAX : bits;
      low = min(low, key);
      high = max(high, key);
    }
    atomic_min(found, low);
    atomic_max(found + 1, high);
  }`;

const INT_MAX = 2 ** 31 - 1;
const CELLS_PER_ITEM = 256;
const GROUP = 64;

const libraries = new Map<string, Library>();

export function checkDrawable({ type }: DeviceBuffer): string {
  const scalar = scalarNames[type.name];
  if (scalar) return scalar;
  throw new UnsupportedError(
    `A buffer of ${type.name} cannot be drawn. Use at most 32 bits a cell.`,
  );
}

/**
 * The least and the greatest finite value in a buffer or a part of it, as `f32`, or nothing if there
 * is none. Only those two numbers leave the device.
 */
export async function finiteRange(
  cells: DeviceBuffer,
  part: Range = {},
): Promise<[low: number, high: number] | undefined> {
  checkOptions(part, 'finiteRange', ['offset', 'length']);
  const { offset: start, length } = checkRange(part, cells.length, 'look at');
  const CELL = checkDrawable(cells);
  if (!libraries.has(CELL)) libraries.set(CELL, new Library(source, { defines: { CELL } }));
  const kernel = await libraries.get(CELL)!.kernel(cells.context, 'extremes');
  using found = cells.context.buffer(Int32Array.of(INT_MAX, -INT_MAX - 1));
  const args = { cells, start, end: start + length, found };
  const global = Math.max(1, Math.ceil(length / CELLS_PER_ITEM));
  kernel.launch({ global, local: GROUP, roundUp: true, args });
  const keys = await found.read();
  if (keys[0]! > keys[1]!) return undefined;
  const [low, high] = new Float32Array(keys.map((key) => (key < 0 ? key ^ INT_MAX : key)).buffer);
  return [low!, high!];
}
