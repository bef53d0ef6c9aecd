/** x, y and z. x varies fastest in memory. */
export type Axis = 0 | 1 | 2;

/** One value for each axis, x first. */
export type PerAxis<T> = readonly [x: T, y: T, z: T];

export type Vector = PerAxis<number>;

export const AXES: PerAxis<Axis> = [0, 1, 2];
export const AXIS_NAMES = ['x', 'y', 'z'] as const;
export const ZERO: Vector = [0, 0, 0];

export function perAxis<T>(valueAt: (axis: Axis) => T): PerAxis<T> {
  return [valueAt(0), valueAt(1), valueAt(2)];
}

export function withComponent(vector: Vector, axis: Axis, value: number): Vector {
  return perAxis((other) => (other === axis ? value : vector[other]));
}

/** The cells from `low` up to but not including `high`. On a wrapped axis it may overhang the grid. */
export interface Region {
  readonly low: Vector;
  readonly high: Vector;
}

export function sizeOf(region: Region): Vector {
  return perAxis((axis) => region.high[axis] - region.low[axis]);
}

/** How many cells away a result looks, towards lower and higher places. Never negative. */
export interface Reach {
  readonly low: Vector;
  readonly high: Vector;
}

export const NO_REACH: Reach = { low: ZERO, high: ZERO };

const combining =
  (combine: (a: number, b: number) => number) =>
  (a: Reach, b: Reach): Reach => ({
    low: perAxis((axis) => combine(a.low[axis], b.low[axis])),
    high: perAxis((axis) => combine(a.high[axis], b.high[axis])),
  });

export const widest = combining(Math.max);
export const narrowest = combining(Math.min);
export const chained = combining((a, b) => a + b);

export function times({ low, high }: Reach, count: number): Reach {
  return { low: perAxis((axis) => count * low[axis]), high: perAxis((axis) => count * high[axis]) };
}

export function covers(outer: Reach, inner: Reach): boolean {
  return AXES.every(
    (axis) => outer.low[axis] >= inner.low[axis] && outer.high[axis] >= inner.high[axis],
  );
}

/** The remainder with the sign of the divisor. */
export function modulo(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor;
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function roundDown(value: number, multiple: number): number {
  return value - modulo(value, multiple);
}

export function range(count: number): number[] {
  // `Array.from` takes several times as long, and planning calls this in its inner loops.
  const numbers: number[] = [];
  for (let index = 0; index + 1 <= count; index++) numbers.push(index);
  return numbers;
}

/** Node 20 has no `Map.groupBy`. */
export function groupBy<Item, Key>(
  items: readonly Item[],
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
