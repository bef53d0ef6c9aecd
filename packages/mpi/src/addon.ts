import { createRequire } from 'node:module';

/** Bytes on their way to or from another rank. */
export interface Message {
  /** The other rank. It may be this one. */
  readonly peer: number;
  /** Borrowed until the transfer settles. To receive, it must have the message's exact length. */
  readonly data: Uint8Array;
}

/** What a rank that gave up told the others. */
export type Note = string;

export interface Addon {
  join(): { readonly rank: number; readonly size: number; readonly localRank: number };
  /** The caller keeps the messages alive: until this settles, and after a failure for good. */
  transfer(sends: readonly Message[], receives: readonly Message[]): Promise<Note | undefined>;
  /** One at a time. */
  allGather(data: Uint8Array): Promise<Uint8Array[] | Note>;
  fail(note: Note): void;
  leave(patienceMilliseconds: number): Promise<boolean>;
  abort(status: number): void;
}

export function loadAddon(): Addon {
  try {
    // This file is one folder below the package, both as source and when built.
    return createRequire(import.meta.url)('../build/Release/halocline_mpi.node') as Addon;
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === 'MODULE_NOT_FOUND' ? 'is not built' : `does not load (${message})`;
    throw new Error(
      `The MPI addon ${reason}. With this site's mpicc on the PATH, run: npm rebuild @halocline/mpi`,
      { cause },
    );
  }
}
