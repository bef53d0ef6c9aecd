/** What two runs are compared by: cells of the first field, and of a probe's record. */
import type { Trial } from './trial.js';

export type Samples = Readonly<Partial<Record<'field' | 'probe', readonly number[]>>>;

/** The same as `samples_of` in peers/applications/main.py. The strides are prime. */
export function samplesOf(cells: ArrayLike<number>): number[] {
  const stride = cells.length > 1e7 ? 1021 : cells.length > 1e4 ? 7 : 1;
  return Array.from(
    { length: Math.ceil(cells.length / stride) },
    (_, index) => cells[index * stride]!,
  );
}

const meanOf = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The root mean square of the difference, over the standard deviation. NaN if that says nothing. */
function errorOf(actual: readonly number[], expected: readonly number[]): number {
  if (actual.length !== expected.length) return NaN;
  const mean = meanOf(expected);
  const squares = expected.map((value, index) => (value - actual[index]!) ** 2);
  return Math.sqrt(meanOf(squares) / meanOf(expected.map((value) => (value - mean) ** 2)));
}

/** Gives the larger error, and throws if that is too large. */
export function requireAgreement(trial: Trial, ours: Samples, theirs: Samples): number {
  const parts = ours.probe ? (['field', 'probe'] as const) : (['field'] as const);
  const errors = parts.map((part) => errorOf(ours[part] ?? [], theirs[part] ?? []));
  const largest = Math.max(...errors);
  if (largest <= (trial.tolerance ?? 1e-3)) return largest;
  const told = parts.map((part, index) => `the ${part} by ${errors[index]!.toPrecision(2)}`);
  throw new Error(`DISAGREEMENT with the peer: ${told.join(', ')}.`);
}
