import type { DeviceInfo } from '@halocline/core';
import type { Pass } from '../kernel/pass.js';
import type { GeneratedKernel } from '../kernel/signature.js';
import type { Model } from '../model/model.js';
import { generatePlain } from './plain/plain.js';
import type { Schedule } from './schedule.js';
import { generateStreaming } from './streaming/streaming.js';

/** The source of one of a schedule's passes, and how to launch it. */
export function generateKernel(
  model: Model,
  pass: Pass,
  schedule: Schedule,
  device: DeviceInfo,
): GeneratedKernel {
  switch (schedule.kind) {
    case 'plain':
      return generatePlain(model, pass);
    case 'streaming':
      return generateStreaming(model, pass, schedule, device);
  }
}
