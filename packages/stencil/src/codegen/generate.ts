import type { DeviceInfo } from '@halocline/core';
import { usesStep, type Pass } from '../plan/pass.js';
import { uniformName } from './expression.js';
import { fieldName, fieldsOf, type GeneratedKernel } from './signature.js';
import type { Model } from '../ir/model.js';
import { needsPlain } from '../plan/passes.js';
import { ScheduleError } from '../plan/schedule-error.js';
import { generatePatches } from './patches/patches.js';
import { generateSources } from './points/sources.js';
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
  if (pass.stages[0]?.points) return generateSources(model, pass);
  if (schedule.kind === 'plain') return generatePlain(model, pass);
  if (needsPlain(pass)) throw new ScheduleError(schedule, device, 'a loop cannot be unrolled');
  if (schedule.kind === 'patches' && model.fields.some(({ within }) => within)) {
    throw new ScheduleError(
      schedule,
      device,
      'it cannot reach a field that is stored only within some layers',
    );
  }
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

const NAMES_AND_NUMBERS = /\d[\w.]*|[A-Za-z_]\w*/g;

/** The source to build. Kernels that differ only in their fields and uniforms, of any stencil, share it. */
export function withoutNames(model: Model, { source, ports }: GeneratedKernel): string {
  const prefixes = [...new Set(fieldsOf(ports))].map((field) => `${fieldName(model, field)}_`);
  const uniforms = new Set(ports.uniforms.map(uniformName));
  const numbers = new Map<string, number>();
  return source.replace(NAMES_AND_NUMBERS, (word) => {
    const prefix = prefixes.find((each) => word.startsWith(each));
    const isOurs = prefix && /^(in|out)(_cells)?$|^(at|now)_/.test(word.slice(prefix.length));
    if (!isOurs && !uniforms.has(word)) return word;
    if (!numbers.has(word)) numbers.set(word, numbers.size);
    return `_n${numbers.get(word)}`;
  });
}
