import type { Exchange, Message } from '@halocline/stencil';
import { loadAddon, type Addon, type Note } from './addon.js';
import { errorOf, noteOf } from './rank-error.js';

/** This process among those of one launch. Pass it to `runJob` as `exchange`. */
export interface World extends Exchange {
  /**
   * Leaves MPI together with the other ranks. Call it once, last, also after a failure. It then
   * waits only ten seconds for ranks that are busy or gone.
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
  private failure: { readonly error: unknown } | undefined;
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
    const note = await this.addon.transfer(sends, receives);
    if (note !== undefined) throw this.failureOf(note);
    this.borrowed.delete(messages);
  }

  async allGather(data: Uint8Array): Promise<Uint8Array[]> {
    this.checkOpen();
    const parts = await this.addon.allGather(data);
    if (typeof parts === 'string') throw this.failureOf(parts);
    return parts;
  }

  fail(error: unknown): void {
    if (this.failure || this.closing) return;
    this.failure = { error };
    this.addon.fail(noteOf(this.rank, error));
  }

  close(): Promise<boolean> {
    return (this.closing ??= this.addon.leave(PATIENCE_MILLISECONDS));
  }

  abort(status: number): void {
    this.addon.abort(status);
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
