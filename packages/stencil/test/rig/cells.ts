import type { Simulation } from '../../src/index.js';

export async function valuesOf(simulation: Simulation, field?: string) {
  return Array.from<number>(await simulation.read(field));
}

/** A history's column, by name or by position. */
export function columnOf(simulation: Simulation, record: string, column: string | number) {
  const { columns, values } = simulation.history(record);
  const index = typeof column === 'number' ? column : columns.indexOf(column);
  return Array.from(values).filter((_, position) => position % columns.length === index);
}

/** NaN if any value is. */
export function largestDifference(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  if (actual.length !== expected.length || actual.length === 0) return NaN;
  return Array.from(actual).reduce(
    (largest, value, index) => Math.max(largest, Math.abs(value - expected[index]!)),
    0,
  );
}

/** A grid's cells, x fastest. */
export function cellsOf(shape: readonly number[], at: (x: number, y: number, z: number) => number) {
  const [nx = 1, ny = 1, nz = 1] = shape;
  return Float32Array.from({ length: nx * ny * nz }, (_, index) =>
    at(index % nx, Math.floor(index / nx) % ny, Math.floor(index / (nx * ny))),
  );
}
