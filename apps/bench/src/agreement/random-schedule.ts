/** Seeded random schedules, small enough for a CPU driver or as large as a GPU's. */
import type { Device } from '@halocline/core';
import type { Schedule } from '@halocline/stencil';
import type { Random } from '../random-programs/random.js';

type StreamingSchedule = Extract<Schedule, { kind: 'streaming' }>;

export const FAST_KINDS = ['streaming', 'patches', 'tiles'] as const;
export type FastKind = (typeof FAST_KINDS)[number];

/** For a stencil with terms in common: one step that shares them, stores them, or both. */
export function withRandomTerms(random: Random, schedule: Schedule): Schedule {
  if (schedule.kind !== 'streaming') return schedule;
  const storeTerms = random.pick([0, 1, 1, 2]);
  return {
    ...schedule,
    steps: 1,
    splitStages: random.chance(0.7),
    lanes: random.pick([1, 2, 4]),
    reload: schedule.reload || storeTerms > 0,
    shareTerms: storeTerms === 0 || random.chance(0.5),
    storeTerms,
  };
}

export function randomSchedule(
  random: Random,
  kind: FastKind,
  rank: number,
  device: Device,
): Schedule {
  const isGpu = device.type !== 'cpu';
  const steps = random.pick(isGpu ? [1, 2, 2, 3, 4] : [1, 2, 2, 3]);
  const fusion = { steps, splitStages: steps === 1 && random.chance(0.5) };
  if (kind === 'tiles') {
    const tile = [random.pick([8, 24, 64]), random.pick([2, 5, 16])] as const;
    return {
      kind,
      ...fusion,
      tile,
      rows: random.pick([1, 2, 3]),
      planes: random.pick([1, 2]),
      shareTerms: true,
    };
  }
  if (kind === 'patches') {
    const group = (
      [
        [64, 1, 1],
        [32, 8, 1],
        [16, 8, 2],
      ] as const
    )[rank - 1]!;
    return { kind, ...fusion, group, cells: random.pick([1, 3, 8]) };
  }
  const shuffle = device.capabilities.subgroupShuffle && random.chance(0.7);
  const width = shuffle ? (device.subgroupSize ?? 1) : random.pick([8, 16]);
  const direct: StreamingSchedule = {
    kind,
    ...fusion,
    lanes: random.pick(isGpu ? [2, 4, 4, 8] : [2, 4, 4]),
    rows: rank === 3 ? random.pick(isGpu ? [1, 2, 3] : [1, 2]) : 1,
    group: [width, rank === 3 ? random.pick([4, 8]) : 1],
    shuffle,
    reload: random.chance(0.4),
    prefetch: random.pick([0, 1, 2]),
    lookahead: random.pick([0, 2]),
    unroll: random.pick(isGpu ? [1, 2, 3] : [1, 1, 2]),
    concurrentGroups: random.pick([1, 6, 40]),
  };
  if (!random.chance(device.hasAsyncCopies ? 0.8 : 0.5)) return direct;
  return {
    ...direct,
    group: [shuffle ? width : width + random.below(3), direct.group[1]],
    alignTiles: random.chance(0.3),
    reload: true,
    staging: random.pick([1, 2, 3]),
    stageAll: random.chance(0.6),
    recall: random.chance(0.5),
    shareTerms: random.chance(0.5),
    producers: random.chance(0.5),
  };
}
