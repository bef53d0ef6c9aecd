import type { Program } from '@halocline/core';

/** A kernel that stores integer expressions, for `runProbe`. */
export function probeSource(...expressions: string[]): string {
  const stores = expressions.map((expression, index) => `out[${index}] = ${expression};`);
  return `kernel void probe(global int *out) { ${stores.join(' ')} }\n`;
}

/** The first `count` values that a program's `probe` kernel stores. */
export async function runProbe(program: Program, count = 1): Promise<number[]> {
  using out = program.context.buffer(Int32Array, count);
  program.kernel('probe').launch({ global: 1, args: [out] });
  return [...(await out.read())];
}
