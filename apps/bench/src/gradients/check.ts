/** Holds a gradient against differences of runs. */
import type { CellArray } from '@halocline/grid';
import {
  gradient,
  type GradientOptions,
  type GradientResult,
  type Objective,
  type StencilDefinition,
} from '@halocline/stencil';
import { Random } from '../random-programs/random.js';

export interface Check {
  readonly definition: StencilDefinition;
  /** Each unknown has its value in one of these. */
  readonly params?: Readonly<Record<string, number>>;
  readonly inputs?: Readonly<Record<string, CellArray>>;
  readonly wrt: readonly string[];
  /** The objective weighs each of their numbers at random. */
  readonly of: readonly string[];
}

export type Settings = Omit<GradientOptions, 'wrt'>;

function noise(seed: number, length: number): Float64Array {
  const random = new Random(seed);
  return Float64Array.from({ length }, () => random.word() / 2 ** 31 - 1);
}

const dot = (a: ArrayLike<number>, b: Float64Array): number =>
  b.reduce((sum, value, index) => sum + value * a[index]!, 0);

function weighed(of: readonly string[]): Objective {
  return {
    of,
    evaluate(values) {
      const arrays = of.map((name) =>
        typeof values[name] === 'number' ? [values[name]] : values[name]!,
      );
      const weights = arrays.map(({ length }, index) => noise(100 + index, length));
      return {
        value: arrays.reduce((sum, array, index) => sum + dot(array, weights[index]!), 0),
        cotangents: Object.fromEntries(of.map((name, index) => [name, weights[index]!])),
      };
    },
  };
}

export function gradientOf(
  { definition, params, inputs, wrt, of }: Check,
  settings: Settings,
): Promise<GradientResult> {
  return gradient(definition, {
    onWarning() {},
    ...settings,
    params,
    inputs,
    wrt,
    objective: weighed(of),
  });
}

/**
 * The gradient along a random direction, less the central difference, relative to the size of its
 * terms. With a step of 1 on a run that is affine in its unknowns, this is the dot-product test.
 */
export async function errorOf(check: Check, step: number, settings: Settings): Promise<number> {
  const { params = {}, inputs = {}, wrt } = check;
  const directions = wrt.map((name, index) => noise(index + 1, inputs[name]?.length ?? 1));
  const valueAt = async (distance: number): Promise<number> => {
    const moved = { params: { ...params }, inputs: { ...inputs } };
    for (const [index, name] of wrt.entries()) {
      const [direction, cells] = [directions[index]!, inputs[name]];
      if (cells)
        moved.inputs[name] = cells.map((value, cell) => value + distance * direction[cell]!);
      else moved.params[name]! += distance * direction[0]!;
    }
    return (await gradientOf({ ...check, ...moved }, settings)).value;
  };
  const { gradients, arrays, value } = await gradientOf(check, settings);
  const terms = wrt.flatMap((name, index) =>
    Array.from(
      arrays[name] ?? [gradients[name]!],
      (slope, cell) => slope * directions[index]![cell]!,
    ),
  );
  const difference = ((await valueAt(step)) - (await valueAt(-step))) / (2 * step);
  const miss = Math.abs(terms.reduce((sum, term) => sum + term) - difference);
  // Below this, the differences are rounding alone.
  const floor = (Math.abs(value) * 1e-8) / step;
  return miss === 0
    ? 0
    : miss /
        Math.max(Math.hypot(...terms), Math.abs(difference), step < 1 ? floor : Math.abs(value));
}
