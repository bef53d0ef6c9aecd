/**
 * The part of a streaming kernel that gives its warps two roles. Producers lie in a tile's margins and
 * own no cell, so they have time and registers to fill the rings. The others only compute.
 */
import type { DeviceInfo } from '@halocline/core';
import type { Tiling } from '../../plan/tiling.js';
import { BARRIER, indent } from '../expression.js';

function printIf(condition: string, { producers }: Tiling, lines: readonly string[]): string[] {
  if (!producers || lines.length === 0) return [...lines];
  return [`if (${condition}) {`, ...indent(lines), '}'];
}

export const byProducers = (tiling: Tiling, lines: readonly string[]): string[] =>
  printIf('is_producer', tiling, lines);

export const byConsumers = (tiling: Tiling, lines: readonly string[]): string[] =>
  printIf('!is_producer', tiling, lines);

export const printBarrier = ({ producers }: Tiling): string =>
  producers ? 'async_item_barrier();' : BARRIER;

/** A work-item's number among those that fill the rings. */
export function printFiller({ producers, workItems }: Tiling): string {
  if (!producers) return 'item';
  const [first, last] = producers;
  return `item < ${first}u ? item : item - ${workItems - first - last}u`;
}

/**
 * Where a barrier allows it, each role gets a march of its own. In one march for both, a compiler
 * keeps two copies of each value that a consumer carries, and the kernel takes twice as long.
 */
export function printRoles(
  { producers, workItems }: Tiling,
  { hasAsyncCopies }: DeviceInfo,
  march: readonly string[],
): readonly string[] {
  if (!producers) return march;
  const test = `item < ${producers[0]}u || item >= ${workItems - producers[1]}u`;
  const marchAs = (role: string): string[] => [`const bool is_producer = ${role};`, ...march];
  if (!hasAsyncCopies) return marchAs(test);
  return [
    '// The shuffle tells the compiler that a whole warp goes the same way.',
    `if (sub_group_shuffle((uint)(${test}), 0u) != 0u) {`,
    ...indent(marchAs('true')),
    '} else {',
    ...indent(marchAs('false')),
    '}',
  ];
}
