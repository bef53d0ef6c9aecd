import { PLAIN, type Schedule } from '../plan/schedule.js';
import { isWorthAFastBuild } from './build-cost.js';
import { estimateAll, estimatePlain } from './estimate.js';
import { recall, remember } from './memory.js';
import { search, type Bench } from './search.js';
import { fastestFirst, type Task } from './workload.js';

/** A search gains about a seventh, so it gets a fifteenth of the run, if that is time enough. */
const SEARCH_SHARE = 1 / 15;
const SEARCH_SECONDS = { least: 4, most: 120 };

/** A GPU builds a few kernels at once, and the best of them gains a tenth. A few runs this long repay that. */
const HEAT_RUN_SECONDS = 2;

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
  const [{ schedule, seconds: roundSeconds } = estimatePlain(task)] = estimated;
  const seconds = searchTimeFor(roundSeconds * task.rounds);
  if (!bench || seconds < SEARCH_SECONDS.least || estimated.length === 1) {
    const isLong = roundSeconds * task.rounds * repeats >= HEAT_RUN_SECONDS;
    const holdsHeat = bench && isLong && task.device.type !== 'cpu' && estimated.length > 1;
    const heat = holdsHeat ? await search(task, estimated, { ...bench, seconds: 0 }) : undefined;
    const chosen = fastestFirst(heat?.measured ?? [])[0]?.schedule ?? schedule;
    await remember(task, 'estimated', chosen);
    return chosen;
  }
  const [best] = fastestFirst((await search(task, estimated, { ...bench, seconds })).measured);
  if (best) await remember(task, 'measured', best.schedule);
  return best?.schedule ?? PLAIN;
}
