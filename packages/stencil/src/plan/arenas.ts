/**
 * Where a kernel would take more buffers than its device allows, they are cut from a few arenas, each
 * of which counts as one. WebGPU builds a kernel anew for each way in which its buffers share arenas.
 * So fields that pass buffers to each other get one arena, with their spares, and never leave it.
 */
import type { DeviceInfo } from '@halocline/core';
import type { Table } from '../ir/graph/node.js';
import type { Model } from '../ir/model.js';
import { bytesOfFields, fieldAt } from '../ir/reach.js';
import { groupBy, range } from '../ir/space.js';
import { bufferKindOf } from './effect.js';
import { fusionOf } from './fusion.js';

export const takesArenas = (model: Model, { limits }: DeviceInfo): boolean =>
  fusionOf(model).storage.bufferArguments > limits.maxBufferArguments;

export const kindOf = (model: Model, field: number): string => bufferKindOf(fieldAt(model, field));

/** Larger tables are seldom many, and keep their own buffers. */
const MOST_TABLE_BYTES = 2 ** 20;

/** The tables that share an arena. */
export function tablesInArena(model: Model, device: DeviceInfo): Table[] {
  if (!takesArenas(model, device)) return [];
  const { tables } = fusionOf(model).storage;
  const { maxBinding, subBufferAlignment } = device.limits;
  const most = Math.min(MOST_TABLE_BYTES, maxBinding / tables.length - subBufferAlignment);
  const small = tables.filter(({ values }) => values.byteLength <= most);
  return small.length > 1 ? small : [];
}

/** The sets of fields of which one is a copy of another. */
function traders(model: Model): number[][] {
  let sets = range(model.fields.length).map((field) => [field]);
  for (const { field, value } of fusionOf(model).stages.flatMap(({ updates }) => updates)) {
    if (
      value.kind !== 'read' ||
      value.offset.some(Boolean) ||
      kindOf(model, field) !== kindOf(model, value.field)
    )
      continue;
    const joined = sets.filter((set) => set.includes(field) || set.includes(value.field));
    sets = [...sets.filter((set) => !joined.includes(set)), joined.flat()];
  }
  return sets;
}

/**
 * For each arena, the field of each of its buffers. They are as small as can be, and do not depend on a block's size.
 * Undefined where fields are of too many kinds for that.
 */
export function arenasOf(model: Model, { limits }: DeviceInfo): number[][] | undefined {
  const { held, otherArguments } = fusionOf(model).storage;
  const arenas = traders(model).map((fields) => held.filter((field) => fields.includes(field)));
  while (arenas.length + otherArguments > limits.maxBufferArguments) {
    const bySize = (a: number[], b: number[]): number =>
      bytesOfFields(model, a) - bytesOfFields(model, b);
    const pairs = [...groupBy(arenas.toSorted(bySize), ([field]) => kindOf(model, field!)).values()]
      .filter(({ length }) => length > 1)
      .map(([one, other]) => [one!, other!] as const);
    const [smallest] = pairs.sort((a, b) => bySize(a.flat(), b.flat()));
    if (!smallest) return undefined;
    arenas.splice(arenas.indexOf(smallest[1]), 1);
    smallest[0].push(...smallest[1]);
  }
  return arenas;
}
