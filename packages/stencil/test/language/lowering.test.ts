import { readFileSync } from 'node:fs';
import { analyze } from '@halocline/compiler';
import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { beforeAll, describe, expect, it } from 'vitest';
import { analyse } from '../../src/language/analysis/analyse.js';
import type { StencilDefinition } from '../../src/language/file/definition.js';
import { defineStencil } from '../../src/language/file/stencil.js';
import { constant, read, valueOf } from '../../src/ir/graph/build.js';
import { rowOf } from '../../src/ir/binding.js';
import { inOrder, nodesOf } from '../../src/ir/graph/walk.js';
import { threefry } from '../../src/language/lower/random.js';
import type { Stage } from '../../src/ir/model.js';
import { onEachBackend } from '../rig/backends.js';
import { valuesOf } from '../rig/cells.js';

const functions = readFileSync(new URL('lowering.cl', import.meta.url), 'utf8');
const cases = analyze(functions, {})
  .functions.map(({ name }) => name)
  .filter((name) => name.startsWith('case_'));
const SIDE = 17;
const CELLS = SIDE * SIDE;

let expected: Int32Array;

beforeAll(async () => {
  await using context = await openContext({ backends: [opencl] });
  const calls = cases.map(
    (name, index) => `out[${index * CELLS} + i] = ${name}(i % ${SIDE} - 8, i / ${SIDE} - 8);`,
  );
  const program = await context.build(
    `${functions}\nkernel void all_cases(global int *out) {
       int i = get_global_id(0);\n${calls.join('\n')}\n}`,
  );
  const out = context.buffer(Int32Array, cases.length * CELLS);
  program.kernel('all_cases').launch({ global: [CELLS], local: [1], args: [out] });
  expected = await out.read();
});

onEachBackend('lowered code', ({ run }) => {
  let actual: number[];
  beforeAll(async () => {
    const simulation = await run(
      {
        shape: [SIDE, SIDE],
        functions,
        fields: { out: { type: 'i32', components: cases.length } },
        update: cases.map((name, index) => `out[${index}] = ${name}(x - 8, y - 8);`).join('\n'),
      },
      { schedule: 'plain' },
    );
    actual = await valuesOf(simulation);
  });

  it.each(cases)("agrees with the driver's compiler in %s", (name) => {
    const start = cases.indexOf(name) * CELLS;
    expect(actual.slice(start, start + CELLS)).toEqual([...expected.slice(start, start + CELLS)]);
  });
});

function updatesOf(update: string, rest: Partial<StencilDefinition> = {}) {
  const fields = { u: { boundary: 'wrap' as const }, v: {} };
  const { model } = analyse(defineStencil({ shape: [8], fields, update, ...rest }));
  return (model.run.body[0] as Stage | undefined)?.updates ?? [];
}

const graphOf = (update: string, rest?: Partial<StencilDefinition>) =>
  updatesOf(update, rest).map(({ value }) => value);

describe('graphs', () => {
  it.each(['f32', 'f64', 'u8', 'i16'] as const)('hold a copy of %s as the bare read', (type) => {
    const updates = updatesOf('v = u(0);', { fields: { u: { type }, v: { type } } });
    expect(updates).toHaveLength(1);
    expect(updates[0]).toMatchObject({ field: 1, value: { kind: 'read', field: 0 } });
  });

  it('have no update for a field that keeps its value', () => {
    expect(updatesOf('u = u(0); if (nx < 0) v = 1;')).toEqual([]);
  });

  it('are the same however the control flow is written', () => {
    const plain = graphOf('u = u < 0 ? 1.0 : u < 5 ? 2.0 : 3.0;');
    expect(graphOf('if (u < 0) { u = 1; return; } if (u < 5) u = 2; else u = 3;')[0]).toBe(
      plain[0],
    );
  });

  it('unroll a long loop whose counter is an offset', () => {
    const graph = graphOf('for (int i = 1; i <= 150; i++) u += u(i);');
    expect(nodesOf('read', graph)).toHaveLength(151);
    expect(nodesOf('loop', graph)).toEqual([]);
  });

  it('keep a long loop that needs no unrolling', () => {
    const graph = graphOf('for (int i = 0; i < 1000000; i++) u = u * u + u(1);');
    expect(nodesOf('loop', graph)).toHaveLength(1);
    expect(inOrder(graph).length).toBeLessThan(20);
  });

  it('fold a long loop of constants', () => {
    const graph = graphOf('int n = 0; for (int i = 0; i < 500; i++) n += i % 250 == 0; u = u(n);');
    expect(graph).toEqual([read('f32', 0, [2, 0, 0])]);
  });

  it('leave params, sizes and constant tables to the host', () => {
    const { model } = analyse(
      defineStencil({
        shape: [8],
        fields: { u: {} },
        update: 'u = w[r] * h + sqrt(4.0);',
        params: { h: '1.0 / nx', r: { type: 'i32', value: 'k - 1' }, k: 2 },
        functions: 'const real w[] = {1, 4};',
      }),
    );
    expect(model.run.body[0].updates[0].value).toMatchObject({ kind: 'uniform', index: 0 });
    expect(rowOf(model)).toEqual([2.5]);
  });
});

it("gives Random123's known answer for Threefry-4x32-13", () => {
  const zeros = [0, 0, 0, 0].map((word) => constant('u32', word));
  expect(threefry(zeros, zeros).map(valueOf)).toEqual([
    0x531c7e4f, 0x39491ee5, 0x2c855a92, 0x3d6abf9a,
  ]);
});
