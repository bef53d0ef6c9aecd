import { openContext } from '@halocline/core';
import { afterAll, expect, test } from 'vitest';
import { webgpu } from '../src/index.js';
import { pieceBytes } from '../src/transfer/staging.js';

const context = await openContext({ backends: [webgpu] });
afterAll(() => context.close());

let state = 1;
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return (state >>> 8) % limit;
}

const noise = (length) => new Uint8Array(length).map(() => below(256));
const same = (actual, expected) => expect(Buffer.compare(actual, expected)).toBe(0);

function copyBox(source, target, { size, source: from, target: to }) {
  const at = ({ origin, shape }, y, z) =>
    ((origin[2] + z) * shape[1] + origin[1] + y) * shape[0] + origin[0];
  for (let z = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++) {
      target.set(source.subarray(at(from, y, z), at(from, y, z) + size[0]), at(to, y, z));
    }
  }
}

test('runs of bytes move exactly, at every alignment', async () => {
  const model = noise(200);
  const buffer = context.buffer(model);
  const reads = [];
  for (let round = 0; round < 300; round++) {
    const [offset, length, targetOffset] = [below(50), 1 + below(40), 100 + below(50)];
    if (round % 3 === 0) {
      const data = noise(length);
      buffer.write(data, { offset });
      model.set(data, offset);
    } else if (round % 3 === 1) {
      const value = below(2) * below(256);
      buffer.fill(value, { offset, length });
      model.fill(value, offset, offset + length);
    } else {
      buffer.copyTo(buffer, { offset, length, targetOffset });
      model.copyWithin(targetOffset, offset, offset + length);
    }
    const start = below(100);
    reads.push([buffer.read({ offset: start, length: 99 }), model.slice(start, start + 99)]);
  }
  for (const [read, expected] of reads) same(await read, expected);
});

test('boxes move exactly, also where their rows share words', async () => {
  for (let round = 0; round < 60; round++) {
    const scale = round % 2 ? 1 : 4;
    const size = [scale * (1 + below(6)), 1 + below(7), 1 + below(5)];
    const side = () => {
      const origin = [scale * below(2), below(2), below(2)];
      return { origin, shape: [size[0] + origin[0] + scale * below(2), size[1] + origin[1]] };
    };
    const region = { size, source: side(), target: side() };
    const [source, target] = [noise(2000), noise(2000)];
    const expected = target.slice();
    copyBox(source, expected, region);

    const [from, written, copied] = [source, target, target].map((data) => context.buffer(data));
    written.writeRegion(source, region);
    from.copyRegionTo(copied, region);
    await from.readRegion(target, region);
    for (const actual of [target, await written.read(), await copied.read()])
      same(actual, expected);
  }
});

test('a transfer that outlasts the staging buffers arrives whole, while timers run', async () => {
  const words = new Uint32Array((10 * pieceBytes) / 4).map((_, index) => index);
  const data = new Uint8Array(words.buffer, 1);
  await using buffer = context.buffer(Uint8Array, data.length + 3);
  let ticks = 0;
  const timer = setInterval(() => ticks++);
  buffer.write(data, { offset: 3 });
  const result = await buffer.read({ offset: 3 });
  clearInterval(timer);
  same(result, data);
  expect(ticks).toBeGreaterThan(0);
});

test('a box may span more than one binding can', async () => {
  const pitch = Math.min(2 ** 26, context.device.limits.maxBinding / 8) + 1;
  await using buffer = context.buffer(Uint8Array, 10 * pitch);
  const data = noise(30);
  buffer.fill(7);
  buffer.writeRegion(data, { size: [3, 10, 1], target: { shape: [pitch, 10] } });
  const rows = new Uint8Array(40);
  await buffer.readRegion(rows, { size: [4, 10, 1], source: { shape: [pitch, 10] } });
  const expected = rows.map((_, index) => (index % 4 < 3 ? data[index - (index >> 2)] : 7));
  same(rows, expected);
});

test('a write takes what an earlier read put in its array', async () => {
  const source = context.buffer(Int32Array.of(1, 2, 3));
  const target = context.buffer(Int32Array, 3);
  const relay = new Int32Array(new SharedArrayBuffer(12));
  source.read({ into: relay });
  target.write(relay);
  expect([...(await target.read())]).toEqual([1, 2, 3]);
});
