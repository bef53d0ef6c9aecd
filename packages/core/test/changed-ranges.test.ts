import { expect, test } from 'vitest';
import { ChangedRanges } from '../src/memory/changed-ranges.js';

test('ranges that touch or overlap are joined, and others kept apart', () => {
  const changed = new ChangedRanges();
  for (const [start, end] of [
    [20, 22],
    [0, 2],
    [10, 12],
    [2, 4],
    [11, 21],
    [7, 7],
    [30, 31],
  ]) {
    changed.add(start, end);
  }
  expect(changed.ranges).toEqual([
    [0, 4],
    [10, 22],
    [30, 31],
  ]);
});

test('very many ranges become few that still cover them', () => {
  const changed = new ChangedRanges();
  const starts = Array.from({ length: 1000 }, (_, index) => ((index * 37) % 1000) * 2);
  for (const start of starts) changed.add(start, start + 1);
  expect(changed.ranges.length).toBeLessThanOrEqual(64);
  const isCovered = (at) => changed.ranges.some(([start, end]) => start <= at && at < end);
  expect(starts.every(isCovered)).toBe(true);
});
