/** What a step asks of a chunk's neighbours and of the device, as far as choosing chunks needs to know. */
import type { Model } from '../../ir/model.js';
import { bytesOfFields, reachOfProbe } from '../../ir/reach.js';
import {
  chained,
  NO_REACH,
  perAxis,
  widest,
  type PerAxis,
  type Reach,
  type Vector,
} from '../../ir/space.js';
import { fusionOf, type PlannedLoop, type PlannedSweep } from '../fusion.js';
import type { Pass } from '../pass.js';
import { fusedRounds, passesOf } from '../passes.js';
import type { Schedule } from '../schedule.js';
import { grainOf, NO_GRAIN, type Grain } from './grain.js';

/** An amount of stepping. Fractions arise where work is shared between steps. */
export interface Work {
  readonly reach: Reach;
  /** How far it falls behind along an axis that is skewed. */
  readonly lag: Vector;
  readonly launches: number;
  /** Read and written in device memory, for each cell. */
  readonly bytes: number;
}

export interface Demand {
  readonly perStep: Work;
  /** The reach of one look at every monitor and probe. */
  readonly margin: Reach;
  /** The reach of the launches that look furthest. */
  readonly widest: Reach;
  /** Steps that are fused into a launch. */
  readonly stride: number;
  readonly grain: PerAxis<Grain>;
}

/** A hand-written kernel's chunk is copied there and back, which moves each cell four times. */
const HAND_WRITTEN_TRAFFIC = 8 * Float32Array.BYTES_PER_ELEMENT;

function total(works: readonly Work[], factor = 1): Work {
  const add = (part: (work: Work) => number): number =>
    factor * works.reduce((sum, work) => sum + part(work), 0);
  const side = (name: keyof Reach): Vector => perAxis((axis) => add((w) => w.reach[name][axis]));
  return {
    reach: { low: side('low'), high: side('high') },
    lag: perAxis((axis) => add((work) => work.lag[axis])),
    launches: add((work) => work.launches),
    bytes: add((work) => work.bytes),
  };
}

export function demandOf(model: Model, schedules: readonly Schedule[]): Demand {
  const { run } = fusionOf(model);
  let [furthest, margin] = [NO_REACH, NO_REACH];
  let grain: PerAxis<Grain> | undefined;

  function launchOf(reach: Reach, bytes: number, previous = reach): Work {
    furthest = widest(furthest, reach);
    const lag = perAxis((axis) => Math.max(reach.high[axis], previous.low[axis]));
    return { reach, lag, launches: 1, bytes };
  }

  function roundOfSweep(sweep: PlannedSweep): Work {
    if (sweep.handWritten) return launchOf(sweep.access.reach, HAND_WRITTEN_TRAFFIC);
    const schedule = schedules[sweep.index]!;
    const passes = passesOf(model, sweep, schedule, fusedRounds(schedule));
    const bytesOf = ({ inputs, outputs }: Pass): number =>
      bytesOfFields(model, [...inputs, ...outputs.map(({ field }) => field)]);
    grain ??= grainOf(model, passes[0]!, schedule);
    const launches = passes.map((pass, index) =>
      launchOf(pass.reach, bytesOf(pass), passes.at(index - 1)!.reach),
    );
    return total(launches, 1 / fusedRounds(schedule));
  }

  function look(reach: Reach, every: number): Work {
    margin = chained(margin, reach);
    return total([launchOf(reach, 0)], 1 / Math.max(1, every));
  }

  function roundOf({
    body,
    monitors,
    until,
    rounds,
    every = until ? 1 : rounds,
  }: PlannedLoop): Work {
    const parts = body
      .filter((part) => part.kind !== 'solve')
      .map((part) =>
        part.kind === 'sweep' ? roundOfSweep(part) : total([roundOf(part)], part.rounds),
      );
    // Keeping the fields and measuring them each take the monitors' reach.
    return total([
      ...parts,
      ...(monitors ? [0, 1].map(() => look(monitors.access.reach, every)) : []),
    ]);
  }

  const probes = model.probes.map((probe) => look(reachOfProbe(model, probe), probe.every));
  const perStep = total([roundOf(run), ...probes]);
  const stride = run.fusible ? fusedRounds(schedules[0]!) : 1;
  return { perStep, margin, widest: furthest, stride, grain: grain ?? NO_GRAIN };
}
