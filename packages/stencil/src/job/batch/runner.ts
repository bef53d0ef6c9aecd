/** Takes a job's members through their steps, a wave at a time on each device. A lone grid is one wave. */
import { copyGrid } from '@halocline/grid';
import { openDriver, ownContexts, progressOf, shareDone, type Work } from '../execution.js';
import type { Driver, DriverOptions, Effort } from '../../runtime/drive/driver.js';
import type { Targets } from '../../runtime/partitions.js';
import type { MemberStart, RunState, Start } from '../../runtime/state.js';
import { Communicator } from '../communicator.js';
import type { Reuse } from '../each/reuse.js';
import { limitsOf } from '../limits.js';
import type { ExecutionOptions, WatchOptions } from '../options.js';
import type { Member } from './members.js';
import { Parking } from './parking.js';
import { divide, type Circumstances, type Wave } from './waves.js';

export type TargetsOf = (member: Member) => Targets;

export interface Setting
  extends Omit<Circumstances, 'contexts'>, Pick<DriverOptions, 'record' | 'interrupt'> {
  /** What a member starts from, or any later state that has been saved. */
  origin(member: Member): Promise<Pick<MemberStart, 'sources' | 'state'>>;
  /** Where members go once they have ended. */
  readonly results: TargetsOf;
  readonly reuse?: Reuse | undefined;
}

/** How far all members have come. */
export interface Standing {
  /** Of the one that is furthest. */
  readonly step: number;
  /** Each has reached the pause, or its end. */
  readonly isThere: boolean;
  readonly isFinished: boolean;
  readonly isAborted: boolean;
}

interface Running extends Wave {
  states: readonly (RunState | undefined)[];
  /** -1 until it has started. */
  step: number;
  isFinished: boolean;
  /** The states that go with its parked fields. */
  parked?: readonly RunState[];
  /** Its results are written, and its fields are gone. */
  isDelivered?: boolean;
}

/** Devices and ranks that work on one wave together. */
interface Lane {
  readonly options: ExecutionOptions;
  readonly ranks: Communicator;
  driver?: Driver | undefined;
  wave?: Running | undefined;
  /** Of its earlier drivers. */
  readonly spent: Effort;
}

const furthest = (states: readonly (RunState | undefined)[]): number =>
  states.reduce((most, state) => Math.max(most, state?.step ?? -1), -1);

export class Runner {
  private readonly parking: Parking;
  /** Stops the other lanes when one fails. */
  private readonly failure = new AbortController();

  /** @param peers The ranks that run other waves than this process does. */
  private constructor(
    private readonly waves: readonly Running[],
    private readonly lanes: readonly Lane[],
    private readonly peers: Communicator,
    private readonly count: number,
    private readonly options: ExecutionOptions & WatchOptions,
    private readonly setting: Setting,
  ) {
    const members = waves.flatMap((wave) => wave.members);
    this.parking = new Parking(members, limitsOf(options).scratch.name);
  }

  static async open(
    members: readonly Member[],
    options: ExecutionOptions & WatchOptions,
    setting: Setting,
  ): Promise<Runner> {
    const { ranks } = setting;
    const contexts = ownContexts(options, ranks);
    const { waves, sharesMembers } = await divide(members, options, { ...setting, contexts });
    const [peers, partners] = sharesMembers
      ? [ranks, new Communicator()]
      : [new Communicator(), ranks];
    const lanes = (sharesMembers ? contexts : [contexts]).map((context) => ({
      options: { ...options, context },
      ranks: partners,
      spent: { seconds: 0, steps: 0 },
    }));
    const own = waves
      .filter((_, index) => index % peers.size === peers.rank)
      .map((wave) => {
        const states = wave.members.map(({ index }) => setting.states[index]);
        return { ...wave, states, step: furthest(states), isFinished: false };
      });
    return new Runner(own, lanes, peers, members.length, options, setting);
  }

  /** Puts the first waves on their devices. */
  async begin(): Promise<void> {
    await this.onEachLane(async (lane, index) => {
      const wave = this.waves[index];
      if (wave) await this.load(lane, wave);
    });
  }

  /** @param save Saves the job, where its steps are so long that a stop may have to undo one. */
  async runTo(pause: number, save?: () => Promise<void>): Promise<Standing> {
    const { waves, lanes, options } = this;
    const signal = AbortSignal.any([this.failure.signal, options.signal ?? []].flat());
    const isThere = (wave: Running): boolean => wave.isFinished || wave.step >= pause;
    const waiting = waves.filter(
      (wave) => !isThere(wave) && !lanes.some((lane) => lane.wave === wave),
    );
    let isAborted = false;
    await this.onEachLane(async (lane) => {
      for (let wave = lane.wave; wave; wave = isAborted ? undefined : waiting.shift()) {
        if (wave !== lane.wave) await this.load(lane, wave);
        if (wave.isFinished) continue;
        const end = wave.model.run.rounds;
        const wasStopped = await lane.driver!.run({
          end,
          pause,
          signal,
          save: save && (this.lone ? save : () => this.park(lane)),
          onProgress: () => this.report(lane),
        });
        isAborted ||= wasStopped;
        this.note(lane).isFinished = lane.driver!.isFinished(end);
      }
    });
    const [step = 0, ...faults] = await this.peers.greatest([
      waves.reduce((most, { step }) => Math.max(most, step), 0),
      Number(!waves.every(isThere)),
      Number(!waves.every(({ isFinished }) => isFinished)),
      Number(isAborted),
    ]);
    return { step, isThere: !faults[0], isFinished: !faults[1], isAborted: !!faults[2] };
  }

  /** By member, on every rank. One that has not started has none. */
  async states(): Promise<(RunState | undefined)[]> {
    for (const lane of this.lanes) if (lane.wave) this.note(lane);
    const own = this.waves.flatMap(({ members, states }) =>
      members.map(({ index }, place) => [index, states[place]] as const),
    );
    const all = new Map((await this.peers.gather(own)).flat());
    return Array.from({ length: this.count }, (_, index) => all.get(index));
  }

  async work(): Promise<Work> {
    const efforts = await this.peers.gather(this.effort);
    return {
      effort: sumOf(efforts),
      executor: this.lanes[0]!.driver?.executor ?? { chunks: 1, timings: undefined },
    };
  }

  /** Calls `save` once the fields are known to be sound. */
  async saveWith(save: () => Promise<void>): Promise<void> {
    if (this.lone) return this.lone.saveWith(save);
    await this.onEachLane(async ({ driver }) => driver?.check());
    await save();
  }

  /** Writes every member that has started, from wherever its fields are. */
  async store(targetsOf: TargetsOf): Promise<void> {
    await this.onEachLane(async ({ driver, wave }) => driver?.store(wave!.members.map(targetsOf)));
    for (const wave of this.waves) {
      if (wave.isDelivered || wave.step < 0 || this.lanes.some((lane) => lane.wave === wave))
        continue;
      for (const [place, { sources }] of (await this.startOf(wave)).entries()) {
        for (const [field, target] of targetsOf(wave.members[place]!)) {
          await copyGrid(sources.get(field)!, target);
        }
      }
    }
  }

  /** Stores while the run goes on, if it can. */
  async storeMeanwhile(targetsOf: TargetsOf, afterwards: () => Promise<void>): Promise<void> {
    if (this.lone)
      return this.lone.storeMeanwhile(this.waves[0]!.members.map(targetsOf), afterwards);
    await this.store(targetsOf);
    await afterwards();
  }

  async finishStoring(): Promise<void> {
    await this.lone?.finishStoring();
  }

  /** @param isSound All went well, so that another run may take over the drivers. */
  async close(isSound = false): Promise<void> {
    await Promise.allSettled(this.lanes.map((lane) => this.release(lane, isSound)));
    await this.parking.close();
  }

  /** The driver of a job whose members are all in one wave. */
  private get lone(): Driver | undefined {
    return this.waves.length === 1 && this.peers.size === 1 ? this.lanes[0]!.driver : undefined;
  }

  private get effort(): Effort {
    return sumOf(
      this.lanes.map(({ spent, driver }) => ({
        seconds: spent.seconds + (driver?.effort.seconds ?? 0),
        steps: spent.steps + (driver?.effort.steps ?? 0),
      })),
    );
  }

  private async load(lane: Lane, wave: Running): Promise<void> {
    const { setting } = this;
    if (lane.wave && setting.pauses) {
      await lane.driver!.saveWith(() => this.park(lane));
    } else if (lane.wave) {
      await lane.driver!.store(lane.wave.members.map(setting.results));
      lane.wave.isDelivered = true;
    }
    if (lane.driver && lane.driver.model !== wave.model) {
      const { driver, spent } = lane;
      spent.seconds += driver.effort.seconds;
      spent.steps += driver.effort.steps;
      await this.release(lane, true);
    }
    lane.driver ??= setting.reuse?.takeDriver(wave.model);
    lane.driver ??= await openDriver(wave.model, lane.options, lane.ranks, setting);
    lane.wave = wave;
    await lane.driver.start(() => this.startOf(wave));
    this.note(lane);
  }

  private async release(lane: Lane, isSound: boolean): Promise<void> {
    const { driver } = lane;
    const { reuse } = this.setting;
    lane.driver = undefined;
    if (driver) await (isSound && reuse ? reuse.keepDriver(driver) : driver.close());
  }

  private async startOf({ members, parked }: Running): Promise<Start> {
    const start: MemberStart[] = [];
    for (const [place, member] of members.entries()) {
      const held = parked
        ? { sources: await this.parking.fieldsOf(member), state: parked[place] }
        : await this.setting.origin(member);
      start.push({ ...held, row: member.row, name: member.name });
    }
    return start;
  }

  private async park({ driver, wave }: Lane): Promise<void> {
    await driver!.store(
      await Promise.all(wave!.members.map((member) => this.parking.fieldsOf(member))),
    );
    wave!.parked = driver!.states;
  }

  private note({ driver, wave }: Lane): Running {
    return Object.assign(wave!, { states: driver!.states, step: driver!.step });
  }

  private report({ driver, wave }: Lane): void {
    const { count, waves, options } = this;
    if (!options.onProgress) return;
    const { model, members } = wave!;
    const step = (wave!.step = driver!.step);
    const shareOf = (each: Running): number => {
      if (each.isFinished) return 1;
      const states = each === wave ? driver!.states : each.states;
      const shares = states.map((state) =>
        state
          ? shareDone(each.model, { ...state, step: each.step }, each.model.run.rounds || 1)
          : 0,
      );
      return shares.reduce((least, share) => Math.min(least, share));
    };
    options.onProgress({
      ...progressOf(model, driver!.firstState, this.effort, model.run.rounds),
      step,
      done: waves.reduce((sum, each) => sum + shareOf(each), 0) / waves.length,
      ...(count > 1 && { batch: { index: members[0]!.index, count } }),
    });
  }

  /** Waits for every lane, so that none is still at work when a failure is reported. */
  private async onEachLane(work: (lane: Lane, index: number) => Promise<void>): Promise<void> {
    const { failure } = this;
    await Promise.all(
      this.lanes.map((lane, index) =>
        work(lane, index).catch((error: unknown) => failure.abort(error)),
      ),
    );
    failure.signal.throwIfAborted();
  }
}

/** Of work that was done at the same time. */
function sumOf(efforts: readonly Effort[]): Effort {
  return {
    seconds: Math.max(...efforts.map(({ seconds }) => seconds)),
    steps: efforts.reduce((sum, { steps }) => sum + steps, 0),
  };
}
