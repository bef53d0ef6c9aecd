/** How many buffers a block needs, told without allocating any. */
import type { DeviceInfo } from '@halocline/core';
import { tablesOf } from '../../plan/pass.js';
import { bytesOf, type FieldType, type Loop, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { range } from '../../ir/space.js';
import { keptFields } from '../../codegen/monitors/monitor-kernel.js';
import { loopsIn, stagesIn, writtenFields } from '../../plan/fusion.js';

/** After a round of one stage, a field's old values simply lie in its spare buffer. */
function keptBesidesSpares(loop: Loop): number[] {
  if (loop.body.length <= 1 && loop.body[0]?.kind !== 'loop') return [];
  const written = writtenFields(loop);
  return keptFields(loop).filter((field) => written.includes(field));
}

/** The most buffers of each type that a block ever holds. */
export function bufferCounts(model: Model): Map<FieldType, number> {
  const fields = [
    ...range(model.fields.length),
    ...writtenFields(model.run),
    ...loopsIn(model.run).flatMap(keptBesidesSpares),
  ];
  const counts = new Map<FieldType, number>();
  for (const field of fields) {
    const { type } = fieldAt(model, field);
    counts.set(type, (counts.get(type) ?? 0) + 1);
  }
  return counts;
}

export function bytesPerBlockCell(model: Model): number {
  return [...bufferCounts(model)].reduce((sum, [type, count]) => sum + count * bytesOf(type), 0);
}

const argumentCounts = new WeakMap<Model, number>();

function mostBufferArguments(model: Model): number {
  const roots = [
    ...model.fields.map(({ init }) => init),
    ...model.probes.map(({ value }) => value),
    ...stagesIn(model.run).flatMap(({ updates }) => updates.map(({ value }) => value)),
    ...loopsIn(model.run).flatMap(({ monitors }) => monitors.map(({ value }) => value)),
  ];
  // A probe also takes its cells and a buffer for what it finds.
  return model.fields.length + writtenFields(model.run).length + tablesOf(model, roots).length + 2;
}

/** Whether a kernel may take more buffers than the device allows, unless they share allocations. */
export function needsPooling(model: Model, device: DeviceInfo): boolean {
  const count = argumentCounts.get(model) ?? mostBufferArguments(model);
  argumentCounts.set(model, count);
  return count > device.limits.maxBufferArguments;
}
