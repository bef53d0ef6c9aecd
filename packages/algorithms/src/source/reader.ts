import { UnsupportedError, type DeviceBuffer, type Program } from '@halocline/core';
import { DOUBLE, requireSupport, type Element } from '../arguments/elements.js';
import type { Operand, Operands } from '../arguments/inputs.js';
import type { Job, Window } from '../device/job.js';
import type { Blueprint } from '../device/programs.js';
import type { Source } from '../headers/headers.js';
import { defineFunction, type Expression } from './expressions.js';
import { defineLoad, LANES } from './quads.js';

/** The value at each index. */
export interface Values {
  readonly type: Element;
  /** By default the input `x`. */
  readonly expression?: Expression;
  /** What the expression is converted to first, if not to `type`, and the function from there. */
  readonly through?: { readonly type: string; readonly convert: string };
  readonly preamble?: readonly Source[];
}

const typeOf = ({ kind, type }: Operand, asPointer: boolean): string =>
  kind === 'whole' || (asPointer && kind === 'elements')
    ? `global const ${type.name} *`
    : `${type.name} `;

/** The head of a function of the operands and the index. A prototype has none of the user's names. */
export function headOf(result: string, operands: readonly Operand[], isPrototype: boolean): string {
  const index = operands.some(({ name }) => name === 'i') ? 'halocline_index' : 'i';
  const parameters = [
    ...operands.map((operand) => [typeOf(operand, false), operand.name]),
    ['long ', index],
  ].map(([type, name]) => (isPrototype ? type : `${type}${name}`));
  return `${result} user_value(${parameters.join(', ')})`;
}

/**
 * How every kernel reads its input: as an expression of some operands. It defines the type `V`, the
 * kernel's `INPUT_PARAMETERS`, among which are the window's `first` index and its `count`, and
 * `value_at(INPUTS, at)` for a serial kernel or `quad_at(INPUTS, quad, is_full, filler)` for others.
 */
export class Reader {
  readonly length: number;
  readonly #operands: readonly Operand[];
  readonly #arguments: readonly (DeviceBuffer | number | bigint)[];

  constructor(
    private readonly job: Job,
    { length, list }: Operands,
    private readonly values: Values,
  ) {
    requireSupport(job.context, [values.type, ...list.map(({ type }) => type)]);
    this.length = length;
    this.#operands = list;
    this.#arguments = list.map(({ name, kind, type, value }) => {
      if (kind === 'scalar') return value;
      const { bindingBytes } = job.tuning;
      if (kind === 'elements' || value.length * type.bytes <= bindingBytes)
        return job.borrow(value, 'read');
      throw new UnsupportedError(
        `whole(${name}) has ${value.length * type.bytes} bytes, but on ${job.queue.device.name} a ` +
          `kernel sees at most ${bindingBytes} of an array (limits.maxBinding). Pass a subBuffer.`,
      );
    });
  }

  /** Windows that also suit outputs of these types. */
  windows(...outputs: Element[]): Window[] {
    const inputs = this.#operands.filter(({ kind }) => kind === 'elements').map(({ type }) => type);
    return this.job.windows(
      this.length,
      Math.max(1, ...[...inputs, ...outputs].map(({ bytes }) => bytes)),
    );
  }

  /** For `INPUT_PARAMETERS`. */
  argumentsFor(window: Window): Record<string, unknown> {
    const args: Record<string, unknown> = { first: window.offset, count: window.length };
    for (const [index, value] of this.#arguments.entries()) {
      const isCut = this.#operands[index]!.kind === 'elements';
      args[`in${index}`] = isCut ? this.job.slice(value as DeviceBuffer, window) : value;
    }
    return args;
  }

  /** A program of kernels that read these values. `key` is all else that `describe` depends on. */
  build(key: readonly unknown[], describe: () => Omit<Blueprint, 'hasDoubles'>): Promise<Program> {
    const { type, expression, through, preamble } = this.values;
    const operands = this.#operands.map(({ name, kind, type }) => `${name} ${kind} ${type.name}`);
    const own = [type.name, expression, through, preamble, operands];
    return this.job.build([own, key], () => this.#blueprint(describe()));
  }

  #blueprint(rest: Omit<Blueprint, 'hasDoubles'>): Blueprint {
    const {
      type,
      through,
      preamble = [],
      expression = { role: 'element', text: 'x' },
    } = this.values;
    const operands = this.#operands;
    const head = (isPrototype: boolean): string =>
      headOf(through?.type ?? type.name, operands, isPrototype);
    return {
      ...rest,
      defines: { V: type.name, V4: `${type.name}4`, ...rest.defines },
      generated: [`${head(true)};`, ...this.#definitions(), rest.generated ?? ''].join('\n'),
      user: [...preamble, ...defineFunction(head(false), expression), ...(rest.user ?? [])],
      hasDoubles: [type, ...operands.map((operand) => operand.type)].includes(DOUBLE),
    };
  }

  #definitions(): string[] {
    const { tuning } = this.job;
    const operands = this.#operands.map((operand, index) => ({ ...operand, name: `in${index}` }));
    const parameters = operands.map((operand) => typeOf(operand, true) + operand.name);
    const macros = [
      `#define INPUT_PARAMETERS ${[...parameters, 'long first', 'uint count'].join(', ')}`,
      `#define INPUTS ${[...operands.map(({ name }) => name), 'first', 'count'].join(', ')}`,
    ];
    const valueAt = (at: string, suffix: string): string => {
      const args = operands.map(({ name, kind }) => (kind === 'elements' ? name + suffix : name));
      return `${this.values.through?.convert ?? ''}(user_value(${[...args, `first + ${at}`].join(', ')}))`;
    };
    if (tuning.isSerial) {
      return [
        ...macros,
        `V value_at(INPUT_PARAMETERS, size_t at) { return ${valueAt('at', '[at]')}; }`,
      ];
    }
    const arrays = operands.filter(({ kind }) => kind === 'elements');
    return [
      ...macros,
      ...new Set(arrays.map(({ type }) => defineLoad(type, tuning))),
      'V4 quad_at(INPUT_PARAMETERS, uint quad, bool is_full, V filler) {',
      ...arrays.map(
        ({ name, type }) =>
          `  const ${type.name}4 ${name}_quad = load_${type.name}4(${name}, quad, count, is_full);`,
      ),
      '  V4 values = (V4)(filler);',
      ...LANES.map((lane) => {
        const at = `(4 * quad + ${lane})`;
        return `  if (is_full || ${at} < count) values.s${lane} = ${valueAt(at, `_quad.s${lane}`)};`;
      }),
      '  return values;',
      '}',
    ];
  }
}
