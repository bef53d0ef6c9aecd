import type { Rounding } from '../check/typed.js';
import type { NumericType, ScalarType, Type } from '../types/types.js';

/** The overload of a built-in that is being written. */
export interface Overload {
  readonly name: string;
  readonly parameters: readonly Type[];
  readonly result: NumericType;
  /** Of the first parameter. */
  readonly element: ScalarType;
  readonly width: number;
  readonly rounding: Rounding | undefined;
  readonly saturates: boolean;
}

/**
 * The statements of a function, in OpenCL C. In them, `T` is the first parameter's type, `I` and
 * `U` are the signed and unsigned integers of its shape, and `R` is the result's type.
 */
export type Body = string | ((overload: Overload) => string);

/** Bodies by a function's name and its parameters' names, as in `'pow(x, y)'`. */
export type Bodies = Readonly<Record<string, Body>>;

/** A group of related built-ins. */
export interface Topic {
  /** Written for scalars, and applied to each lane of a vector. */
  readonly lanewise?: Bodies;
  /** Written for any width. */
  readonly whole?: Bodies;
  /** Whole declarations by name, which any body in the library may use. */
  readonly routines?: Readonly<Record<string, string>>;
}

/**
 * Horner's rule, for coefficients from the constant term up. Those in this library are minimax
 * fits over the range that each routine states, rounded to floats one at a time.
 */
export function polynomial(variable: string, coefficients: readonly number[]): string {
  return coefficients
    .map((coefficient) => `${coefficient.toExponential()}f`)
    .reduceRight((higher, coefficient) => `mad(${higher}, ${variable}, ${coefficient})`);
}

/** One piece of text for each lane, given the swizzle that picks it. A scalar needs none. */
export function eachLane(width: number, write: (lane: string, index: number) => string): string[] {
  return Array.from({ length: width }, (_, index) =>
    write(width === 1 ? '' : `.s${index.toString(16)}`, index),
  );
}
