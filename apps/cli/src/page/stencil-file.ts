import { unwatchFile, watchFile } from 'node:fs';
import { createFile } from '@halocline/grid';
import { readStencilText } from '@halocline/stencil/internal';

/** Looking again works where events do not: on a network, and when an editor replaces the file. */
const WATCH_MILLISECONDS = 200;

const withNewlines = (text: string): string => text.replace(/\r\n?/g, '\n');

/** The stencil that the page edits. The page sees its lines end in `\n`, whatever the file has. */
export class StencilFile {
  private lastSave: Promise<unknown> = Promise.resolve();

  /** @param isShipped It is part of the installation, and so never written. */
  constructor(
    readonly path: string,
    readonly isShipped: boolean,
  ) {}

  async read(): Promise<string> {
    return withNewlines(await readStencilText(this.path));
  }

  /** Tells the text now, and whenever it may have changed. Gives the way to stop that. */
  watch(listener: (text: string) => void): () => void {
    // An editor may remove the file just before it writes it.
    const tell = (): void => void this.read().then(listener, () => {});
    watchFile(this.path, { interval: WATCH_MILLISECONDS }, tell);
    tell();
    return () => unwatchFile(this.path, tell);
  }

  /** Replaces the text, unless the file holds another than `expected`. Tells whether it did. */
  save(text: string, expected: string): Promise<boolean> {
    const saved = this.lastSave.then(async () => {
      const present = await readStencilText(this.path);
      if (withNewlines(present) !== expected) return false;
      await using output = await createFile(this.path);
      await output.append(present.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
      await output.commit();
      return true;
    });
    this.lastSave = saved.catch(() => {});
    return saved;
  }
}
