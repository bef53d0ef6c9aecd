import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Context } from '@halocline/core';
import { executeFile, type Outcome } from './execute.js';
import { readTestFile } from './test-file.js';

/** Runs files in a child process, which is replaced when one of them kills or hangs it. */
export class IsolatedRunner {
  #child: ChildProcess | undefined;

  /** @param childArguments Make this program call `serveFiles`. */
  constructor(
    private readonly childArguments: readonly string[],
    private readonly timeLimitSeconds: number,
  ) {}

  async execute(path: string): Promise<Outcome> {
    const child = (this.#child ??= fork(process.argv[1]!, this.childArguments, {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    }));
    const finished = new AbortController();
    const { signal } = finished;
    const timer = setTimeout(() => child.kill('SIGKILL'), this.timeLimitSeconds * 1000);
    child.send(path);
    const outcome = await Promise.race([
      once(child, 'message', { signal }).then(([message]) => message as Outcome),
      once(child, 'exit', { signal }).then(([code, cause]): Outcome => {
        const hung = `No answer within ${this.timeLimitSeconds} s.`;
        const detail = child.killed ? hung : `The process ended with ${cause ?? `code ${code}`}.`;
        return { verdict: 'crash', detail };
      }),
    ]);
    clearTimeout(timer);
    finished.abort();
    if (outcome.verdict === 'crash') this.close();
    return outcome;
  }

  close(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }
}

/** The child's side: answers each path with its outcome. */
export function serveFiles(context: Promise<Context>): void {
  process.on('message', async (path: string) => {
    process.send!(await executeFile(await context, readTestFile(path)));
  });
}
