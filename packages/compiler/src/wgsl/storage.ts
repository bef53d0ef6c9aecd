/** Declares the WGSL variable that stands for each region. */
import { readLanes } from '../fold/bytes.js';
import type { PointerAnalysis } from '../lower/analysis/pointers.js';
import { chooseViews } from '../lower/analysis/views.js';
import type { Region } from '../lower/ir.js';
import { elementOf } from '../types/types.js';
import type { Storage } from './context.js';
import type { Names } from './names.js';
import { fromLanes, scalarLiteral, wgslType } from './representation.js';

const LINE_WIDTH = 100;

export function nameStorages(pointers: PointerAnalysis, names: Names): Map<Region, Storage> {
  const storages = new Map<Region, Storage>();
  for (const [region, view] of chooseViews(pointers)) {
    const length =
      region.size === undefined ? undefined : Math.max(1, Math.ceil(region.size / view.cell.size));
    const number = pointers.regionNumbers.get(region)!;
    storages.set(region, { ...view, region, name: names.claim(region.name), number, length });
  }
  return storages;
}

/** `lengthName` is the `override` that sizes a `local` argument. */
export function storageType({ cell, isAtomic, length }: Storage, lengthName?: string): string {
  const cellType = isAtomic ? `atomic<${wgslType(cell)}>` : wgslType(cell);
  if (length === 1) return cellType;
  const count = length ?? lengthName;
  return count === undefined ? `array<${cellType}>` : `array<${cellType}, ${count}>`;
}

/** A `constant` variable or a string. One that holds an address is written as the kernel starts. */
export function tableDeclaration(storage: Storage, contents: Uint8Array): string {
  const { cell, name, length = 0 } = storage;
  const padded = new Uint8Array(length * cell.size);
  padded.set(contents);
  const view = new DataView(padded.buffer);
  const element = elementOf(cell);
  const cells = Array.from({ length }, (_, index) => {
    const lanes = readLanes(view, index * cell.size, cell);
    const literals = lanes.map((lane) => scalarLiteral(element, lane));
    return fromLanes(cell, literals).text;
  });
  const type = storageType(storage);
  const head = `${storage.isWritten ? 'var<private>' : 'const'} ${name}`;
  if (length === 1) return `${head}: ${type} = ${cells[0]};`;
  return `${head} = ${type}(\n${wrapList(cells).join('\n')}\n);`;
}

function wrapList(items: readonly string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const hasRoom = (lines.at(-1)?.length ?? Infinity) + item.length + 2 <= LINE_WIDTH;
    lines.push(`${hasRoom ? lines.pop() : ' '} ${item},`);
  }
  return lines;
}
