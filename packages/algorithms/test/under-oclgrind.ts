import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { headers, histogram, sort } from '../src/index.js';
import { disguised } from './disguise.js';
import { checkSort, properties } from './properties.js';
import { anyBits, assertSame } from './values.js';

async function race(context) {
  const program = await context.build('kernel void race(global int *x) { *x = get_global_id(0); }');
  await program.kernel('race').launch({ global: 8, args: [context.buffer(Int32Array, 1)] });
}

/** A full tile and a ragged one, of the largest size that each algorithm has. */
const lengths = { map: 2054, random: 4102, sum: 8197, 'argmin and argmax': 1030, sort: 4101 };

async function algorithms(context) {
  for (const [name, property] of Object.entries(properties))
    await property(context, lengths[name] ?? 8197);
  await checkSort(context, anyBits(Int16Array, 300), Float64Array);
  await histogram(context.buffer(anyBits(Uint16Array, 300)), {
    bins: 2 ** 16,
    range: [0, 2 ** 16],
  });
  const program = await context.build([
    headers.workGroup,
    `kernel void thrice(global int *x) {
      local int scratch[35];
      const int before = group_scan_exclusive_add_int(1, scratch);
      x[before] = group_reduce_max_int(before, scratch) + group_scan_inclusive_min_int(before, scratch);
    }`,
  ]);
  await program
    .kernel('thrice')
    .launch({ global: [7, 5], local: [7, 5], args: [context.buffer(Int32Array, 35)] });
}

const context = await openContext({ backends: [opencl] });
await algorithms(context);
const nvidia = await openContext({
  backends: [disguised(opencl, { type: 'gpu', vendor: 'NVIDIA' })],
});
const values = anyBits(Uint8Array, 6150);
const keys = nvidia.buffer(values);
await sort(keys);
assertSame(await keys.read(), values.toSorted());
const serial = await openContext({ backends: [disguised(opencl, { type: 'cpu' })] });
for (const property of Object.values(properties)) await property(serial, 4101);
// Shows that Oclgrind was watching.
console.error('A planted race:');
await race(context);
console.log(`${context.device.name}: done`);
