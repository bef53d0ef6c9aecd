/** Times schedules on the device, and holds each against the plain one. */
import type { Context } from '@halocline/core';
import type { CellArray } from '@halocline/grid';
import { generatePlain } from '../../codegen/plain/plain.js';
import { valueOf } from '../../ir/graph/build.js';
import { marchAxis, reachOf } from '../../ir/reach.js';
import { volumeOf } from '../../ir/region.js';
import {
  chained,
  NO_REACH,
  perAxis,
  range,
  sizeOf,
  withComponent,
  ZERO,
  type Region,
} from '../../ir/space.js';
import { KernelBuilder } from '../kernels/built-kernel.js';
import { generateKernel } from '../../codegen/generate.js';
import { storedBy } from '../../plan/pass.js';
import { fusedRounds, initPass, passesOf } from '../../plan/passes.js';
import { PLAIN, type Schedule } from '../../plan/schedule.js';
import { TrialBlock } from './trial-block.js';
import type { Candidate } from '../../tune/search.js';
import { effectOfPass } from '../../plan/effect.js';
import type { Routine } from '../kernels/launch.js';
import { sparseRoutine } from '../kernels/sparse.js';
import { cellsOf, termRoomIn, type Task } from '../../tune/workload.js';

export interface Built {
  readonly schedule: Schedule;
  readonly passes: readonly Routine[];
  readonly spilledBytes: number;
}

/** A slice at one end of the grid, and what the plain schedule makes of it. */
interface Reference {
  readonly held: Region;
  readonly good: Region;
  readonly fields: readonly CellArray[];
}

const MOST_TIMED_CELLS = { cpu: 2 ** 26, other: 2 ** 29 };
const CHECKED_CELLS = 2 ** 20;
/** Room for most relays to take the timed cells as one piece. */
const TERM_BYTES_PER_CELL = 64;
const LEAST_SECONDS = 0.01;
/** A sweep in which buffers only change hands takes no time at all. */
const MOST_LAUNCHES = 10_000;
const TIMINGS = 3;

/** Where a driver may round as it likes, a few cells can fall on the other side of a comparison. */
function agree(expected: CellArray, actual: CellArray, isExact: boolean): boolean {
  let different = 0;
  for (let index = 0; index < expected.length; index++) {
    const a = expected[index] ?? 0;
    const b = actual[index] ?? 0;
    if (!Object.is(a, b) && (isExact || !(Math.abs(a - b) <= 1e-3 * (1 + Math.abs(a)))))
      different++;
  }
  return different <= (isExact ? 0 : expected.length * 1e-5);
}

export class Trial {
  private readonly builder: KernelBuilder;
  private readonly timed: TrialBlock;
  private readonly references = new Map<number, Reference[]>();
  private isWarm = false;
  private plain: Promise<Built> | undefined;
  private start: Promise<Routine[]> | undefined;

  constructor(
    private readonly context: Context,
    private readonly task: Task,
  ) {
    const { model, size, device } = task;
    const march = marchAxis(model);
    const share = Math.min(
      1,
      MOST_TIMED_CELLS[device.type === 'cpu' ? 'cpu' : 'other'] / cellsOf(task),
    );
    const high = withComponent(size, march, Math.ceil(size[march] * share));
    this.builder = new KernelBuilder(context, model, {
      termBytes: Math.min(termRoomIn(task), TERM_BYTES_PER_CELL * volumeOf(high)),
    });
    this.timed = new TrialBlock(context, model, { low: ZERO, high });
  }

  readonly candidate = async (schedule: Schedule): Promise<Candidate> => {
    const built = await this.build(schedule);
    this.timed.rehearse(built.passes);
    return {
      spilledBytes: built.spilledBytes,
      agreesWithPlain: () => this.agreesWithPlain(built),
      time: () => this.time(built),
    };
  };

  async build(schedule: Schedule): Promise<Built> {
    const { model, sweep, device } = this.task;
    let spilledBytes = 0;
    const passes = await Promise.all(
      passesOf(model, sweep, schedule, fusedRounds(schedule)).map(async (pass) => {
        if (pass.outputs.length === 0) return { effect: effectOfPass(pass) };
        const kernel = await this.builder.build(generateKernel(model, pass, schedule, device));
        spilledBytes = Math.max(spilledBytes, kernel.privateBytes);
        return pass.stages[0]!.points
          ? sparseRoutine(model, pass, kernel, undefined)
          : { effect: effectOfPass(pass), kernel };
      }),
    );
    return { schedule, passes, spilledBytes };
  }

  /** Seconds for one round on the task's whole size. */
  async time(built: Built): Promise<number> {
    const { schedule, passes } = built;
    // The first timing also wakes the device, and has the launch's JavaScript compiled.
    if (!this.isWarm) {
      this.isWarm = true;
      await this.time(built);
    }
    const { queue } = this.context;
    this.timed.fill();
    this.timed.run(await (this.start ??= this.buildStart()), 0);
    const { region, launch } = this.timed.prepare(passes, 0);
    const [width, height, depth] = sizeOf(region);
    launch(1);
    await queue.finish();
    let best = Infinity;
    for (let launches = 1, timings = 0; timings < TIMINGS;) {
      const began = performance.now();
      launch(launches);
      await queue.finish();
      const seconds = (performance.now() - began) / 1000;
      best = Math.min(best, seconds / launches);
      if (seconds >= LEAST_SECONDS || launches === MOST_LAUNCHES) timings++;
      else
        launches = Math.min(MOST_LAUNCHES, Math.ceil((1.2 * launches * LEAST_SECONDS) / seconds));
    }
    return (best * cellsOf(this.task)) / (width * height * depth) / fusedRounds(schedule);
  }

  async agreesWithPlain({ schedule, passes }: Built): Promise<boolean> {
    const isExact = this.task.device.capabilities.correctlyRoundedDivideSqrt;
    for (const { held, good, fields } of await this.referencesFor(fusedRounds(schedule))) {
      const actual = await this.onSlice(held, (block) => {
        block.run(passes, 0);
        return block.read(storedBy(this.task.model, this.task.sweep), good);
      });
      if (!actual.every((cells, field) => agree(fields[field] ?? cells, cells, isExact)))
        return false;
    }
    return true;
  }

  close(): void {
    this.timed.close();
    this.builder.close();
  }

  /** Noise is no state of a gas or a sea, and a root of a negative number takes the slow way. */
  private async buildStart(): Promise<Routine[]> {
    const { model } = this.task;
    const noisy = range(model.fields.length).filter(
      (field) => valueOf(model.fields[field]!.init) === 0 || model.fields[field]!.inputRequired,
    );
    const pass = initPass(model, noisy);
    if (pass.outputs.length === 0) return [];
    return [
      {
        effect: effectOfPass(pass),
        kernel: await this.builder.build(generatePlain(model, pass, 'init')),
      },
    ];
  }

  private async onSlice<Result>(
    held: Region,
    use: (block: TrialBlock) => Promise<Result>,
  ): Promise<Result> {
    const block = new TrialBlock(this.context, this.task.model, held);
    try {
      block.fill();
      return await use(block);
    } finally {
      block.close();
    }
  }

  /** The lowest and the highest corner of the grid, so that every face takes part. */
  private slicesFor(rounds: number): Region[] {
    const { model, sweep, size } = this.task;
    const march = marchAxis(model);
    const reach = sweep.stages
      .map(({ updates }) =>
        reachOf(
          model,
          updates.map(({ value }) => value),
        ),
      )
      .reduce(chained, NO_REACH);
    const planes = Math.max(4, Math.ceil((CHECKED_CELLS * size[march]) / cellsOf(this.task)));
    const thickness = planes + rounds * (reach.low[march] + reach.high[march]);
    const slice = withComponent(size, march, Math.min(model.shape[march], thickness));
    return [
      { low: ZERO, high: slice },
      { low: perAxis((axis) => model.shape[axis] - slice[axis]), high: model.shape },
    ];
  }

  private async referencesFor(rounds: number): Promise<Reference[]> {
    const known = this.references.get(rounds);
    if (known) return known;
    const { passes } = await (this.plain ??= this.build(PLAIN));
    const references: Reference[] = [];
    for (const held of this.slicesFor(rounds)) {
      const reference = await this.onSlice(held, async (block) => {
        const stepOf = (round: number): number => (this.task.sweep.countsSteps ? round : 0);
        const good = range(rounds).reduce(
          (region, round) => block.run(passes, stepOf(round), region),
          held,
        );
        return {
          held,
          good,
          fields: await block.read(storedBy(this.task.model, this.task.sweep), good),
        };
      });
      references.push(reference);
    }
    this.references.set(rounds, references);
    return references;
  }
}

export async function withTrial<Result>(
  context: Context,
  task: Task,
  use: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  const trial = new Trial(context, task);
  try {
    return await use(trial);
  } finally {
    trial.close();
  }
}
