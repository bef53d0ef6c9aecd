import type { DeviceInfo } from '@halocline/core';
import { usesStep, type Pass } from '../plan/pass.js';
import type { GeneratedKernel } from './signature.js';
import type { Model } from '../ir/model.js';
import { needsPlain } from '../plan/passes.js';
import { ScheduleError } from '../plan/schedule-error.js';
import { generatePatches } from './patches/patches.js';
import { generatePlain } from './plain/plain.js';
import type { Schedule } from '../plan/schedule.js';
import { generateStreaming } from './streaming/streaming.js';
import { generateTiles } from './tiles/tiles.js';

function generate(
  model: Model,
  pass: Pass,
  schedule: Schedule,
  device: DeviceInfo,
): GeneratedKernel {
  if (schedule.kind === 'plain') return generatePlain(model, pass);
  if (needsPlain(pass)) throw new ScheduleError(schedule, device, 'a loop cannot be unrolled');
  switch (schedule.kind) {
    case 'streaming':
      return generateStreaming(model, pass, schedule, device);
    case 'patches':
      return generatePatches(model, pass, schedule, device);
    case 'tiles':
      return generateTiles(model, pass, schedule, device);
  }
}

/** The source of one of a schedule's passes, and how to launch it. */
export function generateKernel(
  model: Model,
  pass: Pass,
  schedule: Schedule,
  device: DeviceInfo,
): GeneratedKernel {
  return { ...generate(model, pass, schedule, device), ignoresStep: !usesStep(model, pass) };
}
