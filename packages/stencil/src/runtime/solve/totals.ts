import { TOTAL_WORDS } from '../../codegen/solve/source.js';

/** Sums of whole numbers that kernels have added up in pieces. The order of the pieces changes no bit. */
export class Totals {
  /** For each sum, its words' own sums, before any carry. */
  readonly words: Float64Array;

  constructor(count: number) {
    this.words = new Float64Array(TOTAL_WORDS * count);
  }

  /** Adds the piece that starts at a word. */
  add(sum: number, words: Uint32Array, first: number): void {
    this.words[TOTAL_WORDS * sum]! += words[first]!;
    this.words[TOTAL_WORDS * sum + 1]! += words[first + 1]!;
    this.words[TOTAL_WORDS * sum + 2]! += words[first + 2]! | 0;
  }

  /** @param all The words of each device. */
  static valuesOf(all: readonly Float64Array[]): Float64Array {
    const word = (index: number): number => all.reduce((sum, words) => sum + words[index]!, 0);
    return Float64Array.from({ length: all[0]!.length / TOTAL_WORDS }, (_, sum) => {
      const low = word(TOTAL_WORDS * sum);
      const middle = word(TOTAL_WORDS * sum + 1) + Math.floor(low / 2 ** 32);
      const high = word(TOTAL_WORDS * sum + 2) + Math.floor(middle / 2 ** 32);
      return (high * 2 ** 32 + (middle % 2 ** 32)) * 2 ** 32 + (low % 2 ** 32);
    });
  }
}
