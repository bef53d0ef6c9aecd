import type { Command, Context, DeviceBuffer, Queue } from '@halocline/core';
import { roundUp } from '../../ir/space.js';

const PAGE_WORDS = 2 ** 16;

type Reader = (words: Uint32Array) => void;

interface Page {
  readonly buffer: DeviceBuffer<Uint32Array>;
  readonly entries: { readonly first: number; readonly end: number; readonly read?: Reader }[];
  /** Ends with the last launch that writes it, once later ones have gone on to another page. */
  full?: Command | undefined;
}

/** Even, so that doubles are aligned. */
const usedWords = ({ entries }: Page): number => roundUp(entries.at(-1)?.end ?? 0, 2);

/** Room on the device for what launches find, so that nobody waits until all of it is wanted. */
export class Readback {
  /** All zeros, apart from their entries. */
  private readonly pages: Page[] = [];
  private current: Page | undefined;

  constructor(
    private readonly context: Context,
    private readonly queue: Queue,
    private readonly pageWords = PAGE_WORDS,
  ) {}

  /** Sets words aside for the next launch. `read` gets them at the next `flush`. */
  reserve(words: number, read?: Reader): [buffer: DeviceBuffer, first: number] {
    const fits = (page: Page): boolean =>
      !page.full && usedWords(page) + words <= page.buffer.length;
    if (this.current && !fits(this.current)) {
      this.current.full = this.queue.marker();
      this.current = undefined;
    }
    const page = (this.current ??= this.pages.find(fits) ?? this.addPage(words));
    const first = usedWords(page);
    page.entries.push({ first, end: first + words, read });
    return [page.buffer, first];
  }

  /** @param aside Gives a queue on which full pages are read while later launches still run. */
  async flush(aside = (): Queue => this.queue): Promise<void> {
    const { queue, current } = this;
    this.current = undefined;
    for (const page of [...this.pages.filter(({ full }) => full), ...(current ? [current] : [])]) {
      const { buffer, full } = page;
      const length = page.entries.at(-1)!.end;
      const entries = page.entries.splice(0);
      page.full = undefined;
      if (full) await full;
      const reading = buffer.read({ length, queue: full ? aside() : queue });
      if (full) await reading;
      buffer.fill(0, { length, queue });
      const words = await reading;
      for (const { first, end, read } of entries) read?.(words.subarray(first, end));
    }
  }

  close(): void {
    for (const { buffer } of this.pages.splice(0)) buffer.close();
  }

  private addPage(words: number): Page {
    const fitting = Math.floor(this.context.device.limits.maxBinding / 4);
    const length = Math.max(words, Math.min(Math.max(4 * words, this.pageWords), fitting));
    const buffer = this.context.buffer(Uint32Array, length, { zeroed: false });
    buffer.fill(0, { queue: this.queue });
    this.pages.push({ buffer, entries: [] });
    return this.pages.at(-1)!;
  }
}
