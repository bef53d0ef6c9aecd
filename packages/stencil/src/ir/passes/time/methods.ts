/** Explicit Runge-Kutta methods, as data, in forms that keep few grids. */
import type { Method } from '../../clock.js';

/** Grids that hold slopes, or sums of them. */
export type Register = 'first' | 'second' | 'third';

/** Weights of the substage's own slope, and of the registers. */
export type Combination = { readonly [Term in 'slope' | Register]?: number };

export interface Substage {
  /** The share of the step at which it takes the slope: of the field at first, and then of the trial. */
  readonly at: number;
  /** The next trial, or at last the field, is the field plus `dt` times this. */
  readonly advance: Combination;
  /** And plus this times what the present trial has gained on the field. */
  readonly gain?: number;
  readonly keep?: { readonly [Name in Register]?: Combination };
  /** Times `dt`, an estimate of the step's error. */
  readonly error?: Combination;
}

const SLOPE = { slope: 1 };

/** A row of a Butcher tableau, with each slope but the latest in its register. */
function row(...weights: number[]): Combination {
  const [first, second, third] = weights.slice(0, -1);
  return { first, second, third, slope: weights.at(-1) };
}

/** Cash and Karp (ACM TOMS 16, 1990). After four slopes, only the three sums to come are kept. */
const CASH_KARP: readonly Substage[] = [
  { at: 0, advance: row(1 / 5), keep: { first: SLOPE } },
  { at: 1 / 5, advance: row(3 / 40, 9 / 40), keep: { second: SLOPE } },
  { at: 3 / 10, advance: row(3 / 10, -9 / 10, 6 / 5), keep: { third: SLOPE } },
  {
    at: 3 / 5,
    advance: row(-11 / 54, 5 / 2, -70 / 27, 35 / 27),
    keep: {
      first: row(37 / 378 - 2825 / 27648, 0, 250 / 621 - 18575 / 48384, 125 / 594 - 13525 / 55296),
      second: row(37 / 378, 0, 250 / 621, 125 / 594),
      third: row(1631 / 55296, 175 / 512, 575 / 13824, 44275 / 110592),
    },
  },
  {
    at: 1,
    advance: { third: 1, slope: 253 / 4096 },
    keep: { first: { first: 1, slope: -277 / 14336 } },
  },
  {
    at: 7 / 8,
    advance: { second: 1, slope: 512 / 1771 },
    error: { first: 1, slope: 512 / 1771 - 1 / 4 },
  },
];

export const SUBSTAGES: Readonly<Record<Method, readonly Substage[]>> = {
  euler: [{ at: 0, advance: SLOPE }],
  // Shu and Osher's, in increments: their weights of a third and two thirds would not round to 1.
  'ssp-rk3': [
    { at: 0, advance: SLOPE },
    { at: 1, advance: { slope: 1 / 4 }, gain: 1 / 4 },
    { at: 1 / 2, advance: { slope: 2 / 3 }, gain: 2 / 3 },
  ],
  rk4: [
    { at: 0, advance: { slope: 1 / 2 }, keep: { first: SLOPE } },
    { at: 1 / 2, advance: { slope: 1 / 2 }, keep: { first: { first: 1, slope: 2 } } },
    { at: 1 / 2, advance: SLOPE, keep: { first: { first: 1, slope: 2 } } },
    { at: 1, advance: { first: 1 / 6, slope: 1 / 6 } },
  ],
  rk45: CASH_KARP,
};
