/** A loop's body, with the stages in a row gathered into sweeps. */
import type { Sweep } from './pass.js';
import type { HandWritten, Loop, Model, Stage } from '../ir/model.js';

export type Segment = { readonly kind: 'sweep'; readonly sweep: Sweep } | Loop | HandWritten;

// Kernels are cached by a sweep's identity, so each loop must always give the same ones.
const known = new WeakMap<Loop, readonly Segment[]>();

export function segmentsOf(model: Model, loop: Loop): readonly Segment[] {
  const segments = known.get(loop) ?? gather(loop, loop === model.run);
  known.set(loop, segments);
  return segments;
}

function gather(loop: Loop, countsSteps: boolean): Segment[] {
  const segments: Segment[] = [];
  let stages: Stage[] | undefined;
  for (const phase of loop.body) {
    if (phase.kind !== 'stage') {
      segments.push(phase);
      stages = undefined;
    } else if (stages) {
      stages.push(phase);
    } else {
      stages = [phase];
      segments.push({ kind: 'sweep', sweep: { stages, countsSteps } });
    }
  }
  return segments;
}

/** A loop and all the loops inside it, outermost first. */
export function loopsIn(loop: Loop): Loop[] {
  return [loop, ...loop.body.flatMap((phase) => (phase.kind === 'loop' ? loopsIn(phase) : []))];
}

export function stagesIn(loop: Loop): Stage[] {
  return loopsIn(loop).flatMap(({ body }) => body.filter((phase) => phase.kind === 'stage'));
}

/** The fields that a loop may change, in order. */
export function writtenFields(loop: Loop): number[] {
  if (loop.body.some((phase) => phase.kind === 'handWritten')) return [0];
  const fields = stagesIn(loop).flatMap(({ updates }) => updates.map(({ field }) => field));
  return [...new Set(fields)].sort((a, b) => a - b);
}

export function sweepsOf(model: Model): Sweep[] {
  return loopsIn(model.run)
    .flatMap((loop) => segmentsOf(model, loop))
    .flatMap((segment) => (segment.kind === 'sweep' ? [segment.sweep] : []));
}
