import { ArgumentError } from '@halocline/core';
import { caseNames, Suite, type Target } from './suite.js';

/** How the suite is run. */
export interface RunOptions {
  /** Runs only the cases whose names contain this. */
  readonly only?: string;
  /** Logs each case's name before it runs, which finds one that crashes the process. */
  readonly verbose?: boolean;
  /** Takes each line of the report. By default `console.log`. */
  readonly log?: (line: string) => void;
}

/** What became of the cases. */
export interface Report {
  readonly passed: readonly string[];
  readonly failed: readonly { readonly name: string; readonly error: unknown }[];
}

/** Runs the suite with no test framework. It logs each failure, and then the counts. */
export async function runConformance(target: Target, options: RunOptions = {}): Promise<Report> {
  const { only = '', verbose = false, log = console.log } = options;
  const names = caseNames.filter((name) => name.includes(only));
  if (names.length === 0) throw new ArgumentError(`No case has "${only}" in its name.`);

  await using suite = await Suite.open(target);
  const passed: string[] = [];
  const failed: { name: string; error: unknown }[] = [];
  for (const name of names) {
    if (verbose) log(name);
    try {
      await suite.run(name);
      passed.push(name);
    } catch (error) {
      failed.push({ name, error });
      const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
      log(`FAILED ${name}\n${detail.replace(/^/gm, '    ')}`);
    }
  }
  const { name, backend } = suite.device;
  log(`${passed.length} passed, ${failed.length} failed on ${name} (${backend})`);
  return { passed, failed };
}
