import { PLAIN, type Schedule } from '../plan/schedule.js';
import { isWorthAFastBuild } from './build-cost.js';
import { estimateAll, estimatePlain } from './estimate.js';
import { winnerOfHeat } from './heat.js';
import { recall, remember } from './memory.js';
import { search, type Bench } from './search.js';
import { fastestFirst, type Task } from './workload.js';

/** A search gains about a seventh, so it gets a fifteenth of the run, if that is time enough. */
const SEARCH_SHARE = 1 / 15;
const SEARCH_SECONDS = { least: 4, most: 120 };

/**
 * @param bench Lets a long run search for its schedule.
 * @param repeats How many such runs share the build.
 */
export async function chooseSchedule(task: Task, bench?: Bench, repeats = 1): Promise<Schedule> {
  const measured = await recall(task, 'measured');
  if (measured) return measured.schedule;

  const plainSeconds = estimatePlain(task).seconds * task.rounds;
  if (!isWorthAFastBuild(task, plainSeconds * repeats)) return PLAIN;

  const searchTimeFor = (runSeconds: number): number =>
    bench ? Math.min(runSeconds * SEARCH_SHARE, SEARCH_SECONDS.most) : 0;
  const known =
    searchTimeFor(plainSeconds) < SEARCH_SECONDS.least
      ? await recall(task, 'estimated')
      : undefined;
  const mayTimeFor = bench ? plainSeconds * repeats : 0;
  if (known && mayTimeFor <= (known.untimedUpTo ?? Infinity)) return known.schedule;

  const estimated = estimateAll(task);
  const [favourite = estimatePlain(task)] = estimated;
  const seconds = searchTimeFor(favourite.seconds * task.rounds);
  if (!bench || seconds < SEARCH_SECONDS.least || estimated.length === 1) {
    const winner = bench && (await winnerOfHeat(task, estimated, bench, repeats));
    const { schedule } = winner ?? known ?? favourite;
    await remember(task, 'estimated', { schedule, untimedUpTo: winner ? undefined : mayTimeFor });
    return schedule;
  }
  const { measured: all } = await search(task, estimated, { ...bench, seconds, checks: true });
  const [best] = fastestFirst(all);
  if (best) await remember(task, 'measured', { schedule: best.schedule });
  return best?.schedule ?? PLAIN;
}
