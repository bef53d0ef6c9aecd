/** Several devices of one process, each a rank of its own. */
import type { Context } from '@halocline/core';
import type { Model } from '../../../ir/model.js';
import type { Exchange } from '../../ranks/exchange.js';
import type { Executor } from '../../executor.js';
import { localExchanges } from '../../ranks/local-transport.js';
import { openRank, type RankOptions } from './open.js';
import { Team } from '../../../job/communicator.js';

/** Waits for every rank, so that none is still at work when a failure is reported. */
async function together<Result>(exchange: Exchange, calls: Promise<Result>[]): Promise<Result[]> {
  for (const call of calls) call.catch((error: unknown) => exchange.fail(error));
  await Promise.allSettled(calls);
  return Promise.all(calls);
}

/** The devices share the grid by their measured speeds. */
export async function openSideBySide(
  contexts: readonly Context[],
  model: Model,
  options: RankOptions,
): Promise<Executor> {
  const exchanges = localExchanges(contexts.length);
  const ranks: Executor[] = [];
  const each = <Result>(call: (rank: Executor) => Promise<Result>): Promise<Result[]> =>
    together(exchanges[0]!, ranks.map(call));

  const opening = contexts.map(async (context, rank) => {
    ranks.push(
      await openRank(context, model, { ...options, weighted: true }, new Team(exchanges[rank])),
    );
  });
  await together(exchanges[0]!, opening).catch(async (error: unknown) => {
    await each((rank) => rank.close());
    throw error;
  });

  const first = ranks[0]!;
  return {
    chunks: first.chunks,
    stride: first.stride,
    streams: false,
    storesInBackground: false,
    get timings() {
      return first.timings;
    },
    load: async (sources, moment) => void (await each((rank) => rank.load(sources, moment))),
    prepare: async (orders) => void (await each((rank) => rank.prepare(orders))),
    perform: async (orders) => (await each((rank) => rank.perform(orders)))[0]!,
    settle: async () => void (await each((rank) => rank.settle())),
    store: async (targets) => void (await each((rank) => rank.store(targets))),
    close: async () => void (await each((rank) => rank.close())),
  };
}
