/**
 * `printf` on the device. Word 0 of the print buffer counts the words that were asked for. Records
 * follow it: the number of a call, then the words of that call's arguments.
 */
import type { Print } from '../lower/ir.js';
import { elementOf, isNumeric, scalarTypes, type Type, widthOf } from '../types/types.js';
import { type Code, i32Literal, identifier, u32Literal } from './code.js';
import type { Context } from './context.js';
import type { PrintfArgument } from './contract.js';
import { toWords } from './representation.js';

export const PRINT_BUFFER = 'print_buffer';

function describe(type: Type): PrintfArgument {
  if (!isNumeric(type)) return { kind: 'pointer', lanes: 1, wordsPerLane: 2 };
  const { category, size } = elementOf(type);
  const kind = category === 'bool' ? 'unsigned' : category;
  return { kind, lanes: widthOf(type), wordsPerLane: size === 8 ? 2 : 1 };
}

/** Pointers among the values are wide. Gives 0, or -1 if the buffer is full. */
export function print({ module, out }: Context, node: Print, values: readonly Code[]): Code {
  const types = node.operands.map((operand) => operand.type);
  const call = module.printfCalls.push({ format: node.format, arguments: types.map(describe) }) - 1;
  const words = types.flatMap((type, index) =>
    toWords(out, values[index]!, isNumeric(type) ? type : scalarTypes.ulong),
  );
  const capacity = identifier(`arrayLength(&${PRINT_BUFFER})`);
  const start = out.var('record', capacity);
  const slot = (index: number): Code =>
    index === 0 ? start : out.binary('+', start, u32Literal(index));
  const put = (index: number, word: Code): void =>
    out.line(`atomicStore(&${PRINT_BUFFER}[${slot(index).text}], ${word.text});`);

  // Once the buffer is full the count stands still, so that it cannot wrap round.
  out.block(`if (atomicLoad(&${PRINT_BUFFER}[0]) < ${capacity.text})`, () => {
    out.line(`${start.text} = 1u + atomicAdd(&${PRINT_BUFFER}[0], ${words.length + 1}u);`);
  });
  out.block(`if (${start.text} < ${capacity.text})`, () => put(0, u32Literal(call)));
  const fits = out.binary('<', slot(words.length), capacity);
  if (words.length > 0) {
    out.block(`if (${fits.text})`, () => words.forEach((word, index) => put(index + 1, word)));
  }
  return out.builtin('select', i32Literal(-1), i32Literal(0), fits);
}
