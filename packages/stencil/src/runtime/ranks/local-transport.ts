import { range } from '../../ir/space.js';
import type { Exchange, Message } from './exchange.js';

/** One direction between two ranks. Whichever end comes first waits for the other. */
class Channel {
  private readonly sent: { readonly data: Uint8Array; readonly done: () => void }[] = [];
  private readonly awaited: ((data: Uint8Array) => void)[] = [];

  send(data: Uint8Array): Promise<void> {
    return new Promise((done) => {
      this.sent.push({ data, done });
      this.match();
    });
  }

  /** `take` must copy the bytes, which are only borrowed. */
  receive<Result>(take: (data: Uint8Array) => Result): Promise<Result> {
    return new Promise((resolve) => {
      this.awaited.push((data) => resolve(take(data)));
      this.match();
    });
  }

  private match(): void {
    if (this.sent.length === 0 || this.awaited.length === 0) return;
    const { data, done } = this.sent.shift()!;
    this.awaited.shift()!(data);
    done();
  }
}

/** Ranks that live in one process, such as one for each of its devices. */
export function localExchanges(size: number): Exchange[] {
  const channels = range(size * size).map(() => new Channel());
  const between = (from: number, to: number): Channel => channels[from * size + to]!;
  const waiting = new Set<(error: unknown) => void>();
  let failure: { readonly error: unknown } | undefined;

  const unlessFailed = <Result>(work: () => Promise<Result>): Promise<Result> =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure.error);
      waiting.add(reject);
      work()
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });

  return range(size).map((rank) => ({
    rank,
    size,
    localRank: rank,
    transfer: (sends: readonly Message[], receives: readonly Message[]) =>
      unlessFailed(async () => {
        await Promise.all([
          ...sends.map(({ peer, data }) => between(rank, peer).send(data)),
          ...receives.map(({ peer, data }) =>
            between(peer, rank).receive((sent) => data.set(sent)),
          ),
        ]);
      }),
    allGather: (data: Uint8Array) =>
      unlessFailed(async () => {
        const sending = range(size).map((peer) => between(rank, peer).send(data));
        const copies = range(size).map((peer) =>
          between(peer, rank).receive((sent) => new Uint8Array(sent)),
        );
        await Promise.all(sending);
        return Promise.all(copies);
      }),
    fail(error: unknown) {
      failure ??= { error };
      for (const reject of waiting) reject(failure.error);
    },
  }));
}
