/** A heat times the few schedules between which the cost model cannot decide. It is far briefer than a search. */
import { hasLiteralSize } from '../plan/literal-size.js';
import { groupBy } from '../ir/space.js';
import { fusedRounds, passesOf } from '../plan/passes.js';
import type { Schedule, StreamingSchedule } from '../plan/schedule.js';
import { relayOf } from '../plan/stored-terms.js';
import { bypassesCache } from './cpu-candidates.js';
import { ruleOut, search, type Bench } from './search.js';
import { fastestFirst, type Rated, type Task } from './workload.js';

/**
 * A heat takes some seconds, and its choice is kept. A GPU builds a few kernels at once, and a CPU one
 * after another.
 */
const LEAST_RUN_SECONDS = { cpu: 0.5, other: 0.025 };

/** More may cost nothing, or half of a kernel's speed where rings have taken the cache's room. */
const HARMLESS_SPILL_BYTES = 16;

/** The first few, fastest first. */
async function timed(task: Task, entrants: readonly Rated[], bench: Bench): Promise<Rated[]> {
  const { measured } = await search(task, entrants, { ...bench, seconds: 0, checks: false });
  return fastestFirst(measured);
}

/** Stores that bypass the cache gain a third on some processors, and halve the speed on others. */
async function onCpu(
  task: Task,
  estimated: readonly Rated[],
  bench: Bench,
  runSeconds: number,
): Promise<Rated[]> {
  const favourite = estimated[0]!;
  if (runSeconds < LEAST_RUN_SECONDS.cpu || !bypassesCache(task, favourite.schedule)) return [];
  const rivals = [false, true].flatMap(
    (isFused) =>
      estimated.find(
        ({ schedule }) =>
          schedule.kind === 'tiles' &&
          fusedRounds(schedule) > 1 === isFused &&
          !bypassesCache(task, schedule),
      ) ?? [],
  );
  return rivals.length > 0 ? timed(task, [favourite, ...rivals], bench) : [];
}

async function spills({ model }: Task, schedule: Schedule, bench: Bench): Promise<boolean> {
  const isStaged = schedule.kind === 'streaming' && schedule.staging;
  if (!isStaged || model.rank < 3 || !hasLiteralSize(model)) return false;
  const built = await bench.build(schedule).catch(ruleOut);
  return !built || built.spilledBytes > HARMLESS_SPILL_BYTES;
}

/** With those that it loads ahead. */
const cellsOfWorkItem = ({ schedule }: Rated): number =>
  schedule.kind === 'streaming'
    ? schedule.lanes * schedule.rows * (1 + schedule.prefetch)
    : Infinity;

/** Of those whose work-items have fewer cells than any that was timed, the best for each way to fuse. */
function leanerThan(measured: readonly Rated[], estimated: readonly Rated[]): Rated[] {
  const fewest = Math.min(...measured.map(cellsOfWorkItem));
  const ways = groupBy(
    estimated.filter((rated) => cellsOfWorkItem(rated) < fewest),
    ({ schedule }) => {
      const { steps, splitStages, storeTerms } = schedule as StreamingSchedule;
      return `${steps} ${!!splitStages} ${storeTerms}`;
    },
  );
  return [...ways.values()].map(([best]) => best!);
}

async function onGpu(
  task: Task,
  estimated: readonly Rated[],
  bench: Bench,
  runSeconds: number,
): Promise<Rated[]> {
  const { schedule } = estimated[0]!;
  const { length: builds } = passesOf(task.model, task.sweep, schedule, 1).flatMap((pass) => {
    const relay = schedule.kind === 'streaming' && relayOf(task.model, pass, schedule);
    return relay ? relay.legs.map((leg) => leg.pass) : pass;
  });
  const isLong = runSeconds >= LEAST_RUN_SECONDS.other * builds ** 2;
  if (!isLong && !(await spills(task, schedule, bench))) return [];
  let measured = await timed(task, estimated, bench);
  // A driver's compiler can make large work-items several times slower than expected, and seldom lean ones.
  for (;;) {
    const leaner = leanerThan(measured, estimated);
    const mayWin = leaner[0] && leaner[0].seconds < (measured[0]?.seconds ?? 0);
    const more = mayWin ? await timed(task, leaner, bench) : [];
    if (more.length === 0) return measured;
    measured = fastestFirst([...measured, ...more]);
  }
}

/**
 * Nothing, where a heat is not worth its time.
 *
 * @param estimated Fastest first.
 * @param repeats How many such runs share the choice.
 */
export async function winnerOfHeat(
  task: Task,
  estimated: readonly Rated[],
  bench: Bench,
  repeats: number,
): Promise<Rated | undefined> {
  if (estimated.length < 2) return undefined;
  const runSeconds = estimated[0]!.seconds * task.rounds * repeats;
  const hold = task.device.type === 'cpu' ? onCpu : onGpu;
  return (await hold(task, estimated, bench, runSeconds))[0];
}
