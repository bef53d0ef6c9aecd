/** A monitor's value from the words of its launches, on the device. It matches `valueOfTally`. */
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
export const SEARCHERS = 256;

export const TALLIES = `OUTLINED ulong double_of_sum(global const uint *words, int limbs, int least) {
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

OUTLINED void add_to_sum(global uint *total, global const uint *words, int limbs, bool is_first) {
  uint carry = 0u;
  for (int limb = 0; limb < 2 * limbs; limb++) {
    const ulong sum = (ulong)words[limb] + (is_first ? 0u : total[limb]) + carry;
    total[limb] = (uint)sum;
    carry = (uint)(sum >> 32);
  }
  total[2 * limbs] = words[2 * limbs] | (is_first ? 0u : total[2 * limbs]);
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

export interface Tallying {
  /** All work-items run `search` over one launch's words, and then the first adds them to `totals`. */
  readonly search: readonly string[];
  readonly gather: readonly string[];
  /** From `totals`, by name. */
  readonly values: ReadonlyMap<string, string>;
  readonly totalWords: number;
}

/** @param groups The monitors that the kernel's `words` hold, for each value of its `juncture`. */
export function printTallies(
  groups: readonly (readonly Monitor[])[],
  wanted: ReadonlySet<string>,
): Tallying {
  const [search, settle, gather]: [string[], string[], string[]] = [[], [], []];
  const values = new Map<string, string>();
  let totalWords = 0;
  for (const [index, name] of [...wanted].entries()) {
    const monitor = groups.flat().find((each) => each.name === name)!;
    const places = groups.map(
      (group) => findingsLayoutOf(group).places[group.findIndex((each) => each.name === name)],
    );
    const [first, stride] = (['first', 'stride'] as const).map((key) =>
      places.reduceRight(
        (others, place, at) => (place ? `juncture == ${at} ? ${place[key]} : ${others}` : others),
        '-1',
      ),
    );
    const [start, total] = [`start${index}`, `totals + ${totalWords}`];
    const { type } = monitor.value;
    totalWords += Math.max(2, wordCount(monitor));
    search.push(`const int ${start} = ${first};`);
    if (monitor.reduction === 'sum') {
      const limbs = limbCount(type);
      gather.push(`if (${start} >= 0) add_to_sum(${total}, words + ${start}, ${limbs}, is_first);`);
      const sum = (least: number): string => `double_of_sum(${total}, ${limbs}, ${least})`;
      const isWhole = type !== 'f32' && type !== 'f64';
      values.set(
        name,
        isWhole ? `long_of_double(${sum(0)})` : sum(FLOAT_FORMATS[type].smallestExponent),
      );
      continue;
    }
    const [key, low, high] = [`key${index}`, `keys[${2 * index}]`, `keys[${2 * index + 1}]`];
    const found = wordCount(monitor) === 2 ? 'wide_at(words + word)' : '(ulong)words[word]';
    search.push(
      `const int stride${index} = ${stride};`,
      `ulong ${key} = is_first ? 0UL : wide_at(${total});`,
      `for (int word = ${start} + item * stride${index}; ${start} >= 0 && word < word_count; word += items * stride${index})`,
      `  ${key} = max(${key}, ${found});`,
      `atomic_max(&${high}, (uint)(${key} >> 32));`,
    );
    settle.push(`if (${high} == (uint)(${key} >> 32)) atomic_max(&${low}, (uint)${key});`);
    gather.push(`if (${start} >= 0) set_wide(${total}, (ulong)${high} << 32 | ${low});`);
    values.set(name, printExtreme(monitor, `wide_at(${total})`));
  }
  // All monitors share three barriers, since PoCL's time for a build can double with each.
  const clear = [
    `local uint keys[${2 * Math.max(1, wanted.size)}];`,
    `for (int word = item; word < ${2 * wanted.size}; word += items) keys[word] = 0u;`,
  ];
  const steps = [clear, search, settle].flatMap((lines) => [...lines, BARRIER]);
  return { search: steps, gather, values, totalWords };
}
