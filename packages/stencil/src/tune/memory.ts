/** Remembers schedules on disk, by stencil, shape class, device and driver. */
import type { DeviceInfo } from '@halocline/core';
import {
  cacheDirectory,
  makeKey,
  readEntry,
  writeEntry,
  type CacheKey,
} from '@halocline/core/internal';
import { keyOf } from '../ir/graph/build.js';
import { inOrder } from '../ir/graph/walk.js';
import { generateKernel } from '../codegen/generate.js';
import { hasLiteralSize } from '../plan/literal-size.js';
import { fusedRounds, passesOf } from '../plan/passes.js';
import type { Schedule } from '../plan/schedule.js';
import { validated } from '../plan/validate-schedule.js';
import { cellsOf, mostFused, termRoomIn, type Task } from './workload.js';

/** Raised when the generators or the cost models change enough to make old choices poor. */
const GENERATION = 11;

/** More rounds in a row than this leave every depth of fusion open. */
const MANY_ROUNDS = 32;

/** Up to here, a grid on a GPU may do better with patches. */
const SMALL_CELLS = 2 ** 21;

/** With more room for stored terms, their aprons no longer count. */
const AMPLE_TERM_BYTES = 2 ** 28;

export type Origin = 'measured' | 'estimated';

export interface Choice {
  readonly schedule: Schedule;
  /** Of one that was not timed: the longest run that was worth no heat, in seconds of the plain schedule. */
  readonly untimedUpTo?: number | undefined;
}

/** The sweep without its literals, so that an edit of one finds the same entry. */
function structureOf({ model, sweep }: Task): unknown {
  const updates = sweep.stages.map((stage) => stage.updates);
  const nodes = inOrder(updates.flat().map(({ value }) => value));
  const numbers = new Map(nodes.map((node, index) => [node, index]));
  return [
    model.rank,
    sweep.unstored,
    model.fields.map(({ type, isHalf, packing, boundary }) => [
      type,
      isHalf,
      !packing,
      boundary.flat().map(({ rule }) => rule),
    ]),
    nodes.map((node) => [
      ['constant', 'lookup', 'deposit'].includes(node.kind) ? node.kind : keyOf(node),
      node.type,
      node.operands.map((operand) => numbers.get(operand)),
    ]),
    updates.map((stage) => stage.map(({ field, value }) => [field, numbers.get(value)])),
  ];
}

function sizeClassOf(task: Task, origin: Origin): unknown {
  const { model, size } = task;
  const sizes = [...size, model.members];
  // A measurement serves sizes within a factor of √2.
  if (origin === 'measured') return sizes.map((cells) => Math.round(2 * Math.log2(cells)));
  // A brief run does best with the kernel that is built already.
  return hasLiteralSize(model) ? sizes : [cellsOf(task) <= SMALL_CELLS, model.members > 1];
}

function cacheKeyOf(task: Task, origin: Origin): CacheKey {
  const { name, platform, driverVersion, computeUnits } = task.device;
  const size = sizeClassOf(task, origin);
  const rounds = Math.min(mostFused(task), MANY_ROUNDS);
  const key = [
    GENERATION,
    origin,
    structureOf(task),
    size,
    rounds,
    task.previewed?.length ?? 0,
    Math.round(Math.log2(Math.min(termRoomIn(task), AMPLE_TERM_BYTES))),
    name,
    platform,
    driverVersion,
    computeUnits,
  ];
  return makeKey(cacheDirectory(), 'schedules', key);
}

/** A damaged entry, or one that no longer suits the device, counts as none. */
export async function recall(task: Task, origin: Origin): Promise<Choice | undefined> {
  const { model, sweep, device } = task;
  const entry = await readEntry(cacheKeyOf(task, origin));
  if (!entry) return undefined;
  try {
    const choice = JSON.parse(new TextDecoder().decode(entry)) as Choice;
    const schedule = validated(choice.schedule, device);
    for (const pass of passesOf(model, sweep, schedule, fusedRounds(schedule))) {
      if (pass.outputs.length > 0) generateKernel(model, pass, schedule, device);
    }
    return { ...choice, schedule };
  } catch {
    return undefined;
  }
}

/** Says whether it could. A folder that cannot be written costs time later, and stops no run. */
export function remember(task: Task, origin: Origin, choice: Choice): Promise<boolean> {
  return writeEntry(cacheKeyOf(task, origin), new TextEncoder().encode(JSON.stringify(choice)));
}

function bandwidthKeyOf({ name, platform, driverVersion }: DeviceInfo): CacheKey {
  return makeKey(cacheDirectory(), 'schedules', [
    'kernel bandwidth',
    name,
    platform,
    driverVersion,
  ]);
}

export async function recallBandwidth(device: DeviceInfo): Promise<number | undefined> {
  const entry = await readEntry(bandwidthKeyOf(device));
  return (entry && Number(new TextDecoder().decode(entry))) || undefined;
}

export function rememberBandwidth(device: DeviceInfo, bandwidth: number): Promise<boolean> {
  return writeEntry(bandwidthKeyOf(device), new TextEncoder().encode(String(bandwidth)));
}
