import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { format } from 'prettier';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { stencilSchema } from '../../src/language/file/schema.js';
import { Site, StencilError } from '../../src/language/file/site.js';
import { validate } from '../../src/language/file/validate.js';

const gallery = new URL('../../../../kernels/', import.meta.url);
const files = readdirSync(gallery).filter((name) => name.endsWith('.yaml'));
const read = (name: string) => readFileSync(new URL(name, gallery), 'utf8');
const conforms = new Ajv({ strictRequired: false }).compile(stencilSchema);

function isValid(data: unknown) {
  try {
    validate(data, new Site('stencil'));
    return true;
  } catch (error) {
    if (error instanceof StencilError) return false;
    throw error;
  }
}

/** Copies of some data, each with one value replaced, one key dropped or one key added. */
function* mutations(data: unknown): Generator<unknown> {
  yield* [true, -1, 0.5, 3, 'text', [], [1], { unknown: 1 }, {}];
  if (typeof data !== 'object' || data === null) return;
  for (const [key, value] of Object.entries(data)) {
    for (const changed of mutations(value)) {
      yield Array.isArray(data) ? data.with(Number(key), changed) : { ...data, [key]: changed };
    }
    if (!Array.isArray(data)) {
      yield Object.fromEntries(Object.entries(data).filter(([other]) => other !== key));
    }
  }
  if (!Array.isArray(data)) yield { ...data, extra: 1 };
}

describe('the JSON Schema', () => {
  it('is published as the validator has it (refresh it with vitest -u)', async () => {
    const text = await format(JSON.stringify(stencilSchema), { parser: 'json', printWidth: 100 });
    await expect(text).toMatchFileSnapshot('../../stencil.schema.json');
  });

  it.each(files)('accepts %s, which starts with a description', (name) => {
    expect(conforms(parse(read(name)))).toBe(true);
    expect(read(name)).toMatch(/^# \S.{10,98}\n/);
  });

  it('agrees with the validator on damaged stencils', () => {
    const verdicts = files.flatMap((name) =>
      [...mutations(parse(read(name)))].map((data) => ({ data, isRight: conforms(data) })),
    );
    expect(verdicts.filter(({ isRight }) => isRight).length).toBeGreaterThan(500);
    expect(verdicts.filter(({ isRight }) => !isRight).length).toBeGreaterThan(500);
    expect(verdicts.find(({ data, isRight }) => isValid(data) !== isRight)).toBeUndefined();
  });
});
