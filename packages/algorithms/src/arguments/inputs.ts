/** The names that a user's expression can use. */
import { ArgumentError, type Context, type TypedArray } from '@halocline/core';
import { checkArray, hintFor, isDeviceArray, type DeviceArray } from './arrays.js';
import { checkContext, checkCount, isRecord, show } from './checks.js';
import {
  DOUBLE,
  elementOf,
  FLOAT,
  INT,
  LONG,
  rangeOf,
  UINT,
  ULONG,
  type Element,
} from './elements.js';

/** An array that an expression sees as a pointer. {@link whole} makes one. */
export class Whole {
  /** @internal */
  constructor(readonly array: DeviceArray) {}
}

/** Lets an expression read any element of an array, of any length, as in `table[x]`. */
export function whole(array: DeviceArray): Whole {
  checkArray(array, 'The argument of whole');
  return new Whole(array);
}

/**
 * What each name stands for. An array's name is its element at `i`. A number is a `float` or a
 * `double` if an array or the result is. A whole one is an integer otherwise, and also where it is only
 * compared or follows `%`. A `bigint` is a `long`, and a typed array of one element, such as
 * `Uint32Array.of(7)`, is a scalar of just that type.
 */
export type Inputs = Readonly<
  Record<string, DeviceArray | Whole | number | bigint | boolean | TypedArray>
>;

/** What functions that take {@link Inputs} have in common. */
export interface InputOptions {
  /** OpenCL C before the expressions: functions, macros and `#include <halocline/random.h>`. */
  readonly preamble?: string;
  /** Where to compute. It is needed only if no input is an array. */
  readonly context?: Context;
  /** How many values `i` takes. It is needed only if no input is an array. */
  readonly length?: number;
}

export type Operand = { readonly name: string; readonly type: Element } & (
  | { readonly kind: 'elements' | 'whole'; readonly value: DeviceArray }
  | { readonly kind: 'scalar'; readonly value: number | bigint }
);

/** Inputs that have passed their checks. */
export interface Operands {
  readonly context: Context;
  readonly length: number;
  readonly list: readonly Operand[];
}

const RESERVED = new RegExp(
  '^(__.*|(u?(char|short|int|long)|float|double|half|bool)(2|3|4|8|16)?|global|local|constant|' +
    'private|kernel|generic|auto|break|case|const|continue|default|do|else|enum|extern|for|goto|if|' +
    'inline|register|restrict|return|signed|sizeof|static|struct|switch|typedef|union|unsigned|' +
    'void|volatile|while|true|false)$',
);

export function operandsOf(arrays: Readonly<Record<string, DeviceArray>>): Operands {
  const list = Object.entries(arrays).map(
    ([name, value]) => ({ name, kind: 'elements', type: elementOf(value.type), value }) as const,
  );
  return { context: list[0]!.value.context, length: list[0]!.value.length, list };
}

/** The widest floating type among some. */
export function realOf(types: readonly (Element | undefined)[]): Element | undefined {
  return [DOUBLE, FLOAT].find((real) => types.includes(real));
}

function integerFor(value: bigint, choices: readonly Element[]): Element | undefined {
  return choices.find((type) => value >= rangeOf(type)[0] && value <= rangeOf(type)[1]);
}

/**
 * Whether a name is only ever compared, or the divisor of a remainder. An integer then means the same
 * as a float would, but it tells large indices apart, and suits `%`.
 */
function isOnlyBound(name: string, text: string): boolean {
  const comparison = '(?:[<>=!]=|[<>])';
  const uses = [
    `%\\s*${name}\\b`,
    `${comparison}\\s*${name}(?=\\s*(?:$|[)?]|&&|\\|\\|))`,
    `(?<=(?:^|\\(|&&|\\|\\|)\\s*)${name}\\s*${comparison}`,
  ];
  return !new RegExp(`\\b${name}\\b`).test(text.replace(new RegExp(uses.join('|'), 'g'), ' '));
}

function scalarOf(
  name: string,
  value: unknown,
  what: string,
  real: Element | undefined,
  hasUint: boolean,
): Operand {
  const scalar = (type: Element, value: number | bigint): Operand => ({
    name,
    kind: 'scalar',
    type,
    value,
  });
  if (typeof value === 'boolean') return scalar(INT, Number(value));
  if (typeof value === 'number') {
    if (real || !Number.isSafeInteger(value)) return scalar(real ?? FLOAT, value);
    // C would make a negative `int` unsigned beside a `uint`.
    return scalar(value < 0 && hasUint ? LONG : integerFor(BigInt(value), [INT, LONG])!, value);
  }
  if (typeof value === 'bigint') {
    const type = integerFor(value, [LONG, ULONG]);
    if (type) return scalar(type, value);
    throw new ArgumentError(`${what} is ${value}, which does not fit in 64 bits.`);
  }
  const array = value as TypedArray;
  if (ArrayBuffer.isView(value) && array.length === 1) {
    return scalar(elementOf(array.constructor, what), array[0]!);
  }
  throw new ArgumentError(
    `${what} must be a buffer, a mirror or a number, not ${show(value)}.${hintFor(value)}`,
  );
}

function lengthOf(call: string, arrays: readonly [string, DeviceArray][], stated: unknown): number {
  const [first] = arrays;
  if (!first && stated === undefined) {
    throw new ArgumentError(
      `${call} cannot tell how many elements there are. Give an array, or the option length.`,
    );
  }
  const length = checkCount(stated ?? first![1].length, `The length of ${call}`);
  const odd = arrays.find(([, array]) => array.length !== length);
  if (!odd) return length;
  throw new ArgumentError(
    `The input ${odd[0]} of ${call} has ${odd[1].length} elements, but ` +
      `${stated === undefined ? `${first![0]} has` : 'the length is'} ${length}. ` +
      `To index an array of another length, pass whole(${odd[0]}).`,
  );
}

export function checkInputs(
  call: string,
  text: string,
  inputs: Inputs,
  options: InputOptions,
  result?: Element,
  into?: DeviceArray,
): Operands {
  if (!isRecord(inputs)) {
    throw new ArgumentError(`${call} takes its inputs by name, as { x }, not ${show(inputs)}.`);
  }
  const describe = (name: string): string => `The input ${name} of ${call}`;
  let context = options.context && checkContext(options.context, `The context of ${call}`);
  const arrays = new Map<string, DeviceArray>();
  for (const [name, value] of Object.entries(inputs)) {
    if (!/^[A-Za-z_]\w*$/.test(name) || RESERVED.test(name)) {
      throw new ArgumentError(`${describe(name)} has no name that OpenCL C allows. Rename it.`);
    }
    const array = value instanceof Whole ? value.array : value;
    if (!isDeviceArray(array)) continue;
    checkArray(array, describe(name), (context ??= array.context));
    arrays.set(name, array);
  }
  const types = [...arrays.values()].map(({ type }) => elementOf(type));
  const real = realOf([result, ...types]);
  const list = Object.entries(inputs).map(([name, given]): Operand => {
    const value = arrays.get(name);
    if (!value) {
      const staysWhole = Number.isSafeInteger(given) && isOnlyBound(name, text);
      return scalarOf(
        name,
        given,
        describe(name),
        staysWhole ? undefined : real,
        types.includes(UINT),
      );
    }
    const kind = given instanceof Whole ? 'whole' : 'elements';
    return { name, kind, type: elementOf(value.type), value };
  });
  context ??= into?.context;
  if (!context) {
    throw new ArgumentError(
      `${call} cannot tell where to compute. Give an array, or the options context and length.`,
    );
  }
  const elementwise = [...arrays].filter(([name]) => !(inputs[name] instanceof Whole));
  if (into && elementwise.length === 0) elementwise.push(['into', into]);
  return { context, length: lengthOf(call, elementwise, options.length), list };
}
