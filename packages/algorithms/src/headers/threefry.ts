/** Arithmetic on 32-bit words of any kind: text for the header, and nodes for the stencil engine. */
export interface WordArithmetic<Word> {
  constant(value: number): Word;
  add(a: Word, b: Word): Word;
  xor(a: Word, b: Word): Word;
  rotateLeft(word: Word, bits: number): Word;
  /** Sees each new value of a variable, and gives what stands for it from then on. */
  assign?(variable: string, word: Word): Word;
}

const ROUNDS = 13;
const KEY_PARITY = 0x1bd11bda;
const ROTATIONS = [10, 26, 11, 21, 13, 27, 23, 5, 6, 20, 17, 11, 25, 10, 18, 20];

/**
 * Threefry-4×32-13 (Salmon, Moraes, Dror and Shaw, 2011): four words from a counter and a key of four
 * each. Unlike Philox it needs no wide product, which WGSL lacks.
 */
export function threefry<Word>(
  { constant, add, xor, rotateLeft, assign = (_, word) => word }: WordArithmetic<Word>,
  counter: readonly Word[],
  key: readonly Word[],
): Word[] {
  const parity = key.reduce((a, b) => xor(a, b), constant(KEY_PARITY));
  const keys = [...key, assign('parity', parity)];
  const state = [...counter];
  const set = (index: number, word: Word): Word => (state[index] = assign(`x${index}`, word));
  const inject = (injection: number): void => {
    for (const [index, word] of state.entries()) {
      const subkey = keys[(injection + index) % keys.length]!;
      set(index, add(word, index === 3 ? add(subkey, constant(injection)) : subkey));
    }
  };
  inject(0);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [pair, partner] of (round % 2 === 0 ? [1, 3] : [3, 1]).entries()) {
      const bits = ROTATIONS[(2 * round + pair) % ROTATIONS.length]!;
      const sum = set(2 * pair, add(state[2 * pair]!, state[partner]!));
      set(partner, xor(rotateLeft(state[partner]!, bits), sum));
    }
    if (round % 4 === 3) inject((round + 1) / 4);
  }
  return state;
}
