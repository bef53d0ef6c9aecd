import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { afterAll } from 'vitest';
import { webgpu } from '../../src/index.js';

/** The native driver gives the expected values. */
export const native = await openContext({ backends: [opencl] });
export const translated = await openContext({ backends: [webgpu] });
afterAll(() => Promise.all([native.close(), translated.close()]));

/** A seeded stream of 32-bit integers. */
export function integers(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) ^ (mixed >>> 13);
  };
}

/** What each of 64 work-items recorded, as `programs/record.h` lays it out. */
export async function records(context, program, name: string) {
  const out = context.buffer(Int32Array, 64 * 256);
  const input = context.buffer(Int32Array.from({ length: 512 }, integers(1)));
  program.kernel(name).launch({ global: [64], local: [16], args: [out, input] });
  return out.read();
}

/** The first few records that differ. */
export function differences(actual: Int32Array, expected: Int32Array) {
  const indices = [...expected.keys()].filter((index) => actual[index] !== expected[index]);
  return indices
    .slice(0, 8)
    .map((at) => `item ${at >> 8}, word ${at & 255}: ${actual[at]}, not ${expected[at]}`);
}
