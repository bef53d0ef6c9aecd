import { UnsupportedError } from '@halocline/core';
import { expect, test } from 'vitest';
import { sum } from '../src/index.js';
import { bothBackends, onEach } from './devices.js';
import { typedProperties } from './typed-properties.js';

const integers = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
];
const types = [...integers, BigInt64Array, BigUint64Array, Float32Array, Float64Array];

/** Each pair costs a build, so these are the ones with code of their own. */
const chosen = {
  opencl: {
    'sum and dot': [BigInt64Array],
    scan: [Float64Array],
    sort: [Float64Array],
    histogram: [Uint8Array],
    random: [Float64Array],
  },
  webgpu: {
    map: [Uint8ClampedArray],
    extremes: [Int8Array],
    scan: [Int16Array],
    sort: [Float32Array],
    histogram: [BigInt64Array],
    compact: [Uint16Array],
    random: [BigUint64Array],
  },
};

onEach(bothBackends, (rig) => {
  const typesFor = (name) =>
    process.env.HALOCLINE_TEST_EVERY_TYPE
      ? types.filter((type) => type !== Float64Array || rig.name === 'opencl')
      : (chosen[rig.name][name] ?? []);
  for (const [name, property] of Object.entries(typedProperties)) {
    for (const type of typesFor(name)) {
      test(`${name} of a ${type.name} agrees with a plain loop`, () =>
        property(rig.context, type, 9003));
    }
  }
});

onEach({ webgpu: bothBackends.webgpu }, (rig) => {
  test('doubles are refused where the device has none', async () => {
    const refusal = sum(rig.context.buffer(Float64Array, 3));
    await expect(refusal).rejects.toThrow(UnsupportedError);
    await expect(refusal).rejects.toThrow('lacks the capability fp64');
  });
});
