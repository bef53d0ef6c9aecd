import { expect, test } from 'vitest';
import { withWholePitches } from '../src/queue/split.js';

function* pairsOf({ size, from, to }) {
  for (let slice = 0; slice < size[2]; slice++) {
    for (let row = 0; row < size[1]; row++) {
      yield [from, to].map((side) => side.offset + slice * side.slicePitch + row * side.rowPitch);
    }
  }
}

test.each([
  [[3, 4, 5], 3],
  [[3, 4, 1], 2],
  [[3, 1, 1], 1],
])('a block of %j that ends with its buffer becomes %d that have room', (size, count) => {
  const from = { offset: 17, rowPitch: 10, slicePitch: 60 };
  const to = { offset: 0, rowPitch: 3, slicePitch: 12 };
  const room = { from: [...pairsOf({ size, from, to })].at(-1)[0] + 3, to: Infinity };
  const parts = withWholePitches({ size, from, to }, room);

  expect(parts).toHaveLength(count);
  expect(parts.flatMap((part) => [...pairsOf(part)])).toEqual([...pairsOf({ size, from, to })]);
  for (const part of parts.filter((it) => it.size[1] * it.size[2] > 1)) {
    expect(part.from.offset + part.size[2] * part.from.slicePitch).toBeLessThanOrEqual(room.from);
  }
  expect(withWholePitches({ size, from, to }, { from: 1000, to: Infinity })).toHaveLength(1);
});
