/** A number in few characters, with so many significant digits at most. */
export function formatNumber(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value) || (Number.isInteger(value) && size < 1e7)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return size >= 1e-4 && size < 1e6 ? String(rounded) : rounded.toExponential().replace('+', '');
}

export const formatCount = (count: number): string => Math.round(count).toLocaleString('en');

export const clamp = (value: number, low: number, high: number): number =>
  Math.max(low, Math.min(high, value));
