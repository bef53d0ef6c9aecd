import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
import { Random } from '../../../../apps/bench/src/random-programs/random.js';
import { call, constant, convert, operation, place, select } from '../../src/ir/graph/build.js';
import { evaluate } from '../../src/ir/graph/evaluate.js';
import { Intervals } from '../../src/ir/graph/intervals.js';
import { inOrder } from '../../src/ir/graph/walk.js';
import {
  createSimulation,
  explainStencil,
  runJob,
  type StencilDefinition,
} from '../../src/index.js';
import { binderOf, resolveStencil } from '../../src/job/load.js';
import { galleryFile } from '../gallery/gallery.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { valuesOf } from '../rig/cells.js';
import { temporaryFolder } from '../rig/folder.js';
import { streamingWith } from '../rig/schedules.js';

const at = temporaryFolder();
const onOpenCL = rigOf(opencl);

const stencilOf = (more: Partial<StencilDefinition>): StencilDefinition => ({
  shape: [8],
  tables: { w: [1, 2, 3] },
  fields: { u: { init: 'x', boundary: 'nearest' } },
  update: 'u += 1;',
  ...more,
});

test('intervals hold every value of random graphs, also where a condition is assumed', () => {
  const random = new Random(1);
  const binary = 'add subtract multiply divide remainder and or xor shiftLeft shiftRight'.split(
    ' ',
  );
  const condition = (depth: number) => {
    const [a, b] = random.chance(0.5) ? [whole(depth), whole(depth)] : [real(depth), real(depth)];
    const test = operation(random.pick(['less', 'lessEqual', 'equal', 'notEqual']), a, b);
    return random.chance(0.2) ? operation(random.pick(['and', 'or']), test, condition(0)) : test;
  };
  const real = (depth: number) => {
    if (depth === 0)
      return random.chance(0.6)
        ? convert('f32', whole(0))
        : constant('f32', random.pick([0, 0.3, -2.5, NaN]));
    const [a, b] = [real(depth - 1), real(depth - 1)];
    if (random.chance(0.3)) return call(random.pick(['fabs', 'floor', 'sqrt', 'log']), 'f32', [a]);
    return random.chance(0.3)
      ? call(random.pick(['fmin', 'fmax']), 'f32', [a, b])
      : operation(random.pick(binary.slice(0, 4)), a, b);
  };
  const whole = (depth: number) => {
    if (depth === 0)
      return random.chance(0.6)
        ? place(random.pick([0, 1]))
        : constant('i32', random.pick([-3, 0, 1, 2, 5, 2 ** 30]));
    if (random.chance(0.2)) return convert('i32', real(depth - 1));
    const [a, b] = [whole(depth - 1), whole(random.below(depth))];
    return random.chance(0.3)
      ? select(condition(random.below(depth)), a, b)
      : operation(random.pick(binary), a, b);
  };
  const misses = [];
  for (let graph = 0; graph < 400; graph++) {
    const [value, test] = [whole(1 + random.below(3)), condition(random.below(2))];
    const order = inOrder([value, test]);
    const lows = [random.below(8) - 5, random.below(8) - 5];
    const ofLeaf = (leaf) =>
      leaf.kind === 'place' ? { low: lows[leaf.axis], high: lows[leaf.axis] + 3 } : undefined;
    const anywhere = new Intervals(order, ofLeaf);
    const there = [false, true].map(
      (holds) => new Intervals(order, ofLeaf, anywhere.assuming(test, holds)),
    );
    for (let cell = 0; cell < 16; cell++) {
      const input = (leaf) =>
        leaf.kind === 'place' ? lows[leaf.axis] + ((cell >> (2 * leaf.axis)) & 3) : undefined;
      const found = evaluate(value, input);
      for (const { low, high } of [anywhere, there[evaluate(test, input)]].map((each) =>
        each.of(value),
      )) {
        if (!(low <= found && found <= high)) misses.push({ graph, found, low, high });
      }
    }
  }
  expect(misses).toEqual([]);
});

test.each([
  'u = w[clamp((int)u, 0, 2)] + w[(int)clamp(u, 0, 2)] + w[abs((int)u) % 3];',
  'int i = u; if (i >= 0 && i < 3) u = w[i];',
  'int i = u; if (i < 0 || i > 2) return; u = w[i];',
  'int i = u; u = w[i < 0 ? 0 : i > 2 ? 2 : i];',
  'int i = u; if ((uint)i < 3) u = w[i];',
  'if (u >= 0 && u < 3) u = w[(int)u];',
  'u = w[(x + t % 3) % 3] + w[x - x / 3 * 3];',
  'int i = u; if (i != 0) u = (real)(6 / i);',
  'for (int i = 0; i < 1000; i++) u = sin(u) + w[i % 3];',
  'int i = 0; while (i < 3 && u > w[i]) i++; u = i;',
])('%s needs no memory for a guard', async (update) => {
  const options = { context: await onOpenCL.context() };
  const memoryOf = async (stencil) => (await explainStencil(stencil, options)).memory;
  expect(await memoryOf(stencilOf({ update }))).toBe(await memoryOf(stencilOf({})));
});

test('no shipped stencil needs a guard', async () => {
  const files = readdirSync(dirname(galleryFile('life')));
  for (const file of files.filter((name) => name.endsWith('.yaml'))) {
    const stencil = await resolveStencil(galleryFile(file.replace('.yaml', '')), {});
    const shape = stencil.definition.shape ? undefined : [512, 512, 512];
    const { guards } = (await binderOf(stencil, { shape }, { assumeShape: true })).bind().model;
    // Only the run can tell how far a sample goes.
    const rules = guards.rules.filter(({ kind }) => kind !== 'reach');
    expect(rules, file).toEqual([]);
  }
});

onEachBackend('at run time', (rig) => {
  test.each<[Partial<StencilDefinition>, RegExp]>([
    [{ update: 'u = w[(int)u];' }, /index 7 is outside w[^]*w\[\(int\)u\]/],
    [{ update: 'for (int i = 0; i < u; i++) u -= 0.01 * w[i];' }, /index 3 is outside w/],
    [{ fields: { u: { init: '-x' }, v: { init: 'w[(int)u]' } } }, /index -7 is outside w/],
    [{ monitors: { m: { sum: 'w[(int)u]' } } }, /index 8 is outside w/],
    [{ probes: { p: { value: 'w[(int)u]', at: [4.5] } } }, /index 5 is outside w/],
    [{ sources: [{ field: 'u', at: [4], add: 'w[(int)u]' }] }, /index 5 is outside w/],
    [{ monitors: { m: { max: 'u' } }, until: 'w[(int)m] > 1' }, /index 8 is outside w/],
    [{ steps: 9, scalars: { s: { init: 0, next: 's + w[(int)s]' } } }, /index 3 is outside w/],
    [{ steps: 99, update: 'u = w[t];', until: 't > 50' }, /index 3 is outside w, at t = 3/],
    [
      {
        steps: 9,
        scalars: { s: { init: 0, next: 's + 1' } },
        fields: { u: { boundary: { value: 'w[(int)s]' } } },
        update: 'u = u(1);',
      },
      /index 3 is outside w/,
    ],
    [
      { steps: 32, fields: { n: { type: 'i32', init: 1 } }, update: 'n *= 2;' },
      /too large for an int/,
    ],
    [{ fields: { n: { type: 'i32', init: 'x' } }, update: 'n = 8 / n;' }, /by zero/],
    [{ update: 'u = abs((int)u) - 3;' }, /abs makes it unsigned/],
  ])('refuses %j', async (more, message) => {
    const options = { context: await rig.context(), tune: 'never' } as const;
    const run = async () => {
      await using simulation = await createSimulation(stencilOf(more), options);
      await simulation.run();
    };
    await expect(run()).rejects.toThrow(message);
  });

  // The index leaves the table at one cell, in one step in the middle of a launch, and nowhere in halos.
  const passing = (step: number) =>
    stencilOf({
      shape: [40, 24],
      steps: 6,
      fields: { u: { init: 'x == 33 && y == 20', boundary: 100 } },
      update: `u = x > 0 && u(-1,0) == 1 ? w[(int)u(-1,0) * (t == ${step} ? 4 : 0)] : 0;`,
    });

  test.each([
    ...(rig.backend === 'opencl' ? [{ schedule: { kind: 'tiles', steps: 3, tile: [24, 8] } }] : []),
    { schedule: streamingWith({ steps: 3 }) },
    { schedule: { kind: 'patches', steps: 3, group: [16, 8, 1], cells: 2 } },
    { chunk: [16, 8] },
  ] as const)('an index counts only on a branch that is taken, with %j', async (options) => {
    await using simulation = await createSimulation(passing(5), {
      context: await rig.context(),
      ...options,
    });
    await simulation.step(3);
    expect((await valuesOf(simulation)).indexOf(1)).toBe(20 * 40 + 36);
    await expect(simulation.step(3)).rejects.toThrow(/index 4 is outside w/);
  });

  test('a wavelet may run out, and a table may not, however far a program steps', async () => {
    await using simulation = await rig.run(
      stencilOf({
        shape: [2],
        steps: 5,
        functions: 'constant real shots[2][2] = {{1, 2}, {0, 0}};',
        tables: { w: [1, 1, 1, 1, 1, 1] },
        update: 'u += shots[t][x] * w[t];',
      }),
    );
    await simulation.step();
    expect(await valuesOf(simulation)).toEqual([1, 3]);
    await expect(simulation.step()).rejects.toThrow(/index 6 is outside w, at t = 6/);
  });
});

test('a guarded run resumes, and saves no step that broke a rule', async () => {
  const stencil = stencilOf({ fields: { u: {} }, update: 'u += w[(int)u] > 0;' });
  const checkpoint = { path: at('guarded.zarr'), resume: true };
  const run = async (steps: number) =>
    runJob(stencil, { context: await onOpenCL.context(), steps, checkpoint });
  await run(2);
  expect(readdirSync(checkpoint.path).filter((name) => !/^\.|^records/.test(name))).toEqual(['u']);
  await expect(run(4)).rejects.toThrow(/index 3 is outside w/);
  await run(3);
  await expect(run(4)).rejects.toThrow(/index 3 is outside w/);
});
