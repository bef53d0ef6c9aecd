/**
 * A model of a cluster on one device. One rank does its real share of a large run, and counts what
 * it sends. The other ranks are not there, and a wait stands in for the network.
 */
import { setImmediate } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { openContext } from '@halocline/core';
import { formatBytes } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { runJob, type Exchange, type Message } from '@halocline/stencil';
import { HEAT } from './heat.js';

/** Ranks along each axis: 8, 64 and 512 in all. */
const RANKS_ACROSS = [2, 4, 8];

/** Gigabytes a second in each direction, for each device. */
const LINKS = [50, 12.5];

/** For each round of messages. */
const LATENCY_MILLISECONDS = 0.1;

const bytesIn = (messages: readonly Message[]): number =>
  messages.reduce((sum, { data }) => sum + data.length, 0);

class AbsentRanks implements Exchange {
  readonly localRank = 0;
  readonly rank: number;
  readonly size: number;
  readonly peers = new Set<number>();
  bytesSent = 0;

  constructor(
    across: number,
    private readonly link: number,
  ) {
    this.size = across ** 3;
    // The second along each axis has as many neighbours as any.
    this.rank = 1 + across + across ** 2;
  }

  async transfer(sends: readonly Message[], receives: readonly Message[]): Promise<void> {
    for (const { peer } of sends) this.peers.add(peer);
    this.bytesSent += bytesIn(sends);
    const milliseconds = Math.max(bytesIn(sends), bytesIn(receives)) / this.link / 1e6;
    const arrival = performance.now() + LATENCY_MILLISECONDS + milliseconds;
    while (performance.now() < arrival) await setImmediate();
  }

  async allGather(data: Uint8Array): Promise<Uint8Array[]> {
    return Array.from({ length: this.size }, () => data);
  }

  fail(): void {}
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      sides: { type: 'string', default: '1024,512' },
      steps: { type: 'string', default: '640,1920' },
    },
  });
  await using context = await openContext({ backends: [opencl] });
  const printRow = (...cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);
  const speeds = LINKS.map((link) => `at ${link} GB/s`);
  const heads = ['ranks', 'cells each', 'Gcell/s alone', 'neighbours', 'sent a step', ...speeds];
  console.log(`7-point heat on ${context.device.name}: one rank's speed, as a share of that alone`);
  printRow(...heads);
  printRow(...heads.map(() => '---'));

  const stepCounts = values.steps.split(',').map(Number);
  for (const [index, side] of values.sides.split(',').map(Number).entries()) {
    const steps = stepCounts[index] ?? stepCounts[0]!;
    const secondsOf = async (length: number, exchange?: Exchange): Promise<number> => {
      const shape = [length, length, length];
      // No real halos arrive, so the cells mean nothing.
      const options = { context, exchange, shape, steps, checkFinite: false };
      return (await runJob(HEAT, { ...options, tune: 'never' })).seconds;
    };
    const alone = await secondsOf(side);
    const speed = ((side ** 3 * steps) / alone / 1e9).toPrecision(4);
    for (const across of RANKS_ACROSS) {
      const networks = LINKS.map((link) => new AbsentRanks(across, link));
      const shares: string[] = [];
      for (const network of networks) {
        shares.push(`${Math.round((100 * alone) / (await secondsOf(across * side, network)))}%`);
      }
      const { size, peers, bytesSent } = networks[0]!;
      const sent = formatBytes(Math.round(bytesSent / steps));
      printRow(size, `${side}³`, speed, peers.size, sent, ...shares);
    }
  }
}
