import type { Context } from '@halocline/core';
import { bytesPerItem, groupSize } from './program.js';
import { Random } from './random.js';

const itemCount = 4 * groupSize;

/** All that a random program computes. */
export interface Results {
  readonly hashes: BigUint64Array;
  readonly memory: Uint8Array;
}

/** Runs a program of `generateProgram` on memory that is the same every time. */
export async function runProgram(context: Context, source: string): Promise<Results> {
  const random = new Random(0);
  const noise = Uint8Array.from({ length: itemCount * bytesPerItem }, () => random.word());
  await using program = await context.build(source, { options: '-w', cache: false });
  await using hashes = context.buffer(BigUint64Array, itemCount);
  await using memory = context.buffer(noise);
  const args = { hashes, memory };
  program.kernel('run').launch({ global: [itemCount], local: [groupSize], args });
  return { hashes: await hashes.read(), memory: await memory.read() };
}

/**
 * Deletes statements and blocks, last first, for as long as the program keeps its fault.
 * `hasFault` must say no to a program that does not build.
 */
export async function reduceProgram(
  source: string,
  hasFault: (candidate: string) => Promise<boolean>,
): Promise<string> {
  let lines = source.split('\n');
  const indentOf = (line: string): number => line.search(/\S/);
  for (let indent = 2; lines.some((line) => indentOf(line) >= indent); indent += 2) {
    for (let start = lines.length - 1; start >= 0; start--) {
      const line = lines[start]!;
      if (indentOf(line) !== indent || /^ *(\}|return|hashes)/.test(line)) continue;
      const isLast = (other: string, index: number): boolean =>
        index >= start && indentOf(other) === indent && !other.endsWith('{');
      const candidate = lines.toSpliced(start, lines.findIndex(isLast) - start + 1);
      if (await hasFault(candidate.join('\n'))) lines = candidate;
    }
  }
  return lines.join('\n');
}
