/** What a stencil asks of memory and of its neighbours, as far as planning needs to know. */
import { volumeOf } from '../../ir/region.js';
import { nodesOf } from '../../ir/graph/walk.js';
import { MAX_BLOCK_CELLS } from '../layout.js';
import type { Pass, Sweep } from '../pass.js';
import { bytesOf, type Loop, type Model } from '../../ir/model.js';
import { bytesOfFields, reachOf } from '../../ir/reach.js';
import {
  chained,
  NO_REACH,
  perAxis,
  widest,
  type PerAxis,
  type Reach,
  type Vector,
} from '../../ir/space.js';
import { bytesPerBlockCell } from '../../runtime/old/footprint.js';
import { loopsIn, segmentsOf, writtenFields } from '../fusion.js';
import { fusedRounds, passesOf } from '../passes.js';
import type { Schedule } from '../schedule.js';
import { handWrittenPhase, reachOfHalo } from '../../runtime/old/chunks/hand-written/phase.js';
import type { Budget } from '../budget.js';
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
  /** The reach of the operations that look furthest. */
  readonly widest: Reach;
  /** Steps that are fused into a launch. */
  readonly stride: number;
  /** The most steps before the host must hear from the whole grid, and the monitors it waits for. */
  readonly unbroken: { readonly steps: number; readonly monitors: readonly string[] };
  readonly grain: PerAxis<Grain>;
  /** The halo of a hand-written kernel. */
  readonly handWrittenHalo: number | undefined;
  /** For each cell. */
  readonly bytes: {
    /** On the device, with spare buffers. */
    readonly working: number;
    /** Between two sweeps, and the part of that which a sweep changes. */
    readonly stored: number;
    readonly changed: number;
    /** In the field of the largest type. */
    readonly widest: number;
  };
}

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

function total(works: readonly Work[], factor = 1): Work {
  const add = (part: (work: Work) => number): number => factor * sum(works.map(part));
  const side = (name: keyof Reach): Vector => perAxis((axis) => add((w) => w.reach[name][axis]));
  return {
    reach: { low: side('low'), high: side('high') },
    lag: perAxis((axis) => add((work) => work.lag[axis])),
    launches: add((work) => work.launches),
    bytes: add((work) => work.bytes),
  };
}

function launchOf(reach: Reach, bytes: number, previous = reach): Work {
  const lag = perAxis((axis) => Math.max(reach.high[axis], previous.low[axis]));
  return { reach, lag, launches: 1, bytes };
}

/** The monitors that the host must see before it can go on, and after how many rounds. */
function steeringOf(model: Model, loop: Loop): Demand['unbroken'] {
  const updates = loop === model.run ? model.scalars.map((scalar) => scalar.next) : [];
  const eachStep = nodesOf('monitor', updates).map(({ name }) => name);
  if (eachStep.length > 0) return { steps: 1, monitors: eachStep };
  const monitors = nodesOf('monitor', loop.until ? [loop.until] : []).map(({ name }) => name);
  const interval = monitors.length > 0 ? (loop.every ?? 1) : Infinity;
  return interval < loop.rounds
    ? { steps: interval, monitors }
    : { steps: Math.max(1, loop.rounds), monitors: [] };
}

function unbrokenIn(model: Model, loop: Loop): Demand['unbroken'] {
  const inner = loop.body
    .filter((phase) => phase.kind === 'loop')
    .map((each) => ({ ...unbrokenIn(model, each), rounds: each.rounds }))
    .find(({ monitors }) => monitors.length > 0);
  return inner
    ? { steps: inner.steps / inner.rounds, monitors: inner.monitors }
    : steeringOf(model, loop);
}

export function demandOf(model: Model, scheduleOf: (sweep: Sweep) => Schedule): Demand {
  const singles: Reach[] = [];
  const looks: Reach[] = [];
  let grain: PerAxis<Grain> | undefined;

  const bytesOfPass = ({ inputs, outputs }: Pass): number =>
    bytesOfFields(model, [...inputs, ...outputs.map(({ field }) => field)]);

  function roundOfSweep(sweep: Sweep): Work {
    const schedule = scheduleOf(sweep);
    const rounds = fusedRounds(schedule);
    const passes = passesOf(model, sweep, schedule, rounds);
    singles.push(...passes.map((pass) => pass.reach));
    grain ??= grainOf(model, passes[0]!, schedule);
    const launches = passes.map((pass, index) =>
      launchOf(pass.reach, bytesOfPass(pass), passes.at(index - 1)!.reach),
    );
    return total(launches, 1 / rounds);
  }

  function look(reach: Reach, every = Infinity): Work {
    looks.push(reach);
    return total([launchOf(reach, 0)], 1 / every);
  }

  function roundOf(loop: Loop): Work {
    const parts = segmentsOf(model, loop).map((segment) => {
      if (segment.kind === 'sweep') return roundOfSweep(segment.sweep);
      if (segment.kind === 'loop') return total([roundOf(segment)], segment.rounds);
      singles.push(reachOfHalo(segment.halo));
      return launchOf(reachOfHalo(segment.halo), 8 * Float32Array.BYTES_PER_ELEMENT);
    });
    if (loop.monitors.length === 0) return total(parts);
    const values = loop.monitors.map((monitor) => monitor.value);
    const every = loop.every ?? (loop.until ? 1 : loop.rounds);
    // Keeping the fields and measuring them each take the monitors' reach.
    const looking = [0, 1].map(() => look(reachOf(model, values), Math.max(1, every)));
    return total([...parts, ...looking]);
  }

  const probes = model.probes.map(({ value, every }) => look(reachOf(model, [value]), every));
  const perStep = total([roundOf(model.run), ...probes]);
  const [first, ...others] = segmentsOf(model, model.run);
  const isFused = first?.kind === 'sweep' && others.length === 0;
  const unbroken = unbrokenIn(model, model.run);

  const all = bytesOfFields(model, [...model.fields.keys()]);
  const changed = bytesOfFields(model, writtenFields(model.run));
  // What a monitor compares with must wait on the host if its round is broken by an inner loop's.
  const waiting = loopsIn(model.run).filter(
    (loop) => loop.monitors.length > 0 && unbrokenIn(model, loop).steps < 1,
  );
  const kept = waiting.length * changed;
  return {
    perStep,
    margin: looks.reduce(chained, NO_REACH),
    widest: [...singles, ...looks].reduce(widest, NO_REACH),
    stride: isFused ? fusedRounds(scheduleOf(first.sweep)) : 1,
    unbroken,
    grain: grain ?? NO_GRAIN,
    handWrittenHalo: handWrittenPhase(model)?.halo,
    bytes: {
      working: bytesPerBlockCell(model),
      stored: all + kept,
      changed: changed + kept,
      widest: Math.max(...model.fields.map(({ type }) => bytesOf(type))),
    },
  };
}

/** A hand-written kernel works between two buffers of its own, each of a chunk with its halo. */
export const HAND_WRITTEN_BYTES = 2 * Float32Array.BYTES_PER_ELEMENT;

export function handWrittenCells({ handWrittenHalo: halo }: Demand, chunk: Vector): number {
  return halo === undefined ? 0 : volumeOf(perAxis((axis) => chunk[axis] + 2 * halo));
}

export function fitsBuffer(cells: number, demand: Demand, budget: Budget): boolean {
  return cells <= MAX_BLOCK_CELLS && cells * demand.bytes.widest <= budget.buffer;
}
