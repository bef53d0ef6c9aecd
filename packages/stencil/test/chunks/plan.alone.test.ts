import type { DeviceInfo } from '@halocline/core';
import { describe, expect, test, vi } from 'vitest';
import { planningOptionsOf } from '../../src/job/execution.js';
import { makePlan } from '../../src/plan/planner.js';
import { targetOf } from '../../src/runtime/planning.js';
import { describePlan } from '../../src/plan/describe.js';
import { largestPart, partCount } from '../../src/plan/cuts.js';
import type { StencilDefinition } from '../../src/index.js';
import { loadModel } from '../../src/job/load.js';
import type { Schedule } from '../../src/plan/schedule.js';

const [MiB, GiB] = [2 ** 20, 2 ** 30];

// A machine with 128 GiB of memory and 1 TiB of disk.
vi.mock('node:os', async (original) => ({ ...(await original()), freemem: () => 2 ** 37 }));
vi.mock('node:fs', async (original) => ({
  ...(await original()),
  statfsSync: () => ({ bavail: 2 ** 28, bsize: 4096 }),
}));
vi.spyOn(process, 'constrainedMemory').mockReturnValue(0);

const gpu = {
  memory: 80 * GiB,
  unifiedMemory: false,
  limits: { maxAllocation: 20 * GiB, maxBinding: 20 * GiB },
  capabilities: { pinnedMemory: true },
} as DeviceInfo;

const fourFused: Schedule = {
  kind: 'streaming',
  steps: 4,
  lanes: 4,
  rows: 4,
  group: [32, 12],
  shuffle: true,
  reload: false,
  prefetch: 1,
  lookahead: 0,
  unroll: 1,
  concurrentGroups: 132,
};

function heat(side: number, more: Partial<StencilDefinition> = {}): StencilDefinition {
  return {
    shape: [side, side, side],
    steps: 1000,
    fields: { u: { boundary: 'nearest' } },
    update:
      'u += 0.1 * (u(-1,0,0) + u(1,0,0) + u(0,-1,0) + u(0,1,0) + u(0,0,-1) + u(0,0,1) - 6 * u);',
    ...more,
  };
}

async function planOf(stencil: StencilDefinition, options = {}, device = gpu) {
  const model = await loadModel(stencil);
  const target = targetOf({ device }, model, planningOptionsOf(model, options));
  const plan = makePlan(target, [fourFused], { isForced: true });
  return { plan: plan.partitioning, text: describePlan(device, model, plan).join('\n') };
}

async function streamOf(...args: Parameters<typeof planOf>) {
  const { plan, text } = await planOf(...args);
  if (plan.kind !== 'out-of-core') throw new Error(`Not streamed: ${text}`);
  return { ...plan, text };
}

describe('a grid that fits the device', () => {
  test('is one block', async () => {
    const { plan } = await planOf(heat(768), { memory: 8 * GiB });
    expect([plan.kind, partCount(plan.cuts)]).toEqual(['in-core', 1]);
    expect(plan.deviceBytes).toBe(2 * 4 * 768 ** 3);
  });

  test('stays there in blocks when it is past 2^31 cells', async () => {
    const { plan, text } = await planOf(heat(2048));
    expect(plan.kind).toBe('in-core');
    expect(largestPart(plan.cuts)).toEqual([2048, 2048, 410]);
    expect(text).toContain('stays on the device in 5 blocks');
  });

  test('stays there in blocks when it is past the limit for a binding', async () => {
    const device = { ...gpu, limits: { ...gpu.limits, maxBinding: 2 * GiB - 4 } };
    const { plan } = await planOf(heat(1024), {}, device);
    expect([plan.kind, partCount(plan.cuts)]).toEqual(['in-core', 3]);
  });
});

describe('a grid that does not', () => {
  test('advances far enough in each visit to hide the link, and recomputes nothing', async () => {
    const plan = await streamOf(heat(2048), { memory: 8 * GiB });
    expect(plan.deviceBytes).toBeLessThanOrEqual(8 * GiB);
    // 900 Gcell/s against 28 GB/s breaks even at 129 steps.
    expect(plan.steps).toBeGreaterThan(129);
    expect(plan.counts.filter((count) => count > 1)).toHaveLength(1);
    expect(plan.size[2]).toBe(2048);
    expect(plan.hostBytes).toBeLessThan(34 * GiB);
    expect(plan.text).toContain('32 GiB up and 32 GiB down');
    expect(plan.text).toContain('limited by the kernels');
  });

  test('is also cut across the sweep when memory is short', async () => {
    const plan = await streamOf(heat(2048), { memory: 512 * MiB });
    expect(plan.deviceBytes).toBeLessThanOrEqual(512 * MiB);
    expect(plan.counts.filter((count) => count > 1).length).toBeGreaterThan(1);
    expect(plan.text).toMatch(/halos add \d+% of recomputed cells/);
  });

  test('goes to disk when host memory is short', async () => {
    const plan = await streamOf(heat(2048), { memory: 8 * GiB, hostMemory: GiB });
    expect(plan.store).toBe('disk');
    expect(plan.hostBytes).toBeLessThanOrEqual(GiB);
    expect(plan.diskBytes).toBeGreaterThanOrEqual(32 * GiB);
  });

  test('counts the buffers of a CPU device as host memory', async () => {
    const plan = await streamOf(
      heat(812),
      { hostMemory: 512 * MiB },
      { ...gpu, unifiedMemory: true },
    );
    expect(plan.deviceBytes + plan.hostBytes).toBeLessThanOrEqual(512 * MiB);
  });

  test('names the monitor that limits its speed', async () => {
    const monitors = { change: { max: 'fabs(u - u(0,0,0))' }, heat: { sum: 'u' } };
    const options = { memory: 8 * GiB };
    const steered = await streamOf(
      heat(2048, { monitors, until: 'change < 1e-5', every: 10 }),
      options,
    );
    expect(steered.steps).toBe(10);
    expect(steered.text).toMatch(/limited by the monitor change\. .* every 10 steps/);

    const reported = await streamOf(heat(2048, { monitors, every: 50 }), options);
    expect(reported.steps).toBeGreaterThan(100);
  });
});

describe('refusals', () => {
  test.for([
    [{ chunk: [8, 8, 8], slices: [2, 2, 2] }, /either --chunk or --slices/],
    [{ chunk: [8, 0, 8] }, /--chunk 8x0x8 must be whole numbers of at least 1/],
    [{ slices: [2, 1.5, 1] }, /--slices 2x1.5x1 must be whole numbers/],
    [{ chunk: [64] }, /the grid, which is 512x512x512\. .* such as 64x64x64/],
    [{ chunk: [1, 1, 1] }, /134217728 chunks, and the limit is/],
    [{ memory: 0 }, /--memory must be a positive number/],
    [{ hostMemory: NaN }, /--host-memory must be a positive number/],
    [{ memory: 100 }, /smallest chunk needs .* of device memory .* may use 100 bytes/],
    [{ chunk: [512, 512, 256], memory: MiB }, /chunk of 512x512x256 needs .* GiB .* may use 1 MiB/],
    [{ chunk: [512, 512, 256], hostMemory: MiB }, /needs 512 MiB of host memory/],
  ])('%j', async ([options, message]) => {
    const refusal = planOf(heat(512), options);
    await expect(refusal).rejects.toThrow(message);
    await expect(refusal).rejects.toMatchObject({ inputError: true });
  });

  test('a grid that fits nowhere, with every size', async () => {
    await expect(planOf(heat(65536), { scratch: '/data' })).rejects.toThrow(
      /65536x65536x65536 takes 1 PiB, .* 72 GiB of device .* 115 GiB of host .* \/data has 1 TiB free/,
    );
  });
});
