import { expect, test } from 'vitest';
import { differences, integers, native, records, translated } from './both-backends.js';

const seeds = Number(process.env.HALOCLINE_JUMP_SEEDS ?? 2);
const labelCount = 5;

/** A function of nested branches, loops and switches, with jumps between any two places. */
function tangle(name: string, random: () => number) {
  const below = (limit: number) => (random() >>> 0) % limit;
  let placed = 0;
  const bit = () => `(trace >> ${8 + below(16)} & 1)`;
  const list = (depth: number, jumps: string[]) =>
    Array.from({ length: 1 + below(3) }, () => statement(depth, jumps)).join('\n');
  const statement = (depth: number, jumps: string[]) => {
    const inLoop = () => list(depth - 1, ['break', 'continue']);
    const clause = (head: string) => `${head}:; ${list(depth - 1, [...jumps, 'break'])}`;
    const kinds = [
      () => `trace = trace * 2654435761u + ${below(1000)};`,
      () => `if (${bit()} && fuel-- > 0) goto place${below(labelCount)};`,
      () => (placed < labelCount ? `place${placed++}: trace = trace * 40503u + 1;` : 'trace++;'),
      () => (jumps.length > 0 ? `if (${bit()}) ${jumps[below(jumps.length)]};` : 'trace--;'),
      () => `if (${bit()}) { ${list(depth - 1, jumps)} } else { ${list(depth - 1, jumps)} }`,
      () => `for (; fuel-- > 0 && (trace & 0x300); trace *= 69069u) { ${inLoop()} }`,
      () => `do { ${inLoop()} } while (fuel-- > 0 && ${bit()});`,
      () => `switch (trace >> 30) { ${['case 0', 'default', 'case 2'].map(clause).join('\n')} }`,
    ];
    return kinds[below(depth > 0 ? kinds.length : 4)]();
  };
  const body = [list(3, []), list(3, [])];
  while (placed < labelCount) body.splice(below(3), 0, `place${placed++}: trace ^= trace >> 7;`);
  return `uint ${name}(uint trace) { int fuel = 30;\n${body.join('\n')}\nreturn trace; }`;
}

test.each(Array.from({ length: seeds }, (_, seed) => seed))(
  'tangled jumps, seed %i',
  async (seed) => {
    const random = integers(seed);
    const names = Array.from({ length: 8 }, (_, index) => `tangle${index}`);
    const source = `${names.map((name) => tangle(name, random)).join('\n')}
    kernel void all_tangles(global uint *out, global const uint *in) {
      int id = get_global_id(0);
      ${names.map((name, index) => `out[256 * id + ${index}] = ${name}(in[id]);`).join('\n')}
    }`;
    const run = async (context) => records(context, await context.build(source), 'all_tangles');
    expect(differences(await run(translated), await run(native))).toEqual([]);
  },
);
