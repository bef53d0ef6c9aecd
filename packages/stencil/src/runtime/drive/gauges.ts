import type { Loop, Model } from '../../ir/model.js';
import { keptFields } from '../../codegen/monitors/monitor-kernel.js';
import type { Gauge } from '../../plan/orders.js';
import { steeringMonitors } from './scalars.js';

function gaugeOf(monitors: Gauge['monitors'], depth: number, recurs: boolean): Gauge {
  return { monitors, depth, recurs, keeps: keptFields({ monitors }).length > 0 };
}

/** A model's gauges. Kernels are cached by their identity, so steppers share them. */
export class Gauges {
  /** What scalars need at each step. */
  readonly steering: Gauge | undefined;
  private readonly ofLoops = new Map<Loop, Gauge>();

  constructor(model: Model) {
    const { run } = model;
    const names = steeringMonitors(model);
    const visit = (loop: Loop, depth: number): void => {
      const recurs = depth > 0 || (loop.every ?? Infinity) < loop.rounds || names.length > 0;
      if (loop.monitors.length > 0) this.ofLoops.set(loop, gaugeOf(loop.monitors, depth, recurs));
      for (const phase of loop.body) if (phase.kind === 'loop') visit(phase, depth + 1);
    };
    visit(run, 0);
    const steering = run.monitors.filter(({ name }) => names.includes(name));
    if (steering.length === run.monitors.length) this.steering = this.of(run);
    else if (steering.length > 0) this.steering = gaugeOf(steering, 0, true);
  }

  of(loop: Loop): Gauge | undefined {
    return this.ofLoops.get(loop);
  }
}
