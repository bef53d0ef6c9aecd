import { RESERVED_WORDS } from './reserved-words.js';

/** Hands out WGSL names that differ from each other, and stay close to the source's. */
export class Names {
  private readonly taken = new Set<string>();
  private readonly nextSuffix = new Map<string, number>();
  private readonly outer: Names | undefined;

  /** No name will hide one of `outer`. */
  constructor(outer?: Names) {
    this.outer = outer;
  }

  reserve(names: Iterable<string>): void {
    for (const name of names) this.taken.add(name);
  }

  claim(wanted: string): string {
    // WGSL allows no leading `__`, and not every letter beyond ASCII.
    const stem = wanted
      .replace(/\W/g, '_')
      .replace(/^_+/, '')
      .replace(/^(?=\d|$)/, 'unnamed');
    let suffix = this.nextSuffix.get(stem) ?? 0;
    let name: string;
    do {
      name = suffix === 0 ? stem : `${stem}_${suffix}`;
      suffix++;
    } while (this.has(name));
    this.nextSuffix.set(stem, suffix);
    this.taken.add(name);
    return name;
  }

  /** A name in the outer scope, that nothing in this one hides. */
  claimOutside(wanted: string): string {
    for (;;) {
      const name = this.outer!.claim(wanted);
      if (!this.taken.has(name)) return name;
    }
  }

  private has(name: string): boolean {
    return this.taken.has(name) || (this.outer ? this.outer.has(name) : RESERVED_WORDS.has(name));
  }
}
