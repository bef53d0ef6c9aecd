/** Bytes on their way to or from another rank. */
export interface Message {
  /** The other rank. It may be this one. */
  readonly peer: number;
  /** Borrowed until the transfer settles. To receive, it must have the message's exact length. */
  readonly data: Uint8Array;
}

/**
 * How the processes of one run reach each other. A rank makes one call at a time.
 * `@halocline/mpi` implements it.
 */
export interface Exchange {
  /** This process's number, from 0. */
  readonly rank: number;
  /** How many processes there are. */
  readonly size: number;
  /** This process's number among those on its machine, by which it picks a device. */
  readonly localRank: number;
  /** Sends and receives at once. Messages between two ranks are matched in order. */
  transfer(sends: readonly Message[], receives: readonly Message[]): Promise<void>;
  /** What every rank gave, by rank. All must call it, and the lengths may differ. */
  allGather(data: Uint8Array): Promise<Uint8Array[]>;
  /**
   * Gives up the run, at any time. Calls that are under way, and all later ones, then reject: here
   * with this error, and on the other ranks with one that has its message. Only the first counts.
   */
  fail(error: unknown): void;
}

/** What carries halos between devices, in one process or in several. */
export type Transport = Pick<Exchange, 'transfer' | 'fail'>;

/** Calls that all the processes of a run make, in the same order. A lone one answers itself. */
export interface Collectives {
  readonly rank: number;
  readonly size: number;
  readonly exchange?: Exchange | undefined;
  /** What each rank gave. Values are plain data, typed arrays and `bigint` included. */
  gather<Value>(value: Value): Promise<Value[]>;
  /** The greatest of each number. */
  greatest(numbers: readonly number[]): Promise<number[]>;
  /** Resolves once every rank has come this far. */
  meet(): Promise<void>;
}
