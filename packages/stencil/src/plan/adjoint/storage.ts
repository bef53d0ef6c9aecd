/** How many buffers the checkpoints and the tape may take. */
import { formatBytes, formatShape } from '@halocline/grid';
import { isSteady } from '../../ir/clock.js';
import type { Model } from '../../ir/model.js';
import { bytesOfFields, fieldAt } from '../../ir/reach.js';
import { groupBy } from '../../ir/space.js';
import { deviceRoom } from '../budget.js';
import { CapacityError } from '../capacity-error.js';
import { bufferKindOf } from '../effect.js';
import { fusionOf } from '../fusion.js';
import { heldRegions } from '../in-core/fit.js';
import { layoutOf } from '../layout.js';
import { modelOnDevice } from '../planner.js';
import type { InCore, Plan } from '../plan.js';
import type { Target } from '../target.js';
import { solverBytesOf } from '../solve/operator.js';
import { Binomial } from './binomial.js';
import type { Program } from './program.js';

/** Each takes a call to the driver, and these reverse a million steps with one more run. */
const MOST_BUFFERS = 2048;

/** With no limit given, a gradient takes this much, or else what reverses its run with one more. */
const MODEST_BYTES = 2 ** 30;

/** And never more than this share of what is free. */
const MODEST_SHARE = 0.75;

export interface Storage {
  readonly binomial: Binomial;
  /** Of the whole run's tape. */
  readonly length: number;
  /** Whether the run cannot be longer. */
  readonly isSure: boolean;
  /** Whether that length is near the truth. No condition and no choice of steps decides it. */
  readonly isKnown: boolean;
  /** For checkpoints and tape, in buffers. */
  readonly room: number;
  /** The buffers that a partition holds in all, by a field of their kind. */
  readonly buffers: ReadonlyMap<number, number>;
  readonly bufferBytes: number;
  readonly workingBytes: number;
}

const divisorOf = (a: number, b: number): number => (b === 0 ? a : divisorOf(b, a % b));

function binomialOf({ works, state }: Program): Binomial {
  const lengths = works.flatMap(({ length, times }) => (times > 1 ? length : []));
  return new Binomial({
    state: Math.max(1, state.length),
    longest: Math.max(...works.map(({ length }) => length)),
    grain: lengths.reduce(divisorOf, 0) || 1,
  });
}

/** Numbers by the kind of buffer, which goes by the first field that has it. */
type ByKind = Map<number, number>;

/** The most buffers of each kind that any of some lists of fields takes, each by its weight. */
function mostOf(
  model: Model,
  lists: readonly (readonly number[])[],
  weightOf: (count: number) => number = () => 1,
): ByKind {
  const kinds = model.fields.map(bufferKindOf);
  const most: ByKind = new Map();
  for (const list of lists) {
    for (const [kind, { length }] of groupBy(list, (field) => kinds.indexOf(kinds[field]!))) {
      most.set(kind, Math.max(most.get(kind) ?? 0, length * weightOf(list.length)));
    }
  }
  return most;
}

/** The fields themselves, what monitors keep, and the spares of one launch. */
function workingBuffers({ forward }: Program, model: Model, plan: Plan): ByKind {
  const { sweeps, solves } = fusionOf(model);
  const { loops, run } = fusionOf(forward);
  const kept = loops.flatMap(({ monitors }) => monitors?.kept ?? []);
  const { previews, exchanges } = plan.partitioning as InCore;
  const isPreviewed = previews > 0 && forward.probes.length > 0 && exchanges[0]?.fused !== 1;
  const spares = [
    ...[...sweeps, ...solves].map(({ access }) => access.writes),
    isPreviewed ? [...run.writes, ...run.writes] : [],
  ];
  return mostOf(
    model,
    spares.map((own) => [...model.fields.keys(), ...kept, ...own]),
  );
}

/**
 * @param tableBytes Of the sums and seeds that the way back adds.
 * @param most A bound on the room, from the other devices that share the grid.
 */
export function storageOf(
  program: Program,
  { device, budget }: Target,
  plan: Plan,
  {
    tableBytes,
    isLimited,
    most = Infinity,
  }: { tableBytes: number; isLimited: boolean; most?: number },
): Storage {
  const { forward, works } = program;
  const model = modelOnDevice(program.model, plan);
  const binomial = binomialOf(program);
  const length = works.reduce((sum, work) => sum + work.length * work.times, 0);
  const { loops } = fusionOf(forward);
  const isSure = !forward.clock && loops.every(({ until }) => !until);
  const isKnown = isSure || (loops.every(({ until }) => !until) && isSteady(forward.clock!));

  const partitioning = plan.partitioning as InCore;
  const cells = heldRegions(model, partitioning).reduce(
    (sum, held) => sum + layoutOf(held, partitioning.avoidedPitch).length,
    0,
  );
  const bytesIn = (counts: ByKind): number =>
    cells *
    [...counts].reduce((sum, [field, count]) => sum + count * bytesOfFields(model, [field]), 0);
  const working = workingBuffers(program, model, plan);
  const tapes = works.flatMap(({ parts }) => parts.map(({ needs }) => needs));
  const shares = mostOf(model, [program.state, ...tapes], (count) => 1 / count);
  const solverBytes = fusionOf(model).solves.reduce(
    (sum, { solve }) => sum + cells * solverBytesOf(model, solve).working,
    0,
  );
  const [workingBytes, bufferBytes] = [
    bytesIn(working) + solverBytes + tableBytes + (plan.termBytes ?? 0),
    bytesIn(shares),
  ];
  const free = deviceRoom(budget) - workingBytes;
  const least = length > 0 ? Math.min(binomial.leastRoom, isSure ? length : Infinity) : 0;
  if (free < least * bufferBytes) {
    throw new CapacityError(
      `A gradient of the ${formatShape(model.shape.slice(0, model.rank))} grid takes at least ` +
        `${formatBytes(workingBytes + least * bufferBytes)}, and ${device.name} has room for ` +
        `${formatBytes(deviceRoom(budget))}. Allow more memory, or use more devices or ranks.`,
    );
  }

  const { state } = binomial.sizes;
  const twoRuns = Math.ceil(Math.sqrt(2 * state * (isKnown ? length : 0))) + binomial.leastRoom;
  const modest = Math.min(
    Math.max(MODEST_BYTES / bufferBytes, twoRuns),
    (MODEST_SHARE * free) / bufferBytes,
  );
  const useful = isKnown ? length + (isSure ? 0 : 2 * binomial.leastRoom) : Infinity;
  const allowed = Math.min(isLimited ? free / bufferBytes : modest, useful, MOST_BUFFERS, most);
  const room = length > 0 ? Math.max(least, Math.floor(allowed)) : 0;
  const buffers = [...working].map(
    ([kind, count]) => [kind, count + Math.floor(room * (shares.get(kind) ?? 0) + 1e-9)] as const,
  );
  return {
    binomial,
    length,
    isSure,
    isKnown,
    room,
    buffers: new Map(buffers),
    bufferBytes,
    workingBytes,
  };
}

/** In units of the whole run, where its length is known. */
export function recomputedShare({ binomial, length, room, isKnown }: Storage): number | undefined {
  return isKnown || length === 0 ? binomial.runs(length, room) - 1 : undefined;
}

export function describeStorage(program: Program, storage: Storage): string[] {
  const { length, room, bufferBytes, workingBytes } = storage;
  const names = (fields: readonly number[]): string =>
    [...new Set(fields.map((field) => fieldAt(program.model, field).name))].join(', ');
  const taped = program.works.flatMap(({ parts }) =>
    parts.flatMap(({ needs, madeFrom = needs }) => madeFrom),
  );
  const memory = `gradient: ${formatBytes(workingBytes)} for the fields and their cotangents`;
  if (length === 0)
    return [memory, 'the way back needs no earlier step, so nothing is kept or recomputed'];
  const share = recomputedShare(storage);
  return [
    `${memory}, and ${formatBytes(room * bufferBytes)} for earlier steps`,
    `the way back depends on ${names(taped)}; ${share === 0 ? 'all of it is kept' : `a checkpoint holds ${names(program.state)}`}`,
    share === undefined
      ? 'recomputed: nothing if the run fits that memory, and else at least one forward run, since its length is not known beforehand'
      : `recomputed: ${share.toFixed(2)} forward runs`,
  ];
}
