import {
  ArgumentError,
  BuildError,
  ClosedError,
  KernelManager,
  Library,
  type KernelSignature,
} from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues } from '../expectations.js';
import { probeSource, runProbe } from '../probe.js';
import { assert } from '../host/assert.js';

const cache = false;

const disguisedSource = `
typedef float4 vector;
#define INPUT(name) global const vector *restrict name
#define KERNEL(name) kernel void scale_##name
KERNEL(all)(INPUT(in), global ELEMENT *out, constant uint *table, local float *scratch, ELEMENT by) {
  scratch[0] = in[0].x;
  out[0] = by * scratch[0] + table[0];
}
`;

const disguisedParameters = [
  'in: buffer global float4* read',
  'out: buffer global short* read-write',
  'table: buffer constant uint* read',
  'scratch: buffer local float* read-write',
  'by: value private short read',
];

function spell([kernel]: readonly KernelSignature[]): string[] {
  return kernel!.parameters.map(
    ({ name, kind, addressSpace, typeName, access }) =>
      `${name}: ${kind} ${addressSpace} ${typeName} ${access}`,
  );
}

export const libraryCases: Cases = {
  async 'parameters are listed through macros and typedefs'({ context, observer }) {
    const builds = observer.builds;
    const library = new Library(disguisedSource, { defines: { ELEMENT: 'short' }, cache });
    assertValues(
      library.kernels.map(({ name }) => name),
      ['scale_all'],
    );
    assertValues(spell(library.kernels), disguisedParameters);
    assert.equal(observer.builds, builds);
    assertValues(spell((await library.program(context)).kernels), disguisedParameters);

    const images = new Library(
      'kernel void f(image2d_t a, write_only image3d_t b, sampler_t c) {}',
    );
    assertValues(spell(images.kernels), [
      'a: image global image2d_t read',
      'b: image global image3d_t write',
      'c: sampler private sampler_t read',
    ]);
    await assertFails(() => new Library('kernel void f(').kernels, BuildError, ':1:');
  },

  async 'a library builds lazily, once for each context'({ context, observer, open }) {
    const other = await open();
    const builds = observer.builds;
    const library = new Library(probeSource('5'), { cache });
    const [first, second] = await Promise.all([library.program(context), library.program(context)]);
    assertValues([first === second, observer.builds - builds], [true, 1]);

    await library.precache();
    const afterPrecache = observer.builds;
    assertValues(await runProbe(await library.program(other)), [5]);
    assert.equal((await library.kernel(other, 'probe')).context, other);
    assert.ok(afterPrecache > builds + 1 && observer.builds === afterPrecache);
  },

  async 'the kernel manager launches by name, and keeps arguments'({ context }) {
    const manager = new KernelManager(context);
    await manager.load('kernel void bump(global int *x, int by) { x[0] += by; }', { cache });
    const library = new Library(probeSource('5'), { cache });
    await manager.load(library);
    assertValues(manager.names, ['bump', 'probe']);

    const x = context.buffer(Int32Array, 1);
    manager.launch('probe', { global: 1, args: [x] });
    manager.kernel('bump').set('x', x);
    manager.launch('bump', { global: 1, args: { by: 2 } });
    manager.launch('bump', { global: 1 });
    assertValues(await x.read(), [9]);

    manager.reset();
    assertValues(manager.kernel('bump').missing, ['x', 'by']);
    await assertFails(() => manager.kernel('bumb'), ArgumentError, 'Did you mean bump?');
    await assertFails(() => manager.load(library), ArgumentError, 'probe is already loaded');
    await assertFails(() => manager.load(library, { cache }), ArgumentError, 'new Library');
    manager.close();
    await assertFails(() => manager.kernel('bump'), ClosedError);
    assertValues(await runProbe(await library.program(context)), [5]);
  },
};
