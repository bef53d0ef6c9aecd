import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ArgumentError, BuildError } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues } from '../expectations.js';
import { probeSource, runProbe } from '../probe.js';
import { cacheCases } from './cache-cases.js';

const cache = false;

const fileCases: Cases = {
  async 'a file builds as people save it, with includes beside it and in folders'(fixture) {
    const { context, folder } = fixture;
    const [own, shared] = [join(folder, 'my kernels'), join(folder, 'shared é')];
    await Promise.all([mkdir(own), mkdir(join(shared, 'nested'), { recursive: true })]);
    await writeFile(join(own, 'near.h'), '#define NEAR 1\r\n');
    await writeFile(join(shared, 'nested', 'far.h'), '#include "sibling.h"');
    await writeFile(join(shared, 'nested', 'sibling.h'), '#define FAR 2\n');
    const text = `#include "near.h"\n#include <nested/far.h>\n// café\n${probeSource('NEAR', 'FAR')}`;
    const file = join(own, 'main.cl');
    for (const encoding of ['utf8', 'utf16le'] as const) {
      await writeFile(file, `\uFEFF${text.replaceAll('\n', '\r\n')}`, encoding);
      const source = encoding === 'utf8' ? { file } : pathToFileURL(file);
      const program = await context.build(source, { includeDirectories: [shared], cache });
      assertValues(await runProbe(program, 2), [1, 2]);
    }
  },

  async 'each of several files includes the header beside it'({ context, folder }) {
    const texts = { first: 'constant int first = VALUE;', second: probeSource('first', 'VALUE') };
    for (const [index, [name, text]] of Object.entries(texts).entries()) {
      await mkdir(join(folder, name));
      await writeFile(join(folder, name, 'value.h'), `#undef VALUE\n#define VALUE ${index + 1}`);
      await writeFile(join(folder, name, 'main.cl'), `#include "value.h"\n${text}`);
    }
    const files = Object.keys(texts).map((name) => ({ file: join(folder, name, 'main.cl') }));
    assertValues(await runProbe(await context.build(files, { cache }), 2), [1, 2]);
  },

  async 'a fault in a file names that file, and a folder is refused'({ context, folder }) {
    const file = join(folder, 'faulty.cl');
    await writeFile(file, 'kernel void f(global int *out) {\n\n  out[0] = undeclared;\n}\n');
    await assertFails(() => context.build({ file }, { cache }), BuildError, 'faulty.cl:3:');
    await assertFails(() => context.build({ file: folder }), ArgumentError, 'folder');
  },
};

/** The topics that need files. */
export const hostTopics: Readonly<Record<string, Cases>> = { files: fileCases, cache: cacheCases };
