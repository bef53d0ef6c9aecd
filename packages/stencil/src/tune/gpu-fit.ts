/** The constants of the GPU's cost model, from a least-squares fit of the logarithms of timings. */

/** The weights of the counts in `registersBy`: where a compiler is free, and where it squeezes. */
export const REGISTERS = {
  wanted: [28.69, 0.22, 1.06, 0.86, 0.2, 0.3, 0.07, 0.42, 0.78],
  needed: [27.34, 0.21, 1.3, 0.81, 0.27, -0.02, 0.08, -0.87, 0.65],
} as const;

export const FIT = {
  // Instructions of a turn: for the loop, for each register that is carried, and for each buffer.
  loop: 8.5,
  shift: 0.967,
  address: 14.9,
  // Clocks for each instruction: of each warp, of them all, along one warp, and while a pipeline fills.
  issue: 0.165,
  stall: 0.446,
  chain: 0.78,
  filling: 0.938,
  // Clocks for each word of a warp.
  exchange: 0.531,
  load: 1.62,
  /** Clocks spent waiting for memory, by whether there is a prefetch, and then a lookahead. */
  wait: [
    [1660, 606],
    [749, 145],
  ],
  barrier: 0.0909,
  loneBarrier: 0.0481,
  secondBarrier: 0.059,
  // The shares of the tiles' overlap that come from memory again.
  missed: 0.438,
  missedReloading: 0.0826,
  drift: 0.0925,
  crowding: 0.0131,
  /** The share that is read twice for each field, where a lookahead adds to a prefetch. */
  secondLook: 0.00725,
  // Bytes for each row of a tile.
  rowEnd: 51.2,
  sharedSector: 30,
  ofCopy: 1.1,
  /** By how many registers the estimate of those needed may be off. */
  doubt: 3.32,
  // For each register that is lacking.
  spillWork: 0.0019,
  spillTraffic: 0.013,
  // The powers with which times add up.
  withinTurn: 2.31,
  withMemory: 3.1,
} as const;
