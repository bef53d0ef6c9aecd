/** 64-bit integers, as calls of the functions in `support-functions.ts`. */
import type { ScalarType } from '../types/types.js';
import { type Code, construct, lowWord, u32Literal } from './code.js';
import type { Writer } from './writer.js';

const SIGNLESS_FUNCTIONS: Readonly<Record<string, string>> = {
  '+': 'long_add',
  '-': 'long_subtract',
  '*': 'long_multiply',
};

export function longArithmetic(
  out: Writer,
  operator: string,
  type: ScalarType,
  left: Code,
  right: Code,
): Code {
  const signless = SIGNLESS_FUNCTIONS[operator];
  if (signless) {
    // Most such sums are of `size_t`s and end as an index, which needs the low word only.
    const narrow = out.capture(() => out.binary(operator, lowWord(left), lowWord(right)));
    const low = narrow.lines.length === 0 ? narrow.result : undefined;
    return { ...out.call(signless, left, right), low };
  }
  const narrow = narrowArithmetic(out, operator, left, right);
  if (narrow) return construct('vec2u', [narrow, u32Literal(0)]);
  switch (operator) {
    case '<<':
      return out.call('long_shift_left', left, lowWord(right));
    case '>>':
      return out.call(`${type.name}_shift_right`, left, lowWord(right));
    case '/':
      return out.call(`${type.name}_divide`, left, right);
    case '%':
      return out.call(`${type.name}_remainder`, left, right);
    default:
      return out.binary(operator, left, right);
  }
}

/** The low word of a result whose high word is plainly zero, as in `get_local_size(0) / 2`. */
function narrowArithmetic(
  out: Writer,
  operator: string,
  left: Code,
  right: Code,
): Code | undefined {
  if (operator === '<<' || !isNarrow(left)) return undefined;
  const [first, second] = [lowWord(left), lowWord(right)];
  if (operator === '>>') {
    return (second.integer ?? Infinity) < 32 ? out.binary(operator, first, second) : undefined;
  }
  if (operator !== '&' && !isNarrow(right)) return undefined;
  return out.binary(operator, first, second.integer ? second : out.deferred(second));
}

export function compareLongs(
  out: Writer,
  operator: string,
  type: ScalarType,
  left: Code,
  right: Code,
): Code {
  if ([left, right].every(isNarrow)) return out.binary(operator, lowWord(left), lowWord(right));
  if (operator === '==') return out.builtin('all', out.binary('==', left, right));
  if (operator === '!=') return out.builtin('any', out.binary('!=', left, right));
  const isSwapped = operator === '>' || operator === '<=';
  const isLess = out.call(`${type.name}_less`, ...(isSwapped ? [right, left] : [left, right]));
  return operator.endsWith('=') ? out.unary('!', isLess) : isLess;
}

/** Whether the high word is plainly zero. */
export function isNarrow(long: Code): boolean {
  return long.parts?.[1]?.integer === 0;
}
