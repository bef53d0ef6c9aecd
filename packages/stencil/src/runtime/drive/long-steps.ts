/** Keeps a step with inner loops, which may last for hours, from making a run deaf to its signal. */
import type { Loop, Model } from '../../ir/model.js';

/** Rounds between two pauses. Most counts of fused rounds divide them, so a pause builds no kernel. */
const PIECES = [48, 240, 1680, 5040, 55_440] as const;
const PAUSE_SECONDS = 0.2;

/** A step that must end within this time is waited for. */
const BRIEF_SECONDS = 0.5;

/** Saves that nobody asked for take a tenth of the time at most. */
const WORK_PER_SAVE = 10;
const LEAST_UNSAVED_SECONDS = 0.3;

/** Thrown to leave a step half done. */
export class StepAbandoned extends Error {}

function mostRoundsIn({ body }: Loop): number {
  return body
    .filter((phase) => phase.kind === 'loop')
    .reduce((sum, loop) => sum + loop.rounds * Math.max(1, mostRoundsIn(loop)), 0);
}

/**
 * A step that is abandoned is undone by a replay from the last checkpoint. So a run whose steps may
 * be long is saved often, and a step is first given as long to end as that replay would take.
 */
export class LongSteps {
  /** The rounds of inner loops after which the host takes its next pause. */
  piece: number;
  private readonly pieces: readonly number[];
  private readonly mostRounds: number;
  private rounds = 0;
  private paused = { rounds: 0, seconds: 0 };
  private saved = { seconds: 0, cost: 0 };

  /** @param streams Each pause then ends a visit, which must be long to pay for its traffic. */
  constructor(model: Model, streams: boolean) {
    this.pieces = PIECES.slice(streams ? 1 : 0);
    this.piece = this.pieces[0]!;
    this.mostRounds = mostRoundsIn(model.run);
  }

  /** Counts rounds that were ordered, and says whether a pause is due. */
  count(rounds: number): boolean {
    this.rounds += rounds;
    return this.rounds - this.paused.rounds >= this.piece;
  }

  /** @param seconds All the time spent stepping, as below. A replay is not timed. */
  notePause(seconds: number | undefined): void {
    const { rounds, paused, pieces } = this;
    this.paused = { rounds, seconds: seconds ?? paused.seconds };
    if (seconds === undefined) return;
    const fitting = ((rounds - paused.rounds) * PAUSE_SECONDS) / (seconds - paused.seconds);
    this.piece = pieces.findLast((piece) => piece <= fitting) ?? pieces[0]!;
  }

  noteSave(seconds: number, cost: number): void {
    this.saved = { seconds, cost };
  }

  replaySeconds(seconds: number): number {
    return seconds - this.saved.seconds;
  }

  wantsSave(seconds: number): boolean {
    const mayBeLong = this.mostRounds * seconds > BRIEF_SECONDS * this.rounds;
    const due = Math.max(LEAST_UNSAVED_SECONDS, WORK_PER_SAVE * this.saved.cost);
    return mayBeLong && this.replaySeconds(seconds) >= due;
  }
}
