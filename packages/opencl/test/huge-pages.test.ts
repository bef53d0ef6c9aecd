import { readFileSync } from 'node:fs';
import { openContext } from '@halocline/core';
import { expect, test } from 'vitest';
import { opencl } from '../src/index.js';

/** The mebibytes of this process that have asked for huge pages. */
function advised() {
  const mappings = readFileSync('/proc/self/smaps', 'utf8').matchAll(
    /^Size: +(\d+)[^]*?^VmFlags:(.*)/gm,
  );
  const asking = [...mappings].filter(([, , flags]) => flags.includes(' hg'));
  return asking.reduce((sum, [, kibibytes]) => sum + Number(kibibytes) / 1024, 0);
}

test.runIf(process.platform === 'linux')(
  "PoCL's large buffers lie in huge pages, until the last command that uses them has ended",
  async () => {
    await using context = await openContext({ backends: [opencl], device: 'portable:cpu' });
    const program = await context.build(
      'kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }',
    );
    const length = 1 << 24;
    const before = advised();
    const buffer = context.buffer(new Int32Array(length).fill(3));
    expect(advised() - before).toBeGreaterThanOrEqual(60);

    program.kernel('twice').launch({ global: length, args: [buffer.subBuffer({})] });
    const ends = [0, length - 1].map((offset) => buffer.read({ offset, length: 1 }));
    buffer.close();
    expect(await Promise.all(ends)).toEqual([Int32Array.of(6), Int32Array.of(6)]);
    await expect.poll(advised, { timeout: 30_000 }).toBeLessThanOrEqual(before);
  },
);
