import { ArgumentError, BuildError, ClosedError, UnsupportedError } from '@halocline/core';
import { vendorOf } from '@halocline/core/internal';
import type { Cases } from '../case.js';
import { assertFails, assertValues, withCapability } from '../expectations.js';
import { probeSource, runProbe } from '../probe.js';
import { assert } from '../host/assert.js';

const cache = false;

export const programCases: Cases = {
  async 'several sources build as one, with a preamble, defines and options'({ context }) {
    const sources = [
      'int twice(int x) { return 2 * x; } // with no line end',
      { name: 'main.cl', text: probeSource('twice(BASE)', 'SUM', 'SQUARE(-N)', 'OFF', 'FLAG + M') },
    ];
    const program = await context.build(sources, {
      preamble: '#define BASE (N + 1)',
      defines: { N: -3, SUM: '(1 + 2)', 'SQUARE(x)': '((x) * (x))', OFF: false, UNSET: undefined },
      options: '-D FLAG -DM="10 * 2" -cl-mad-enable',
      correctlyRoundedDivideSqrt: true,
      cache,
    });
    assertValues(await runProbe(program, 5), [-4, 3, 9, 0, 21]);
  },

  async "the vendor's macro is defined, and no other"({ context, device }) {
    const vendors = ['NVIDIA', 'AMD', 'INTEL', 'APPLE', 'ARM', 'QUALCOMM', 'IMAGINATION', 'OTHER'];
    const defaults = vendors.map(
      (it) => `#ifndef DEVICE_VENDOR_${it}\n#define DEVICE_VENDOR_${it} 0\n#endif\n`,
    );
    const probe = probeSource(...vendors.map((vendor) => `DEVICE_VENDOR_${vendor}`));
    const values = await runProbe(await context.build([...defaults, probe], { cache }), 8);
    assertValues(
      vendors.filter((_, index) => values[index]),
      [vendorOf(device)],
    );
  },

  async "a failed build points into the user's own file"({ context, device }) {
    const text = 'kernel void f(global int *out) {\n\n  out[0] = undeclared;\n}\n';
    const options = { preamble: '#define A 1\n#define B 2\n', defines: { C: 3 }, cache };
    const build = (): unknown =>
      context.build(['// one\n// two\n', { name: 'faulty.cl', text }], options);
    const error = await assertFails(build, BuildError, device.name, 'faulty.cl:3:', 'undeclared');
    assert.ok(error.inputError);
    assertValues(
      error.logs.map((log) => [log.device, log.status]),
      [[device.name, 'error']],
    );
  },

  async 'a good build has a status, options and a log'({ context, device }) {
    const program = await context.build(probeSource('1'), { fastMath: true, cache });
    const [log] = program.logs;
    assertValues([log?.device, log?.status, typeof log?.log], [device.name, 'success', 'string']);
    assert.match(log!.options, /-cl-fast-relaxed-math/);
    await assertFails(() => program.kernel('prob'), ArgumentError, 'Did you mean probe?');
  },

  async 'builds run side by side, and a prepared launch has not run'({ context }) {
    const sources = [1, 2].map((n) => `kernel void add(global int *x) { x[0] += ${n}; }`);
    const programs = await Promise.all(sources.map((source) => context.build(source, { cache })));
    const x = context.buffer(Int32Array, 1);
    const kernels = programs.map((program) => program.kernel('add').set('x', x));
    await Promise.all(kernels.map((kernel) => kernel.prepare({ global: 1 })));
    assertValues(await x.read(), [0]);
    for (const kernel of kernels) kernel.launch({ global: 1 });
    assertValues(await x.read(), [3]);
  },

  async 'a build is given up by its signal, or by closing the context'({ open }) {
    const context = await open();
    const stop = new AbortController();
    const stopped = context.build(probeSource('1'), { cache, signal: stop.signal });
    const closed = context.build(probeSource('2'), { cache });
    stop.abort(new RangeError('Not needed.'));
    await context.close();
    await assertFails(() => stopped, RangeError, 'Not needed.');
    await assertFails(() => closed, ClosedError);
  },

  async 'a source with no kernel builds'({ context }) {
    assertValues((await context.build('int unused(int x) { return x; }', { cache })).kernels, []);
  },

  async 'a wrong source or option is an error that names it'({ context, folder }) {
    const source = probeSource('1');
    const mistakes: [() => unknown, string][] = [
      [() => context.build({ file: `${folder}/absent.cl` }), 'absent.cl'],
      [() => context.build('kernels/blur.cl'), '{ file:'],
      [() => context.build(`${source}\0`), 'zero byte'],
      [() => context.build(undefined as never), 'source'],
      [() => context.build(source, { defines: { 'A B': 1 } }), 'A B'],
      [() => context.build(source, { defines: { A: '1\n#error' } }), 'one line'],
      [() => context.build(source, { options: { w: true } as never }), 'array of strings'],
      [() => context.build(source, { define: {} } as never), 'Did you mean defines?'],
    ];
    for (const [mistake, mention] of mistakes) await assertFails(mistake, ArgumentError, mention);
  },

  async 'a saved program loads in another context'({ context, device, open }) {
    await withCapability(device, 'binaries', async () => {
      const program = await context.build(probeSource('42'), { cache });
      const saved = await program.save();
      const other = await open();
      const loaded = await other.load(saved);
      assert.deepEqual(loaded.kernels, program.kernels);
      assertValues(await runProbe(loaded), [42]);

      await assertFails(() => other.load(saved.subarray(0, -1)), ArgumentError, 'damaged');
      const junk = await assertFails(() => other.load(new Uint8Array(256).fill(65)), Error);
      assert.ok('inputError' in junk, junk.message);

      const bare = await other
        .load(await program.binaries())
        .catch((error: unknown) => error as Error);
      if (bare instanceof Error) assert.ok(bare instanceof UnsupportedError, bare.message);
      else assertValues(await runProbe(bare), [42]);
    });
  },
};
