/** Recipes: operations with their kernels built, which lack only a moment and somewhere to report. */
import type { Node } from '../../ir/graph/node.js';
import { usesStep, type Pass } from '../../plan/pass.js';
import type { Model, Probe } from '../../ir/model.js';
import { reachOf } from '../../ir/reach.js';
import { NO_REACH } from '../../ir/space.js';
import type { Findings } from '../findings.js';
import type { MeasuringKernel } from '../../codegen/monitors/measuring-pass.js';
import { keptFields, type ObservingKernel } from '../../codegen/monitors/monitor-kernel.js';
import { readTallies } from '../../codegen/monitors/tally.js';
import type { Gauge, MeasureOrder, Moment, SampleOrder, SweepOrder } from '../../plan/orders.js';
import type { BuiltKernel } from '../kernels/built-kernel.js';
import type { Ledger } from '../memory/readback.js';
import { keptSlot, type Effect, type Operation, type Series } from '../../plan/effect.js';

/** Where the operations of one list of orders report. */
export interface Report {
  readonly ledger: Ledger;
  readonly findings: Findings;
}

export interface Recipe<When extends Moment = Moment> {
  readonly effect: Effect;
  /** Absent where buffers only change hands. */
  readonly kernel?: BuiltKernel | undefined;
  /** The kernel never looks at the step, so no time is spent on telling it. */
  readonly isTimeless?: boolean;
  /** Present where the kernel finds something. */
  readonly observer?: {
    readonly wordsFor: ObservingKernel['wordsFor'];
    /** Adds the words that one launch wrote to the findings. */
    readonly note: (words: Uint32Array, when: When, findings: Findings) => void;
  };
}

const NO_EFFECT: Effect = { reach: NO_REACH, reads: [], writes: [], moves: [], drops: [] };

/** @param report Needed where the kernel finds something. */
export function operationOf<When extends Moment>(
  { effect, kernel, observer, isTimeless }: Recipe<When>,
  when: When,
  report?: Report,
): Operation {
  const { reach, reads, writes, moves, drops } = effect;
  const moment = isTimeless ? { step: 0, scalars: when.scalars } : when;
  const launch: Operation['launch'] = (buffers, layout, region) => {
    if (!kernel) return;
    const site = kernel.siteOf(layout, region);
    const room =
      observer &&
      report?.ledger.reserve(observer.wordsFor(site.size), (words) =>
        observer.note(words, when, report.findings),
      );
    kernel.launch(room ? [...room, ...buffers] : buffers, site, moment);
  };
  return { reach, reads, writes, moves, drops, observes: observer !== undefined, launch };
}

/** A recipe that finds nothing, `length` times over, with `stride` steps from each to the next. */
export function seriesOf(recipe: Recipe, length: number, first: Moment, stride: number): Series {
  const { kernel, isTimeless } = recipe;
  const growth = isTimeless ? 0 : stride;
  const momentAt = (index: number): Moment => ({ ...first, step: first.step + index * growth });
  const at = (index: number): Operation => operationOf(recipe, momentAt(index));
  if (!kernel) return { length, at };
  return {
    length,
    at,
    launchFrom: (index, cycle, layout, region) =>
      kernel.repeat(length - index, cycle, kernel.siteOf(layout, region), momentAt(index), growth),
  };
}

function effectOf(pass: Pass): Effect {
  return {
    ...NO_EFFECT,
    reach: pass.reach,
    reads: pass.inputs,
    writes: pass.outputs.map(({ field }) => field),
    moves: pass.moves.map(({ field, from }) => ({ slot: field, from })),
  };
}

export function passRecipe(model: Model, pass: Pass, kernel: BuiltKernel | undefined): Recipe {
  return { effect: effectOf(pass), kernel, isTimeless: !usesStep(model, pass) };
}

const valuesOf = ({ monitors }: Gauge): Node[] => monitors.map(({ value }) => value);

/** It has the monitors' reach, since what it keeps must be good that far. */
export function keepRecipe(model: Model, gauge: Gauge): Recipe {
  const moves = keptFields(gauge).map((from) => ({
    slot: keptSlot(model, gauge.depth, from),
    from,
  }));
  return { effect: { ...NO_EFFECT, reach: reachOf(model, valuesOf(gauge)), moves } };
}

export function measureRecipe(
  model: Model,
  gauge: Gauge,
  { ports, wordsFor }: ObservingKernel,
  kernel: BuiltKernel,
): Recipe<MeasureOrder> {
  const kept = ports.inputs.map((field) => keptSlot(model, gauge.depth, field));
  const reads = [...kept, ...ports.outputs.map(({ field }) => field)];
  return {
    effect: { ...NO_EFFECT, reach: reachOf(model, valuesOf(gauge)), reads, drops: kept },
    kernel,
    observer: {
      wordsFor,
      note: (words, order, findings) =>
        findings.addTallies(order, readTallies(gauge.monitors, words)),
    },
  };
}

export function measuringRecipe(
  { monitors }: Gauge,
  { ports, wordsFor }: MeasuringKernel,
  kernel: BuiltKernel,
): Recipe<SweepOrder> {
  return {
    effect: effectOf(ports),
    kernel,
    observer: {
      wordsFor,
      note: (words, order, findings) =>
        findings.addTallies(order.measures!, readTallies(monitors, words)),
    },
  };
}

export function sampleRecipe(
  model: Model,
  probe: Probe,
  { ports, wordsFor }: ObservingKernel,
  kernel: BuiltKernel,
): Recipe<SampleOrder> {
  const Reals = model.real === 'f64' ? Float64Array : Float32Array;
  return {
    effect: { ...NO_EFFECT, reach: reachOf(model, [probe.value]), reads: ports.inputs },
    kernel,
    observer: {
      wordsFor,
      note: (words, order, findings) => findings.addSamples(order, new Reals(words.slice().buffer)),
    },
  };
}
