/** Which members of a batch run side by side, and whether devices and ranks share members or grids. */
import type { Context } from '@halocline/core';
import { hasArrived } from '../../ir/clock.js';
import type { Model } from '../../ir/model.js';
import { sideBySide } from '../../ir/passes/batch.js';
import { groupBy, range } from '../../ir/space.js';
import { fitsAlone, membersAtOnce } from '../../plan/members.js';
import type { Target } from '../../plan/target.js';
import { isMultiple } from '../../runtime/drive/pace.js';
import { targetOf } from '../../runtime/planning.js';
import type { RunState } from '../../runtime/state.js';
import type { Communicator } from '../communicator.js';
import { planningOptionsOf } from '../execution.js';
import type { ExecutionOptions } from '../options.js';
import type { Member } from './members.js';

/** Members that share every launch. They have one program, and are at one step. */
export interface Wave {
  /** It may have room for more of them. */
  readonly model: Model;
  readonly members: readonly Member[];
}

export interface Division {
  /** Of all ranks. */
  readonly waves: readonly Wave[];
  /** Each device or rank runs waves of its own. Otherwise they all share each grid. */
  readonly sharesMembers: boolean;
}

export interface Circumstances {
  readonly contexts: readonly Context[];
  readonly ranks: Communicator;
  /** By member, where a run is resumed. */
  readonly states: readonly (RunState | undefined)[];
  /** Snapshots or checkpoints need every member at once. */
  readonly pauses: boolean;
}

/** One whose `until` has held, or whose time is up, stays as it is. */
function hasStopped(model: Model, state: RunState | undefined): boolean {
  if (!state) return false;
  return (
    hasArrived(model, state.scalars) || (state.converged && isMultiple(state.step, model.run.every))
  );
}

export function hasEnded(model: Model, state: RunState | undefined): boolean {
  return !!state && (state.step >= model.run.rounds || hasStopped(model, state));
}

/** Runs that share a model object can share a driver. */
const waveModels = new WeakMap<Model, Model[]>();

function waveModelOf(alone: Model, size: number): Model {
  if (!waveModels.has(alone)) waveModels.set(alone, []);
  return (waveModels.get(alone)![size] ??= sideBySide(alone, size));
}

/** Every rank calls this alike, and comes to the same. */
export async function divide(
  members: readonly Member[],
  options: ExecutionOptions,
  { contexts, ranks, states, pauses }: Circumstances,
): Promise<Division> {
  const first = members[0]!.model;
  if (members.length === 1) return { waves: [{ model: first, members }], sharesMembers: false };

  const targetsOf = (model: Model): Target[] =>
    contexts.map((context) => targetOf(context, model, planningOptionsOf(model, options)));
  const peers = ranks.size * contexts.length;
  const [isTooLarge] = await ranks.greatest([Number(!targetsOf(first).every(fitsAlone))]);
  // A rank could not park its part of a grid alone, since it would need the halos back too.
  const sharesMembers =
    peers > 1 && ((members.length >= peers && !isTooLarge) || (pauses && ranks.size > 1));

  const cohorts = [...groupBy(members, ({ model }) => model)];
  const rooms = cohorts.map(([model, { length }]) =>
    peers > 1 && !sharesMembers
      ? 1
      : Math.min(
          ...targetsOf(model).map((target) => membersAtOnce(target, Math.ceil(length / peers))),
        ),
  );
  const sizes = (await ranks.greatest(rooms.map((room) => -room))).map((room) => -room);
  const waves = cohorts.flatMap(([alone, cohort], index) => {
    const size = sizes[index]!;
    const model = waveModelOf(alone, size);
    const stepOf = ({ index }: Member): number | undefined =>
      hasStopped(alone, states[index]) ||
      (states[index]?.converged && hasEnded(alone, states[index]))
        ? Infinity
        : states[index]?.step;
    return [...groupBy(cohort, stepOf).values()].flatMap((level) =>
      range(Math.ceil(level.length / size)).map((wave) => ({
        model,
        members: level.slice(wave * size, (wave + 1) * size),
      })),
    );
  });
  return { waves, sharesMembers };
}
