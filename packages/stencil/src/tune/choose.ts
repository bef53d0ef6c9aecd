import { hasLiteralSize } from '../codegen/signature.js';
import { passesOf } from '../plan/passes.js';
import { PLAIN, type Schedule } from '../plan/schedule.js';
import { isWorthAFastBuild } from './build-cost.js';
import { estimateAll, estimatePlain } from './estimate.js';
import { recall, remember } from './memory.js';
import { ruleOut, search, type Bench } from './search.js';
import { fastestFirst, type Rated, type Task } from './workload.js';

/** A search gains about a seventh, so it gets a fifteenth of the run, if that is time enough. */
const SEARCH_SHARE = 1 / 15;
const SEARCH_SECONDS = { least: 4, most: 120 };

/**
 * A GPU builds a few kernels at once, and the best of them may gain a quarter. That takes a second or two,
 * and the choice is kept. Where each candidate is several kernels, it takes far longer.
 */
const HEAT_RUN_SECONDS = 0.025;

/** More may cost nothing, or half of a kernel's speed where rings have taken the cache's room. */
const HARMLESS_SPILL_BYTES = 16;

/** Whether the cost model's first few favourites are worth timing. */
async function needsHeat(
  task: Task,
  { schedule, seconds }: Rated,
  bench: Bench,
  repeats: number,
): Promise<boolean> {
  const { model, sweep, device, rounds } = task;
  if (device.type === 'cpu') return false;
  const builds = passesOf(model, sweep, schedule, 1).length;
  if (seconds * rounds * repeats >= HEAT_RUN_SECONDS * builds ** 2) return true;
  const isStaged = schedule.kind === 'streaming' && schedule.staging;
  if (!isStaged || model.rank < 3 || !hasLiteralSize(model)) return false;
  const built = await bench.build(schedule).catch(ruleOut);
  return !built || built.spilledBytes > HARMLESS_SPILL_BYTES;
}

/**
 * @param bench Lets a long run search for its schedule.
 * @param repeats How many such runs share the build.
 */
export async function chooseSchedule(task: Task, bench?: Bench, repeats = 1): Promise<Schedule> {
  const measured = await recall(task, 'measured');
  if (measured) return measured;

  const plainSeconds = estimatePlain(task).seconds * task.rounds;
  if (!isWorthAFastBuild(task, plainSeconds * repeats)) return PLAIN;

  const searchTimeFor = (runSeconds: number): number =>
    bench ? Math.min(runSeconds * SEARCH_SHARE, SEARCH_SECONDS.most) : 0;
  const known =
    searchTimeFor(plainSeconds) < SEARCH_SECONDS.least && (await recall(task, 'estimated'));
  if (known) return known;

  const estimated = estimateAll(task);
  const [favourite = estimatePlain(task)] = estimated;
  const seconds = searchTimeFor(favourite.seconds * task.rounds);
  if (!bench || seconds < SEARCH_SECONDS.least || estimated.length === 1) {
    const holdsHeat =
      bench && estimated.length > 1 && (await needsHeat(task, favourite, bench, repeats));
    const heat = holdsHeat
      ? await search(task, estimated, { ...bench, seconds: 0, checks: false })
      : undefined;
    const { schedule } = fastestFirst(heat?.measured ?? [])[0] ?? favourite;
    await remember(task, 'estimated', schedule);
    return schedule;
  }
  const { measured: all } = await search(task, estimated, { ...bench, seconds, checks: true });
  const [best] = fastestFirst(all);
  if (best) await remember(task, 'measured', best.schedule);
  return best?.schedule ?? PLAIN;
}
