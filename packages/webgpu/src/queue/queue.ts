import type { BackendCommand, BackendEvent, BackendQueue, DeviceTimes } from '@halocline/core';
import { volumeOf } from '../transfer/block.js';
import type { Transfers } from '../transfer/transfers.js';
import { planCommand } from './commands.js';
import { maxStashBytes } from './recorder.js';
import type { Stopwatch } from './stopwatch.js';
import type { Step, Timeline } from './timeline.js';

/** What has become of a command that has an event. */
interface Outcome {
  failure?: Error;
  times?: DeviceTimes;
  /** Resolves when the command and all before it have ended. */
  ended?: Promise<unknown>;
}

/** A view of the device's timeline that keeps its own failures. */
export class WebGpuQueue implements BackendQueue {
  #enqueued = 0;
  /** The first failure that no event has reported, and which command met it. */
  #unreported: { readonly position: number; readonly error: Error } | undefined;

  constructor(
    private readonly timeline: Timeline,
    private readonly transfers: Transfers,
    private readonly stopwatch: Stopwatch | undefined,
  ) {}

  get profiling(): boolean {
    return this.stopwatch !== undefined;
  }

  enqueue(command: BackendCommand): void {
    const work = planCommand(command, this.transfers);
    const position = this.#enqueued++;
    this.timeline.add(() => this.#attempt(work, position));
  }

  enqueueWithEvent(command: BackendCommand): BackendEvent {
    const outcome: Outcome = {};
    const work = this.#timed(command, outcome);
    const position = this.#enqueued++;
    this.timeline.add(() => this.#attempt(work, position, outcome));
    const recorded = new Promise<void>((resolve) => {
      this.timeline.add(() => {
        outcome.ended = this.#endOf(command, outcome);
        resolve();
      });
    });
    return {
      completion: async () => {
        await recorded;
        await (outcome.ended ?? this.#allEnded());
        const failure = this.timeline.gpu.fault ?? this.#takeFailure(position) ?? outcome.failure;
        if (failure) throw failure;
        return outcome.times;
      },
    };
  }

  flush(): void {
    this.timeline.flush();
  }

  release(): void {
    this.flush();
  }

  #timed(command: BackendCommand, outcome: Outcome): Step {
    const work = planCommand(command, this.transfers);
    const { stopwatch } = this;
    if (!stopwatch || command.kind === 'barrier') return work;
    const report = (times: DeviceTimes): void => void (outcome.times = times);
    return () => stopwatch.time(work, command.kind === 'launch', report);
  }

  /**
   * Dawn polls while a fence is open, and a fence ends the batch. So most commands get one only if
   * they are awaited, and then wait for what was queued since as well.
   */
  #endOf(command: BackendCommand, outcome: Outcome): Promise<unknown> | undefined {
    const isLongWrite = command.kind === 'write' && volumeOf(command.block.size) > maxStashBytes;
    if (command.kind === 'barrier' || isLongWrite || outcome.failure) return this.#allEnded();
    const endsOnHost = this.profiling || command.kind === 'read' || command.kind === 'readImage';
    return endsOnHost ? this.transfers.delivered : undefined;
  }

  #allEnded(): Promise<unknown> {
    return Promise.all([this.timeline.recorder.fence(), this.transfers.delivered]);
  }

  #attempt(work: Step, position: number, outcome?: Outcome): Promise<void> | void {
    if (this.timeline.gpu.fault) return;
    try {
      return work()?.catch((error: Error) => this.#noteFailure(error, position, outcome));
    } catch (error) {
      this.#noteFailure(error as Error, position, outcome);
    }
  }

  #noteFailure(error: Error, position: number, outcome: Outcome | undefined): void {
    if (outcome) outcome.failure = error;
    this.#unreported ??= { position, error };
  }

  #takeFailure(position: number): Error | undefined {
    const failure = this.#unreported;
    if (!failure || failure.position > position) return undefined;
    this.#unreported = undefined;
    return failure.error;
  }
}
