import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { differences, native, records, translated } from './both-backends.js';

const folder = fileURLToPath(new URL('programs/', import.meta.url));

describe.each(readdirSync(folder).filter((name) => name.endsWith('.cl')))('%s', async (name) => {
  const file = folder + name;
  const kernels = [...readFileSync(file, 'utf8').matchAll(/^CHECK\((\w+)\)/gm)].map(
    (match) => match[1],
  );
  const options = { includeDirectories: [folder], options: '-w' };
  const reference = await native.build({ file }, options);
  const program = await translated.build({ file }, options);

  test.each(kernels)('%s gives what OpenCL gives', async (kernel) => {
    const expected = await records(native, reference, kernel);
    expect(expected.some((word) => word !== 0)).toBe(true);
    expect(differences(await records(translated, program, kernel), expected)).toEqual([]);
  });
});
