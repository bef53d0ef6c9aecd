import { ArgumentError, type Region, type RegionPlace } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues, sequence } from '../expectations.js';

const LENGTH = 600;

/** Seeded whole numbers below a limit. */
function randomIntegers(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % limit;
  };
}

function randomRegion(below: (limit: number) => number): Required<Region> {
  const size = sequence(1 + below(3), () => 1 + below(4));
  const place = (): RegionPlace => {
    // Half of the margins are empty, so that rows and slices often follow one another.
    const margin = (): number => below(2) * below(3);
    const origin = size.map(margin);
    const shape = size.map((extent, axis) => origin[axis]! + extent + margin());
    return { origin, shape, offset: below(80) };
  };
  return { size, source: place(), target: place() };
}

/** The index of each of a region's elements on one side. */
function indicesOf(size: readonly number[], { origin, shape, offset }: RegionPlace): number[] {
  const [width = 1, height = 1, depth = 1] = size;
  const [x = 0, y = 0, z = 0] = origin!;
  const [rowLength = 1, rows = 1] = shape!;
  return sequence(width * height * depth, (index) => {
    const row = y + (Math.floor(index / width) % height);
    const slice = z + Math.floor(index / (width * height));
    return offset! + (slice * rows + row) * rowLength + x + (index % width);
  });
}

function copyOnHost(source: number[], target: number[], region: Required<Region>): number[] {
  const result = [...target];
  const from = indicesOf(region.size, region.source);
  indicesOf(region.size, region.target).forEach((to, at) => (result[to] = source[from[at]!]!));
  return result;
}

export const regionCases: Cases = {
  async 'a 2-D box is cut out of a grid'({ context }) {
    const grid = context.buffer(Int32Array, sequence(20));
    const source = { origin: [1, 2], shape: [5, 4] };
    const box = await grid.readRegion(new Int32Array(6), { size: [3, 2], source });
    assertValues(box, [11, 12, 13, 16, 17, 18]);
  },

  async 'seeded boxes in 1-D to 3-D move as a plain loop moves them'({ context }) {
    const below = randomIntegers(1);
    const first = sequence(LENGTH, (index) => 1 + (index % 251));
    const second = sequence(LENGTH, () => 255);
    for (let round = 0; round < 45; round++) {
      const type = [Uint8Array, Int16Array, Float32Array][round % 3]! as typeof Float32Array;
      const region = randomRegion(below);
      const expected = copyOnHost(first, second, region);
      using source = context.buffer(type, first);
      using written = context.buffer(type, second);
      using copied = context.buffer(type, second);

      assertValues(await source.readRegion(type.from(second), region), expected);
      written.writeRegion(type.from(first), region);
      assertValues(await written.read(), expected);
      source.copyRegionTo(copied, region);
      assertValues(await copied.read(), expected);
      source.copyRegionTo(source, region);
      assertValues(await source.read(), copyOnHost(first, first, region));
    }
  },

  async 'a box may end with the last element of its buffer'({ context }) {
    for (const size of [
      [2, 3],
      [2, 3, 2],
      [4, 2, 3],
    ]) {
      const place = { origin: [4 - size[0]!, 1, size.length - 2], shape: [4, 5], offset: 3 };
      const region = { size, source: place, target: place };
      const length = indicesOf(size, place).at(-1)! + 1;
      const values = sequence(length, (index) => index + 1);
      const expected = copyOnHost(
        values,
        sequence(length, () => 0),
        region,
      );
      using written = context.buffer(Int32Array, length);
      using copied = context.buffer(Int32Array, length);
      written.writeRegion(Int32Array.from(values), region);
      written.copyRegionTo(copied, region);
      assertValues(await copied.read(), expected);
      assertValues(await written.readRegion(new Int32Array(length), region), expected);
    }
  },

  async 'a box that leaves its grid or its memory is refused'({ context }) {
    const buffer = context.buffer(Int32Array, 12);
    const array = new Int32Array(100);
    const write = (target: RegionPlace) => () =>
      buffer.writeRegion(array, { size: [2, 2], target });
    await assertFails(write({ origin: [3, 0], shape: [4, 3] }), ArgumentError, 'x = 5', 'target');
    await assertFails(write({ origin: [0, 3], shape: [4] }), ArgumentError, 'the target has 12');
    const read = (): unknown => buffer.readRegion(new Int32Array(3), { size: [2, 2] });
    await assertFails(read, ArgumentError, 'the target has 3');
  },
};
