// The kernels of a GPU that lets work-groups wait for each other, on a software driver.
import { webgpu } from '@halocline/webgpu';
import { expect, test } from 'vitest';
import { scan } from '../src/index.js';
import { tuningFor } from '../src/device/tuning.js';
import { disguised, onEach } from './devices.js';
import { properties, runningResults } from './properties.js';
import { anyBits, assertSame } from './values.js';

// lavapipe ends a loop after 65,535 rounds, which a wait for another thread could exceed.
process.env.LP_NUM_THREADS = '1';

const nvidia = { type: 'gpu', vendor: 'NVIDIA', limits: { maxBinding: 2 ** 22 } };

onEach({ 'a device that claims to be an NVIDIA GPU': disguised(webgpu, nvidia) }, (rig) => {
  test('only such a device gets the scan that waits', () => {
    const { device } = rig.context;
    expect(tuningFor(device).mayWait).toBe(true);
    expect(tuningFor({ ...device, vendor: 'Apple' }).mayWait).toBe(false);
  });

  // The longest reaches the third level of the tree where subgroups are small, and a second window.
  test.each([1, 8191, 8192, 8193, 2 ** 21 + 20_001])('scans %i elements in order', (length) =>
    properties['scan with an operator that does not commute'](rig.context, length),
  );

  test('passes 64 bits from tile to tile', async () => {
    const values = anyBits(Int32Array, 70_001);
    using sums = await scan(rig.context.buffer(values), { type: BigInt64Array });
    assertSame(
      await sums.read(),
      runningResults(values, BigInt64Array, (a, b) => a + BigInt(b), 0n),
    );
  });
});
