import type { DeviceInfo } from '@halocline/core';
import { ScheduleError } from './schedule-error.js';
import type { Schedule } from './schedule.js';

/** Beyond this, a kernel would take minutes to spell out and to build. */
const MOST = 64;

const isWhole = (value: unknown, least: number, most = Number.MAX_SAFE_INTEGER): boolean =>
  typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most;

const areSizes = (value: unknown, count: number): boolean =>
  Array.isArray(value) && value.length === count && value.every((size) => isWhole(size, 1));

function flawOf(schedule: Schedule): string | undefined {
  if (schedule?.kind === 'plain') return undefined;
  if (!['streaming', 'patches', 'tiles'].includes(schedule?.kind))
    return 'its kind is none of plain, streaming, patches and tiles';
  if (!isWhole(schedule.steps, 1, MOST)) return `steps must be a whole number from 1 to ${MOST}`;
  if (schedule.splitStages && schedule.steps !== 1) return 'with splitStages, steps must be 1';
  if (schedule.kind === 'tiles') {
    if (!areSizes(schedule.tile, 2)) return 'tile must be two positive whole numbers';
    const { rows = 1, planes = 1 } = schedule;
    return isWhole(rows, 1) && isWhole(planes, 1) && rows * planes <= MOST
      ? undefined
      : `rows and planes must be positive whole numbers, with a product of at most ${MOST}`;
  }
  if (schedule.kind === 'patches') {
    if (!areSizes(schedule.group, 3)) return 'group must be three positive whole numbers';
    return isWhole(schedule.cells, 1, MOST)
      ? undefined
      : `cells must be a whole number from 1 to ${MOST}`;
  }
  if (![1, 2, 4, 8, 12, 16].includes(schedule.lanes)) return 'lanes must be 1, 2, 4, 8, 12 or 16';
  if (!areSizes(schedule.group, 2)) return 'group must be two positive whole numbers';
  if (!isWhole(schedule.concurrentGroups, 1))
    return 'concurrentGroups must be a positive whole number';
  if (!isWhole(schedule.staging ?? 0, 0, MOST))
    return `staging must be a whole number from 0 to ${MOST}`;
  if (schedule.staging && !schedule.reload) return 'with staging, reload must be true';
  if (!isWhole(schedule.storeTerms ?? 0, 0, MOST))
    return `storeTerms must be a whole number from 0 to ${MOST}`;
  if (schedule.storeTerms && !(schedule.reload && schedule.steps === 1))
    return 'with storeTerms, steps must be 1 and reload must be true';
  const least = { rows: 1, unroll: 1, prefetch: 0, lookahead: 0 } as const;
  const keys = Object.keys(least) as (keyof typeof least)[];
  const wrong = keys.find((key) => !isWhole(schedule[key], least[key], MOST));
  return wrong && `${wrong} must be a whole number from ${least[wrong]} to ${MOST}`;
}

/** For a schedule from outside: a caller's, or one from the cache. */
export function validated(schedule: Schedule, device: DeviceInfo): Schedule {
  const flaw = flawOf(schedule);
  if (flaw) throw new ScheduleError(schedule, device, flaw);
  return schedule;
}
