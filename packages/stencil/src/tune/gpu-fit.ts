/**
 * The constants of the GPU's cost model, from least-squares fits of the logarithms of timings. Kernels
 * that stage their inputs have a set of their own, and so do those that cannot prefetch, as on WebGPU.
 */
import type { DeviceInfo } from '@halocline/core';
import type { StreamingSchedule } from '../plan/schedule.js';

const LOADING = {
  /** The weights of the counts in `registersBy`: where a compiler is free, and where it squeezes. */
  wanted: [28.69, 0.22, 1.06, 0.86, 0.2, 0.3, 0.07, 0.42, 0.78, 0, 0],
  needed: [27.34, 0.21, 1.3, 0.81, 0.27, -0.02, 0.08, -0.87, 0.65, 0, 0],
  // Instructions of a turn: for the loop, for each register that is carried, buffer, copy to a ring, and packed access.
  loop: 8.5,
  shift: 0.967,
  address: 14.9,
  copy: 0,
  packed: 0,
  // Clocks for each instruction: of each warp, of them all, along one warp, and while a pipeline fills.
  issue: 0.165,
  stall: 0.446,
  chain: 0.78,
  filling: 0.938,
  /** The share by which each instruction in a loop slows them all, as they outgrow their cache. */
  bulk: 0,
  /** The instructions that do fit, and the share that is lost on the rest, for each further group. */
  cachedLoop: 1820,
  overflow: 0.0854,
  // Clocks for each word of a warp.
  exchange: 0.531,
  load: 1.62,
  staged: 0,
  /** Clocks spent waiting for loads, by whether there is a prefetch, and then a lookahead. */
  wait: [1660, 606, 749, 145],
  /** The least clocks of a turn whose copies are one turn ahead. */
  copying: 0,
  barrier: 0.0909,
  loneBarrier: 0.0481,
  secondBarrier: 0.059,
  // The shares of the tiles' overlap that come from memory again.
  missed: 0.438,
  missedReloading: 0.0826,
  drift: 0.0925,
  crowding: 0.0131,
  /** And for the square of the KiB that a multiprocessor has under way, and the weight of each turn ahead in those. */
  inFlight: 0,
  ahead: 0,
  /** The share that is read twice for each field, where a lookahead adds to a prefetch. */
  secondLook: 0.00725,
  // Bytes for each row of a tile.
  rowEnd: 51.2,
  sharedSector: 30,
  sharedLine: 0,
  ofCopy: 1.1,
  /** Clocks of a multiprocessor for each byte that comes from the cache or goes to it. */
  cache: 0,
  /** By how many registers the estimate of those needed may be off. */
  doubt: 3.32,
  // For each register that is lacking.
  spillWork: 0.0019,
  spillTraffic: 0.013,
  spillCrowding: 0,
  // The powers with which times add up.
  withinTurn: 2.31,
  withMemory: 3.1,
};

export type Fit = typeof LOADING;

const STAGING: Fit = {
  wanted: [40.05, 0.16, 1.04, 1.35, 0.74, 0.12, 0.14, -0.26, 0.65, 0.5, 2.23],
  needed: [51, 0.61, 0.56, 0.51, 1.29, 0.19, -0.07, -0.25, 0.76, 0.28, -2],
  loop: 0.368,
  shift: 0.968,
  address: 0.0415,
  copy: 15.4,
  packed: 14.5,
  issue: 0.219,
  stall: 0.0129,
  chain: 1.06,
  filling: 1.28,
  bulk: 0.0000454,
  cachedLoop: 1820,
  overflow: 0.0854,
  exchange: 0.99,
  load: 0.0602,
  staged: 0.852,
  wait: [1300, 794, 804, 512],
  copying: 785,
  barrier: 0.0429,
  loneBarrier: 0.0421,
  secondBarrier: 0.151,
  missed: 0,
  missedReloading: 0.00486,
  drift: 0.495,
  crowding: 0.0000895,
  inFlight: 0.000114,
  ahead: 0.0385,
  secondLook: 0.00535,
  rowEnd: 20.2,
  sharedSector: 95.2,
  sharedLine: 4.66,
  ofCopy: 1.14,
  cache: 0.0317,
  doubt: 0.213,
  spillWork: 0.00163,
  spillTraffic: 0.00287,
  spillCrowding: 1.46,
  withinTurn: 2.79,
  withMemory: 3.42,
};

/** What producers change in `STAGING`. From 160 timings of twelve stencils, on an H200. */
export const PRODUCERS = {
  /** Their instructions for each copy, and their clocks for each instruction. */
  copy: 14.7,
  chain: 1.7,
  /** Clocks until a turn's copies have landed, and how much of the producers' turn adds to those. */
  landing: 541,
  late: 1.64,
  /** How much their loop counts in the instruction cache. */
  bulk: 0.296,
  /** The power with which their times and the consumers' add up. */
  withConsumers: 6.62,
  /** The registers that a consumer saves for each ring. Not fitted: the timings suit 1.5 to 3 alike. */
  relief: 2,
};

/** Its registers cannot be counted, so their weights are not its own. */
const UNAIDED: Fit = {
  ...LOADING,
  loop: 8.48,
  shift: 1.18,
  address: 10.5,
  packed: 31.9,
  issue: 0.265,
  stall: 0.203,
  chain: 0.274,
  filling: 0.873,
  cachedLoop: 1760,
  overflow: 0.0844,
  exchange: 1.17,
  load: 2.26,
  wait: [641, 606, 373, 145],
  barrier: 0.117,
  loneBarrier: 0.0424,
  secondBarrier: 0.0539,
  missed: 0.415,
  missedReloading: 0.0816,
  drift: 0.0899,
  crowding: 0.0103,
  rowEnd: 28,
  sharedSector: 29.6,
  ofCopy: 0.885,
  spillWork: 0.00185,
  spillTraffic: 0.00995,
  withinTurn: 2.69,
  withMemory: 4.12,
};

export function fitOf({ staging }: Pick<StreamingSchedule, 'staging'>, device: DeviceInfo): Fit {
  return staging ? STAGING : device.ignoresPrefetch ? UNAIDED : LOADING;
}
