/** Past this many, one larger upload costs less than all the small ones. */
const MOST_RANGES = 64;

/** The parts of an array that have changed, as few and disjoint ranges `[start, end)`. */
export class ChangedRanges {
  #ranges: [number, number][] = [];

  add(start: number, end: number): void {
    if (start === end) return;
    const before = this.#ranges.filter((range) => range[1] < start);
    const after = this.#ranges.filter((range) => range[0] > end);
    const touching = this.#ranges.slice(before.length, this.#ranges.length - after.length);
    const joined: [number, number] = [
      Math.min(start, touching[0]?.[0] ?? start),
      Math.max(end, touching.at(-1)?.[1] ?? end),
    ];
    this.#ranges = [...before, joined, ...after];
    if (this.#ranges.length > MOST_RANGES) {
      this.#ranges = [[this.#ranges[0]![0], this.#ranges.at(-1)![1]]];
    }
  }

  get ranges(): readonly (readonly [number, number])[] {
    return this.#ranges;
  }

  clear(): void {
    this.#ranges = [];
  }
}
