import type { Command, DeviceBuffer, Queue } from '@halocline/core';
import type { Fixture } from './case.js';

/** Few enough for software Vulkan drivers, which end a loop after 65,535 rounds. */
export const SPIN_ROUNDS = 60_000;

const SLOW_LAUNCHES = 200;

interface SlowWork {
  readonly state: DeviceBuffer<Uint32Array>;
  readonly last: Command;
}

/** Work that lasts long enough for an unordered command to overtake it. */
export function startSlowWork(
  { context, kernel }: Fixture,
  queue: Queue = context.queue,
): SlowWork {
  const state = context.buffer(Uint32Array.of(1));
  const spin = kernel('spin').set([state, SPIN_ROUNDS]);
  for (let launch = 1; launch < SLOW_LAUNCHES; launch++) spin.launch({ global: 1, queue });
  return { state, last: spin.launch({ global: 1, queue }) };
}

/** What the slow work leaves in its state. */
export function slowWorkResult(): number {
  let value = 1;
  for (let round = 0; round < SLOW_LAUNCHES * SPIN_ROUNDS; round++) {
    value = (Math.imul(value, 1664525) + (value >>> 7) + 1013904223) >>> 0;
  }
  return value;
}
