import { range } from '../../ir/space.js';
import type { Transport } from './exchange.js';

/** One end of a message, which waits for the other. */
interface End {
  readonly data: Uint8Array;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

/** Carries messages between the devices of one process. */
export function localTransports(size: number): Transport[] {
  const channels = range(size * size).map(() => ({ sends: [] as End[], receives: [] as End[] }));
  let failure: { readonly error: unknown } | undefined;

  const post = (
    from: number,
    to: number,
    end: 'sends' | 'receives',
    data: Uint8Array,
  ): Promise<void> =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure.error);
      const channel = channels[from * size + to]!;
      channel[end].push({ data, resolve, reject });
      if (channel.sends.length === 0 || channel.receives.length === 0) return;
      const [send, receive] = [channel.sends.shift()!, channel.receives.shift()!];
      receive.data.set(send.data);
      send.resolve();
      receive.resolve();
    });

  return range(size).map((rank) => ({
    async transfer(sends, receives) {
      await Promise.all([
        ...sends.map(({ peer, data }) => post(rank, peer, 'sends', data)),
        ...receives.map(({ peer, data }) => post(peer, rank, 'receives', data)),
      ]);
    },
    fail(error) {
      failure ??= { error };
      for (const { sends, receives } of channels) {
        for (const { reject } of [...sends.splice(0), ...receives.splice(0)]) reject(failure.error);
      }
    },
  }));
}
