import type { Loop, Model } from '../../model/model.js';
import { keptFields } from '../observe/monitor-kernel.js';
import type { Gauge } from '../orders.js';
import { steeringMonitors } from './scalars.js';

/** A model's gauges. Kernels are cached by their identity, so steppers share them. */
export class Gauges {
  /** What scalars need at each step. */
  readonly steering: Gauge | undefined;
  private readonly ofLoops = new Map<Loop, Gauge>();
  private readonly keeping = new Set<Gauge>();

  constructor(model: Model) {
    const { run } = model;
    const visit = (loop: Loop, depth: number): void => {
      if (loop.monitors.length > 0) this.ofLoops.set(loop, this.make(loop.monitors, depth));
      for (const phase of loop.body) if (phase.kind === 'loop') visit(phase, depth + 1);
    };
    visit(run, 0);
    const names = steeringMonitors(model);
    const steering = run.monitors.filter(({ name }) => names.includes(name));
    if (steering.length === run.monitors.length) this.steering = this.of(run);
    else if (steering.length > 0) this.steering = this.make(steering, 0);
  }

  of(loop: Loop): Gauge | undefined {
    return this.ofLoops.get(loop);
  }

  /** Whether a gauge reads the grid as it was before the round. */
  keeps(gauge: Gauge): boolean {
    return this.keeping.has(gauge);
  }

  private make(monitors: Gauge['monitors'], depth: number): Gauge {
    const gauge = { monitors, depth };
    if (keptFields(gauge).length > 0) this.keeping.add(gauge);
    return gauge;
  }
}
