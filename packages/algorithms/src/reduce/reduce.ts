import {
  ArgumentError,
  type ElementOf,
  type TypedArray,
  type TypedArrayType,
} from '@halocline/core';
import { checkOptions } from '../arguments/checks.js';
import { elementOf } from '../arguments/elements.js';
import { checkInputs, type InputOptions, type Inputs, type Operands } from '../arguments/inputs.js';
import { Job } from '../device/job.js';
import {
  checkExpression,
  checkOperator,
  defineOperator,
  preambleSources,
  type Expression,
} from '../source/expressions.js';
import { Reader } from '../source/reader.js';
import { fold } from './fold.js';
import { typeToReduce } from './value-type.js';

/** What `reduce` computes. Each text is an expression of OpenCL C. */
export interface Reduction<T extends TypedArray = TypedArray> extends InputOptions {
  /** The value at each index `i`. By default the only array among the inputs. */
  readonly map?: string;
  /** Of `a` and `b`. It must be associative and commutative. */
  readonly combine: string;
  /** The value that `combine` ignores, which is the result for no elements. */
  readonly neutral: string;
  /**
   * What `a` and `b` are. By default the widest floating type among the arrays, or else that of
   * `map`, or else a 64-bit integer.
   */
  readonly type?: TypedArrayType<T>;
}

const OPERATOR = `
A user_combine(A a, A b);
A user_neutral(void);
A merge(A left, A right) { return user_combine(left, right); }
A absorb(A total, V value, long index) { return user_combine(total, value); }`;

function onlyArrayOf({ list }: Operands): Expression {
  const arrays = list.filter(({ kind }) => kind === 'elements');
  if (arrays.length === 1) return { role: 'map', text: arrays[0]!.name };
  throw new ArgumentError(
    `reduce has ${arrays.length} arrays as inputs, so it needs a map, such as 'x * y' or 'i'.`,
  );
}

/**
 * Maps each index to a value, and combines the values in a tree.
 *
 * @throws BuildError with a caret in an expression that does not compile.
 */
export function reduce<T extends TypedArray>(
  reduction: Reduction<T> & { readonly type: TypedArrayType<T> },
  inputs?: Inputs,
): Promise<ElementOf<T>>;
export function reduce(reduction: Reduction, inputs?: Inputs): Promise<number>;
export async function reduce(reduction: Reduction, inputs: Inputs = {}): Promise<number | bigint> {
  checkOptions(reduction, 'reduce', [
    'map',
    'combine',
    'neutral',
    'type',
    'preamble',
    'context',
    'length',
  ]);
  const operator = checkOperator(reduction, 'reduce');
  const stated =
    reduction.type === undefined ? undefined : elementOf(reduction.type, 'The type of reduce');
  const map =
    reduction.map === undefined
      ? undefined
      : checkExpression(reduction.map, 'map', 'reduce', 'x * y');
  const operands = checkInputs('reduce', map?.text ?? '', inputs, reduction, stated);
  const expression = map ?? onlyArrayOf(operands);
  const preamble = preambleSources(reduction.preamble, 'reduce');
  const type = stated ?? (await typeToReduce(operands, expression, preamble));

  const [result] = await Job.run(operands.context, (job) =>
    fold(job, new Reader(job, operands, { type, expression, preamble }), {
      name: 'reduce',
      element: type,
      width: 1,
      neutral: 'user_neutral()',
      code: OPERATOR,
      user: defineOperator(type, ...operator),
    }),
  );
  if (stated || typeof result === 'number') return result!;
  if (Number.isSafeInteger(Number(result))) return Number(result);
  throw new ArgumentError(
    `The result of reduce is ${result}, past the integers that a number holds exactly. ` +
      'Pass { type: BigInt64Array } for a bigint, or another type.',
  );
}
