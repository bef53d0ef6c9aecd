/** Makes a clock, and the stages that give rates, into ordinary stages, monitors and scalars. */
import { CLOCK_SCALARS, clockUniform, isSteady } from '../../clock.js';
import { constant } from '../../graph/build.js';
import type { Node } from '../../graph/node.js';
import type { Model, Phase } from '../../model.js';
import { rewrite } from '../../rewrite.js';
import { inAttempts } from './attempts.js';
import { steadyTime, withClock } from './scalars.js';
import { Evolution, type Estimate } from './substages.js';
import { plus, swapped } from './terms.js';

export function integrate(model: Model): Model {
  const { clock, real, run } = model;
  if (!clock) return model;
  const fields = [...model.fields];
  const estimates: Estimate[] = [];
  const phases = run.body.flatMap((phase): readonly Phase[] => {
    if (phase.kind !== 'stage' || !phase.givesRates) return [phase];
    const evolution = new Evolution(model, clock, fields, phase);
    estimates.push(...evolution.estimates);
    return evolution.stages;
  });
  const attempts =
    estimates.length > 0 ? inAttempts(model, clock, fields, phases, estimates) : undefined;

  const time = clockUniform(clock, 'time', real);
  const later = plus(time, clockUniform(clock, 'dt', real));
  // Monitors and probes see the grid after the step, and so its time.
  const afterStep = <Look extends { value: Node; guard?: Node | undefined }>(look: Look): Look => ({
    ...look,
    value: swapped(look.value, time, later),
    guard: look.guard && swapped(look.guard, time, later),
  });
  const timed: Model = {
    ...model,
    fields,
    scalars: withClock(model.scalars, clock, attempts?.error),
    uniforms: [
      ...model.uniforms,
      ...CLOCK_SCALARS.map(() => ({ type: real, value: constant('f64', 0) })),
    ],
    probes: model.probes.map(afterStep),
    run: { ...run, body: attempts?.body ?? phases, monitors: run.monitors.map(afterStep) },
  };
  if (!isSteady(clock)) return timed;
  return rewrite(timed, ({ roots, isOnHost }) =>
    isOnHost ? roots : roots.map((root) => swapped(root, time, steadyTime(clock, real))),
  );
}
