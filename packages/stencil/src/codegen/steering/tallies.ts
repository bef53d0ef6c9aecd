/** A monitor's value from the words of its launch, on the device. It matches `valueOfTally`. */
import type { Monitor } from '../../ir/model.js';
import { BARRIER } from '../expression.js';
import {
  findingsLayoutOf,
  FLOAT_FORMATS,
  limbCount,
  nanCount,
  SPECIAL,
  wordCount,
} from '../monitors/tally.js';

/** The work-items that share the search among the groups' extremes. */
export const SEARCHERS = 64;

export const TALLIES = `ulong double_of_sum(global const uint *words, int limbs, int least) {
  const uint specials = words[2 * limbs];
  if (specials == ${SPECIAL.above}u) return INFINITE;
  if (specials == ${SPECIAL.below}u) return SIGN | INFINITE;
  if (specials != 0u) return NO_NUMBER;
  int top = limbs - 1;
  while (top > 0 && words[top] == words[limbs + top]) top--;
  const int larger = words[top] < words[limbs + top] ? limbs : 0, smaller = limbs - larger;

  // The two limbs before the one at hand, and whether any before those has a digit.
  ulong window = 0UL, digits = 0UL;
  uint borrow = 0u, older = 0u;
  int power = 0;
  for (int limb = 0; limb <= top; limb++) {
    const ulong difference = (ulong)words[larger + limb] - words[smaller + limb] - borrow;
    const uint own = (uint)difference;
    borrow = (uint)(difference >> 63);
    if (own != 0u) {
      const int shift = 32 + (int)clz(own);
      const bool is_inexact = older != 0u || window << shift != 0UL;
      digits = (ulong)own << shift | window >> (64 - shift) | (ulong)is_inexact;
      power = 32 * limb - shift + least;
    }
    older |= (uint)window;
    window = window >> 32 | (ulong)own << 32;
  }
  return (larger > 0 ? SIGN : 0UL) | rounded(digits, power);
}

uint float_of_key(uint rising) { return rising >> 31 != 0u ? rising ^ 0x80000000u : ~rising; }
ulong double_of_key(ulong rising) { return rising >> 63 != 0UL ? rising ^ SIGN : ~rising; }
`;

function printExtreme({ reduction, value: { type } }: Monitor, key: string): string {
  const flip = reduction === 'max' ? '' : '~';
  if (type === 'f64') return `double_of_key(${flip}(${key} + ${nanCount(type)}UL))`;
  if (type === 'f32')
    return `double_of_float(float_of_key(${flip}((uint)${key} + ${nanCount(type)}u)))`;
  return type === 'u32' ? `${flip}(uint)${key}` : `as_int(${flip}(uint)${key} ^ 0x80000000u)`;
}

/**
 * Of the kernel's `words` and their `word_count`. All work-items run `search`, and then the first one
 * `gather`, after which it has each of the `values`.
 */
export function printTallies(
  monitors: readonly Monitor[],
  wanted: ReadonlySet<string>,
): { search: string[]; gather: string[]; values: Map<string, string> } {
  const { places } = findingsLayoutOf(monitors);
  const [search, gather, values] = [[] as string[], [] as string[], new Map<string, string>()];
  for (const [index, monitor] of monitors.entries()) {
    if (!wanted.has(monitor.name)) continue;
    const { first, stride } = places[index]!;
    const type = monitor.value.type as 'f32' | 'f64';
    if (monitor.reduction === 'sum') {
      const least = FLOAT_FORMATS[type].smallestExponent;
      values.set(monitor.name, `double_of_sum(words + ${first}, ${limbCount(type)}, ${least})`);
      continue;
    }
    const [key, keys] = [`key${index}`, `keys${index}`];
    const found = wordCount(monitor) === 2 ? 'wide_at(words + word)' : '(ulong)words[word]';
    search.push(
      `local ulong ${keys}[${SEARCHERS}];`,
      `ulong ${key} = 0UL;`,
      `for (int word = ${first} + item * ${stride}; word < word_count; word += items * ${stride})`,
      `  ${key} = max(${key}, ${found});`,
      `${keys}[item] = ${key};`,
    );
    gather.push(
      `for (int other = 1; other < items; other++) ${key} = max(${key}, ${keys}[other]);`,
    );
    values.set(monitor.name, printExtreme(monitor, key));
  }
  return { search: search.length > 0 ? [...search, BARRIER] : [], gather, values };
}
