import { describe, expect, test } from 'vitest';
import { cutByCount, cutBySize, largestPart, partsOf } from '../../src/plan/cuts.js';
import { shrinkingHalos, sourcesOf, withHalo } from '../../src/plan/halo.js';
import { cellsOf, shell } from '../../src/ir/region.js';
import { modulo, type Region, type Vector } from '../../src/ir/space.js';

function cellsIn({ low, high }: Region) {
  const cells: Vector[] = [];
  for (let z = low[2]; z < high[2]; z++) {
    for (let y = low[1]; y < high[1]; y++) {
      for (let x = low[0]; x < high[0]; x++) cells.push([x, y, z]);
    }
  }
  return cells;
}

const spelled = (regions: Region[]) => regions.flatMap(cellsIn).map(String).sort();

describe('cuts', () => {
  test('by size leave the remainder to the last part', () => {
    expect(cutBySize([10, 4, 1], [4, 9, 1])).toEqual([
      [0, 4, 8, 10],
      [0, 4],
      [0, 1],
    ]);
  });

  test('by count give just that many parts, but none that is empty', () => {
    const cuts = cutByCount([9, 2, 1], [4, 5, 3]);
    expect(cuts).toEqual([
      [0, 3, 5, 7, 9],
      [0, 1, 2],
      [0, 1],
    ]);
    expect(largestPart(cuts)).toEqual([3, 1, 1]);
  });

  test('number their parts with x fastest, and cover each cell once', () => {
    const parts = partsOf(cutBySize([5, 4, 3], [2, 3, 2]));
    expect(parts.map((part) => part.index)).toEqual([...Array(12).keys()]);
    expect(parts[4]!.region).toEqual({ low: [2, 3, 0], high: [4, 4, 2] });
    const whole: Region = { low: [0, 0, 0], high: [5, 4, 3] };
    expect(spelled(parts.map((part) => part.region))).toEqual(spelled([whole]));
  });
});

describe('halos', () => {
  test('stop at a face, unless the axis overhangs', () => {
    const domain = { shape: [8, 8, 8], overhangs: [true, false, false] } as const;
    const region: Region = { low: [0, 0, 4], high: [4, 4, 8] };
    expect(withHalo(domain, region, { low: [2, 2, 1], high: [0, 3, 3] })).toEqual({
      low: [-2, 0, 3],
      high: [4, 7, 8],
    });
  });

  test('shrink by the reach of each operation', () => {
    const halos = shrinkingHalos([
      { low: [1, 0, 0], high: [0, 0, 0] },
      { low: [2, 0, 0], high: [3, 0, 0] },
    ]);
    expect(halos.map(({ low, high }) => [low[0], high[0]])).toEqual([
      [3, 3],
      [2, 3],
      [0, 0],
    ]);
  });

  test('have a shell that is the halo and nothing else', () => {
    const outer: Region = { low: [-1, 0, -2], high: [4, 5, 3] };
    const inner: Region = { low: [0, 0, 0], high: [4, 3, 2] };
    expect(spelled([...shell(outer, inner), inner])).toEqual(spelled([outer]));
  });

  test('find the owner of each cell, however often they wrap', () => {
    const shape: Vector = [5, 3, 2];
    const region: Region = { low: [-12, -1, 0], high: [7, 8, 2] };
    const sources = [...sourcesOf(cutBySize(shape, [2, 2, 1]), region)];
    expect(spelled(sources.map((source) => source.inRegion))).toEqual(spelled([region]));
    for (const { owner, inGrid, inRegion } of sources) {
      const wrapped = cellsIn(inRegion).map((cell) =>
        cell.map((n, axis) => modulo(n, shape[axis]!)),
      );
      expect(cellsIn(inGrid)).toEqual(wrapped);
      expect(cellsIn(owner.region)).toEqual(expect.arrayContaining(wrapped));
    }
  });

  test('count cells past 2^32', () => {
    expect(cellsOf({ low: [0, 0, 0], high: [2048, 2048, 2048] })).toBe(2 ** 33);
  });
});
