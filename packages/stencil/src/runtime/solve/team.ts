import { range } from '../../ir/space.js';
import type { Collectives, Transport } from '../ranks/exchange.js';

/** The devices that share a solve, in one process or in several, as one of them sees them. */
export interface Team extends Pick<Collectives, 'rank' | 'size' | 'gather'> {
  readonly transport: Transport;
}

/** One for each device of this process. */
export function teamsOf(ranks: Collectives, transports: readonly Transport[]): Team[] {
  if (transports.length === 1) {
    const { rank, size } = ranks;
    return [{ rank, size, transport: transports[0]!, gather: (value) => ranks.gather(value) }];
  }
  const size = transports.length;
  const posted: unknown[] = [];
  return transports.map((transport, rank) => {
    // Through the transport, so that nobody waits for a device that has failed.
    const empty = range(size).map((peer) => ({ peer, data: new Uint8Array() }));
    const meet = (): Promise<void> => transport.transfer(empty, empty);
    async function gather<Value>(value: Value): Promise<Value[]> {
      posted[rank] = value;
      await meet();
      const all = [...posted] as Value[];
      await meet();
      return all;
    }
    return { rank, size, transport, gather };
  });
}
