/** The change from each value to the next, if it is always the same and not zero. */
export function evenStepOf(values: readonly number[]): number | undefined {
  const step = (values.at(-1)! - values[0]!) / (values.length - 1);
  const isEven = values.every(
    (value, index) => Math.abs(value - values[0]! - index * step) < 1e-6 * Math.abs(step),
  );
  return isEven ? step : undefined;
}
