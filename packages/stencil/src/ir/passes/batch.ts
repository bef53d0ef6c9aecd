/** Lets several members of a batch share every launch. */
import { convert, constant, read, select, uniform } from '../graph/build.js';
import { valueTypeOf, type Loop, type Model, type Phase } from '../model.js';
import { fieldAt } from '../reach.js';
import { ZERO } from '../space.js';

const canStop = (phase: Phase): boolean =>
  phase.kind === 'loop' && (phase.until !== undefined || phase.body.some(canStop));

/** A member that has stopped is launched with the others all the same, and keeps its values. */
export function sideBySide(model: Model, members: number): Model {
  if (members === 1) return model;
  if (!canStop(model.run) && !model.clock) return { ...model, members };
  const mask = model.uniforms.length;
  const isRunning = convert('bool', uniform('i32', mask, 'running'));
  const masked = (loop: Loop): Loop => ({
    ...loop,
    body: loop.body.map((phase) => {
      if (phase.kind !== 'stage') return phase.kind === 'loop' ? masked(phase) : phase;
      const updates = phase.updates.map(({ field, value }) => {
        const old = read(valueTypeOf(fieldAt(model, field).type), field, ZERO);
        return { field, value: select(isRunning, value, old) };
      });
      return { ...phase, updates };
    }),
  });
  const uniforms = [...model.uniforms, { type: 'i32', value: constant('i32', 1) } as const];
  return { ...model, members, mask, uniforms, run: masked(model.run) };
}
