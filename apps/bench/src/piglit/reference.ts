import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const timeLimitMs = 30 * 60_000;

/** The verdicts of piglit's own `cl-program-tester` on PoCL. It is slow, so they are kept. */
export class ReferenceVerdicts {
  constructor(
    private readonly root: string,
    private readonly cacheFolder: string,
  ) {}

  /** `pass`, `fail`, `skip`, `warn` or `crash`, if the tester has run this file. */
  recall(test: string): string | undefined {
    const entry = this.#entry(test);
    return (existsSync(entry) && readFileSync(entry, 'utf8')) || undefined;
  }

  obtain(test: string): string {
    const known = this.recall(test);
    if (known) return known;
    const tester = join(this.root, 'bin/cl-program-tester');
    const { stdout, error } = spawnSync(tester, [test, '-platform', 'Portable'], {
      cwd: this.root,
      encoding: 'utf8',
      timeout: timeLimitMs,
      maxBuffer: Infinity,
    });
    if (error) throw error;
    const verdict = /PIGLIT: \{"result": "(\w+)"/.exec(stdout)?.[1] ?? 'crash';
    mkdirSync(this.cacheFolder, { recursive: true });
    writeFileSync(this.#entry(test), verdict);
    return verdict;
  }

  #entry(test: string): string {
    const text = readFileSync(join(this.root, test));
    return join(this.cacheFolder, createHash('sha256').update(test).update(text).digest('hex'));
  }
}
