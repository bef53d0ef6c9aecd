import { expect, test } from 'vitest';
import { vendorOf } from '../src/index.js';

test.each([
  ['NVIDIA Corporation', 'NVIDIA'],
  ['Advanced Micro Devices, Inc.', 'AMD'],
  ['AuthenticAMD', 'AMD'],
  ['GenuineIntel', 'INTEL'],
  ['Intel(R) Corporation', 'INTEL'],
  ['Apple', 'APPLE'],
  ['ARM', 'ARM'],
  ['QUALCOMM', 'QUALCOMM'],
  ['Imagination Technologies', 'IMAGINATION'],
  ['Harman', 'OTHER'],
])('%s is DEVICE_VENDOR_%s', (vendor, name) => expect(vendorOf({ vendor })).toBe(name));
