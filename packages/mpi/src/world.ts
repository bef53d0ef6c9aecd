import { loadAddon, type Addon, type Message, type Note } from './addon.js';
import { errorOf, noteOf } from './rank-error.js';

/** This process among those of one launch. Pass it to `runJob` as `exchange`. */
export interface World {
  /** This process's number, from 0. */
  readonly rank: number;
  /** How many processes there are. */
  readonly size: number;
  /** This process's number among those on its machine. */
  readonly localRank: number;
  /** Sends and receives at once. Messages between two ranks match in the order of the calls. */
  transfer(sends: readonly Message[], receives: readonly Message[]): Promise<void>;
  /** What every rank gave, by rank. All must call it, and the lengths may differ. */
  allGather(data: Uint8Array): Promise<Uint8Array[]>;
  /** Gives up the run. Calls that are under way, and all later ones, then reject on every rank. */
  fail(error: unknown): void;
  /**
   * Leaves MPI together with the other ranks, once the calls under way have ended. Call it last, also
   * after a failure. It then waits only ten seconds for ranks that are busy or gone.
   *
   * @returns Whether every rank came. If not, call {@link World.abort}.
   */
  close(): Promise<boolean>;
  /** Ends every rank at once, this one included, with an exit status. */
  abort(status: number): void;
}

const PATIENCE_MILLISECONDS = 10_000;

class MpiWorld implements World {
  readonly rank: number;
  readonly size: number;
  readonly localRank: number;
  /** What MPI may be reading or writing, which the collector must not take. */
  private readonly borrowed = new Set<unknown>();
  /** Settles when every call so far has. */
  private calls: Promise<unknown> = Promise.resolve();
  private lastGather: Promise<unknown> = Promise.resolve();
  private failure: { readonly error: unknown } | undefined;
  private isLeaving = false;
  private closing: Promise<boolean> | undefined;

  constructor(private readonly addon: Addon) {
    const place = addon.join();
    this.rank = place.rank;
    this.size = place.size;
    this.localRank = place.localRank;
  }

  async transfer(sends: readonly Message[], receives: readonly Message[]): Promise<void> {
    this.checkOpen();
    const messages = [...sends, ...receives];
    this.borrowed.add(messages);
    const note = await this.track(this.addon.transfer(sends, receives));
    if (note !== undefined) throw this.failureOf(note);
    this.borrowed.delete(messages);
  }

  async allGather(data: Uint8Array): Promise<Uint8Array[]> {
    this.checkOpen();
    const copy = new Uint8Array(data);
    const gather = (): Promise<Uint8Array[] | Note> => this.addon.allGather(copy);
    const parts = await this.track((this.lastGather = this.lastGather.then(gather, gather)));
    if (typeof parts === 'string') throw this.failureOf(parts);
    return parts;
  }

  fail(error: unknown): void {
    if (this.failure || this.isLeaving) return;
    this.failure = { error };
    this.addon.fail(noteOf(this.rank, error));
  }

  close(): Promise<boolean> {
    return (this.closing ??= this.calls.then(() => {
      this.isLeaving = true;
      return this.addon.leave(PATIENCE_MILLISECONDS);
    }));
  }

  abort(status: number): void {
    this.addon.abort(status);
  }

  private track<Result>(call: Promise<Result>): Promise<Result> {
    this.calls = Promise.allSettled([this.calls, call]).then(() => {});
    return call;
  }

  private checkOpen(): void {
    if (this.failure) throw this.failure.error;
    if (this.closing) throw new Error('This process has left MPI, so it can no longer be used.');
  }

  private failureOf(note: Note): unknown {
    return (this.failure ??= { error: errorOf(note) }).error;
  }
}

let world: World | undefined;

/** Starts MPI, once in a process. With no launcher, the world has this one rank. */
export function joinWorld(): World {
  return (world ??= new MpiWorld(loadAddon()));
}
