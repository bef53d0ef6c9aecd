/** The objective and its gradient over a batch, whose members are shared out over devices and ranks. */
import { arrayGrid, cellCount } from '@halocline/grid';
import { expectedSteps } from '../../ir/clock.js';
import { range } from '../../ir/space.js';
import { StencilError } from '../../language/file/site.js';
import { CapacityError } from '../../plan/capacity-error.js';
import { storageOn } from '../../runtime/adjoint/reversal.js';
import type { Watch } from '../../runtime/adjoint/way-back.js';
import { TimeStepError } from '../../runtime/drive/step-error.js';
import { NonFiniteError } from '../../runtime/errors.js';
import { planRun } from '../../runtime/planning.js';
import { SolveError } from '../../runtime/solve/failure.js';
import type { Member } from '../batch/members.js';
import { Communicator } from '../communicator.js';
import { NotConvergedError } from '../convergence.js';
import { ownContexts, planningOptionsOf } from '../execution.js';
import { nonFiniteGradient, NonFiniteGradientError } from './errors.js';
import { Lane, type Contribution } from './lane.js';
import { addFolded } from './padding.js';
import type { Problem } from './problem.js';
import { cellsOf, sliceOf } from './unknowns.js';

export interface Evaluation {
  readonly value: number;
  readonly gradient: Float64Array;
  /** Of each member. */
  readonly steps: readonly number[];
}

/** What values of the unknowns that are too far off can cause. */
const isBlowUp = (error: unknown): boolean =>
  [
    NonFiniteError,
    NonFiniteGradientError,
    NotConvergedError,
    SolveError,
    TimeStepError,
    StencilError,
  ].some((kind) => error instanceof kind);

export class Evaluator {
  /** Stepping, of which that on other devices and ranks goes on at the same time. */
  seconds = 0;
  count = 0;

  /** @param peers The ranks that take other members than this process does. */
  private constructor(
    private readonly problem: Problem,
    private readonly lanes: readonly Lane[],
    private readonly peers: Communicator,
  ) {}

  static async open(problem: Problem, ranks: Communicator): Promise<Evaluator> {
    const contexts = ownContexts(problem.options, ranks);
    const alone = new Communicator();
    return (await sharesMembers(problem, ranks))
      ? new Evaluator(
          problem,
          contexts.map((context) => new Lane(problem, [context], alone)),
          ranks,
        )
      : new Evaluator(problem, [new Lane(problem, contexts, ranks)], alone);
  }

  /** The unknowns as they are given. */
  async start(): Promise<Float64Array> {
    const { problem } = this;
    const vector = await problem.fixedValues();
    for (const unknown of problem.unknowns) {
      if (unknown.kind !== 'field') continue;
      for (const member of problem.batch.members.slice(0, cellCount(unknown.batch))) {
        const targets = unknown.selection.fields.map(
          (field, component) =>
            [
              field,
              arrayGrid(cellsOf(vector, unknown, member.input, component), problem.shape),
            ] as const,
        );
        await this.lanes[0]!.start(await problem.caseOf(member), new Map(targets));
      }
    }
    return vector;
  }

  /** Undefined where the run blows up at these values. */
  attempt(at: Float64Array): Promise<Evaluation | undefined> {
    return this.evaluate(at, true).catch((error: unknown) => {
      if (!isBlowUp(error)) throw error;
      return undefined;
    });
  }

  /**
   * Members are added in their order, so the sum has the same bits on any number of devices.
   *
   * @param mayFail Whether ranks must go on together after one has blown up.
   */
  async evaluate(at?: Float64Array, mayFail = false): Promise<Evaluation> {
    const { problem, lanes, peers } = this;
    const { members } = problem.batch;
    const sum = { value: 0, gradient: new Float64Array(problem.length), steps: [] as number[] };
    const width = lanes.length * peers.size;
    this.count++;
    for (let first = 0; first < members.length; first += width) {
      const before = lanes.map(({ seconds }) => seconds);
      const own = members.slice(first + peers.rank * lanes.length).slice(0, lanes.length);
      const outcomes = await Promise.allSettled(
        own.map(async (member, index) =>
          lanes[index]!.take(member, await problem.caseOf(member, at), (isBack) =>
            this.watchOf(member, width, isBack, index === 0),
          ),
        ),
      );
      const failure = outcomes.find((outcome) => outcome.status === 'rejected');
      const isStop = problem.options.signal?.aborted === true;
      if (failure && !(mayFail && isBlowUp(failure.reason)) && !isStop) throw failure.reason;
      const seconds = Math.max(...lanes.map((lane, index) => lane.seconds - before[index]!));
      const [slowest = 0, failed, stops] = await peers.greatest([
        seconds,
        Number(!!failure),
        Number(isStop),
      ]);
      this.seconds += slowest;
      if (stops) throw problem.options.signal?.reason ?? AbortSignal.abort().reason;
      if (failed)
        throw failure?.reason ?? new NonFiniteGradientError('The run blew up on another rank.');
      const taken = outcomes.map(
        (outcome) => (outcome as PromiseFulfilledResult<Contribution>).value,
      );
      // One at a time, so that no rank holds every member's arrays.
      for (const rank of range(peers.size)) {
        const parts = (await peers.gather(rank === peers.rank ? taken : []))[rank]!;
        parts.forEach((part, index) =>
          this.add(sum, members[first + rank * lanes.length + index]!, part),
        );
      }
    }
    const faulty = problem.unknowns.find(
      (unknown) => !sliceOf(sum.gradient, unknown).every(Number.isFinite),
    );
    if (faulty && (mayFail || problem.options.checkFinite !== false))
      throw nonFiniteGradient(faulty.name);
    return sum;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.lanes.map((lane) => lane.close()));
  }

  private add(
    sum: { value: number; gradient: Float64Array; steps: number[] },
    member: Member,
    part: Contribution,
  ): void {
    const { scale, grid, fields, params, tables } = part;
    sum.value += part.value;
    sum.steps.push(part.steps);
    for (const unknown of this.problem.unknowns) {
      const { name, start } = unknown;
      if (unknown.kind === 'param') sum.gradient[start]! += scale * (params.get(name) ?? 0);
      if (unknown.kind === 'table')
        tables
          .get(name)
          ?.forEach((value, entry) => (sum.gradient[start + entry]! += scale * value));
      if (unknown.kind !== 'field') continue;
      for (const [component, field] of unknown.selection.fields.entries()) {
        const cells = fields.get(field);
        if (cells)
          addFolded(grid, cells, scale, cellsOf(sum.gradient, unknown, member.input, component));
      }
    }
  }

  private watchOf(
    { index, model }: Member,
    width: number,
    isBack: boolean,
    reports: boolean,
  ): Watch {
    const { options, batch } = this.problem;
    const count = batch.members.length;
    // The way back takes about three times as long.
    const [start, share] = isBack ? [0.25, 0.75] : [0, 0.25];
    const onProgress: Watch['onProgress'] = (step, done) =>
      options.onProgress?.({
        step,
        steps: expectedSteps(model),
        seconds: this.seconds,
        cellsPerSecond: 0,
        monitors: {},
        done: (Math.floor(index / width) + start + share * done) / Math.ceil(count / width),
        ...(count > 1 && { batch: { index, count } }),
      });
    return { signal: options.signal, ...(reports && { onProgress }) };
  }
}

/** Whether each device takes members of its own, rather than a part of each grid. */
export async function sharesMembers(problem: Problem, ranks: Communicator): Promise<boolean> {
  const { options, batch } = problem;
  const contexts = ownContexts(options, ranks);
  const peers = ranks.size * contexts.length;
  if (peers === 1 || batch.members.length < peers || (options.chunk ?? options.slices))
    return false;
  const { program } = await problem.caseOf(batch.members[0]!);
  const planning = { ...planningOptionsOf(program.forward, options), times: 'nothing' } as const;
  let isTooLarge = false;
  try {
    for (const context of contexts) {
      const { plan } = (await planRun([context], program.model, planning, new Communicator()))[0]!;
      storageOn(context, program, plan, planning);
    }
  } catch (error) {
    if (!(error instanceof CapacityError)) throw error;
    isTooLarge = true;
  }
  return !(await ranks.greatest([Number(isTooLarge)]))[0];
}
