import type { DeviceInfo } from '@halocline/core';
import type { Schedule } from './schedule.js';

/** A schedule that was asked for by hand does not suit the stencil or the device. */
export class ScheduleError extends Error {
  override readonly name = 'ScheduleError';
  readonly inputError = true;

  constructor(schedule: Schedule, device: DeviceInfo, cause: string) {
    super(
      `The schedule ${JSON.stringify(schedule)} cannot run on ${device.name}: ${cause}.\n` +
        '  Leave the schedule out to have one chosen.',
    );
  }
}
