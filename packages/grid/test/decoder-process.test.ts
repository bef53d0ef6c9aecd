import { expect, it } from 'vitest';
import { decoding } from '../src/model/errors.js';
import { decoderProcess } from '../src/storage/decoder-process.js';
import { expectInputError } from './fixtures.js';

const call = decoderProcess(new URL('faulty.decoder', import.meta.url), 2);

it.each([
  ['refuse', 'a code is out of range'],
  ['crash', 'its decoder crashed'],
  ['hang', 'its decoder did not finish in 2 s'],
])('blames only the file on which a decoder does %s', async (fault, reason) => {
  const failed = decoding('bad.tif', 'TIFF', () => call(fault));
  const next = call('reverse', Uint8Array.of(1, 2, 3));
  await expectInputError(failed, `bad.tif cannot be read as TIFF: ${reason}`);
  expect([...(await next)]).toEqual([3, 2, 1]);
});

it('does not blame the file for a decoder that is not installed', async () => {
  const missing = decoderProcess(new URL('missing.decoder', import.meta.url));
  await expect(decoding('a.tif', 'TIFF', () => missing('any'))).rejects.toMatchObject({
    name: 'GridStorageError',
  });
});
