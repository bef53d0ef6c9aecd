import type { Context, DeviceBuffer, Queue } from '@halocline/core';

const PAGE_WORDS = 2 ** 18;

interface Page {
  readonly buffer: DeviceBuffer<Uint32Array>;
  readonly entries: { readonly first: number; readonly end: number; readonly take: Reader }[];
}

type Reader = (words: Uint32Array) => void;

/** Device memory that ledgers borrow, all zeros. */
export class PageStock {
  private readonly all: DeviceBuffer<Uint32Array>[] = [];
  private readonly free: DeviceBuffer<Uint32Array>[] = [];

  constructor(
    private readonly context: Context,
    readonly queue: Queue,
  ) {}

  take(words: number): DeviceBuffer<Uint32Array> {
    const index = this.free.findIndex(({ length }) => length >= words);
    if (index >= 0) return this.free.splice(index, 1)[0]!;
    const page = this.context.buffer(Uint32Array, Math.max(words, PAGE_WORDS), { zeroed: false });
    page.fill(0, { queue: this.queue });
    this.all.push(page);
    return page;
  }

  giveBack(page: DeviceBuffer<Uint32Array>, dirtied: number): void {
    page.fill(0, { length: dirtied, queue: this.queue });
    this.free.push(page);
  }

  close(): void {
    this.free.length = 0;
    for (const page of this.all.splice(0)) page.close();
  }
}

/** Room on the device for what launches find, so that nobody waits until all of it is wanted. */
export class Ledger {
  private readonly pages: Page[] = [];

  constructor(private readonly stock: PageStock) {}

  /** Sets words aside for one launch. `take` gets them when the ledger is read. */
  reserve(words: number, take: Reader): [buffer: DeviceBuffer, first: number] {
    let page = this.pages.at(-1);
    if (!page || usedWords(page) + words > page.buffer.length) {
      page = { buffer: this.stock.take(words), entries: [] };
      this.pages.push(page);
    }
    const first = usedWords(page);
    page.entries.push({ first, end: first + words, take });
    return [page.buffer, first];
  }

  async read(): Promise<void> {
    const { queue } = this.stock;
    for (const page of this.pages.splice(0)) {
      const words = await page.buffer.read({ length: usedWords(page), queue });
      for (const { first, end, take } of page.entries) take(words.subarray(first, end));
      this.stock.giveBack(page.buffer, words.length);
    }
  }
}

function usedWords({ entries }: Page): number {
  return entries.at(-1)?.end ?? 0;
}
