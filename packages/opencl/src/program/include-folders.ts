import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Include folders as options for one build. Drivers split their options at spaces, and not all of
 * them know quotes, so a folder with either in its path is reached through a temporary link.
 */
export class IncludeFolders implements Disposable {
  readonly options: readonly string[];
  readonly #targets = new Map<string, string>();
  #links: string | undefined;

  constructor(folders: readonly string[]) {
    this.options = folders.map((path) => `-I ${/[\s"']/.test(path) ? this.#link(path) : path}`);
  }

  /** Puts the folders' own names in place of the links. */
  restoreNames(text: string): string {
    return [...this.#targets].reduce((it, [link, target]) => it.split(link).join(target), text);
  }

  [Symbol.dispose](): void {
    if (this.#links) rmSync(this.#links, { recursive: true, force: true });
  }

  #link(target: string): string {
    const quoted = `"${target}"`;
    if (process.platform === 'win32') return quoted;
    try {
      this.#links ??= mkdtempSync(join(tmpdir(), 'halocline-include-'));
      const link = join(this.#links, `${this.#targets.size}.link`);
      symlinkSync(target, link);
      this.#targets.set(link, target);
      return link;
    } catch {
      return quoted;
    }
  }
}
