import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cacheDirectory, openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { IsolatedRunner, serveFiles } from './isolation.js';
import { ReferenceVerdicts } from './reference.js';
import { report, type Result } from './report.js';
import { listTests, piglitRoot } from './suite.js';
import { readTestFile } from './test-file.js';

const usage = `Usage: scripts/bench piglit [PATTERN...] [OPTIONS]
  PATTERN            run only the files whose path matches this regular expression
  --backend NAME     opencl or webgpu; both by default
  --device FILTER    as for halocline run
  --reference        run cl-program-tester on PoCL where its verdict is not cached
  --timeout SECONDS  for one file; 600 by default
  --verbose          list the files that pass too, and print whole errors`;

const options = {
  backend: { type: 'string' },
  device: { type: 'string' },
  reference: { type: 'boolean', default: false },
  timeout: { type: 'string', default: '600' },
  verbose: { type: 'boolean', default: false },
  help: { type: 'boolean', default: false },
  serve: { type: 'boolean', default: false },
} as const;

/** Runs the `.cl` tests of piglit, and fails unless each backend meets its target. */
export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const backends = [opencl, webgpu].filter(({ name }) => name === (values.backend ?? name));
  if (values.serve) return serveFiles(openContext({ backends, device: values.device }));

  const root = piglitRoot();
  const pattern = new RegExp(positionals.join('|'));
  const tests = listTests(root).filter((test) => pattern.test(test));
  if (values.help || backends.length === 0 || tests.length === 0) {
    console.error(tests.length === 0 ? `No file matches ${pattern}.` : usage);
    process.exitCode = values.help ? 0 : 2;
    return;
  }

  const references = new ReferenceVerdicts(root, join(cacheDirectory(), 'piglit'));
  for (const { name } of backends) {
    const childArguments = ['piglit', ...args, '--backend', name, '--serve'];
    const runner = new IsolatedRunner(childArguments, Number(values.timeout));
    const results: Result[] = [];
    console.log(`${name}: ${tests.length} files`);
    for (const test of tests) {
      const outcome = await runner.execute(join(root, test));
      const reference = values.reference ? references.obtain(test) : references.recall(test);
      const { usesDouble } = readTestFile(join(root, test));
      results.push({ ...outcome, test, usesDouble, reference });
      printResult(results.at(-1)!, values.verbose);
    }
    runner.close();
    if (!report(name, results)) process.exitCode = 1;
  }
}

function printResult({ verdict, test, detail, reference }: Result, verbose: boolean): void {
  if (!verbose && (verdict === 'pass' || verdict === 'skip')) return;
  const note = reference && reference !== 'pass' ? ` (cl-program-tester: ${reference})` : '';
  console.log(`${verdict.padEnd(8)}${test}${note}`);
  const lines = detail.split('\n').slice(0, verbose ? undefined : 4);
  for (const line of lines.filter(Boolean)) console.log(`          ${line}`);
}
