import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { caseNames } from '@halocline/conformance';
import { beforeAll, describe, expect, test } from 'vitest';
import { runScript } from './run-script.js';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

// Preloading the sanitizer into Node works only on Linux. Elsewhere the same runs go without it.
function sanitizerEnvironment() {
  if (process.platform !== 'linux') return {};
  execFileSync(process.execPath, [pathOf('../scripts/build-addon.js'), '--sanitize']);
  const library = (name) =>
    execFileSync('c++', [`-print-file-name=${name}`])
      .toString()
      .trim();
  return {
    HALOCLINE_OPENCL_ADDON: pathOf('../build/asan/Release/halocline_opencl.node'),
    LD_PRELOAD: `${library('libasan.so')} ${library('libstdc++.so')}`,
    // Drivers keep memory until the process ends, and LLVM replaces the stack for signals.
    ASAN_OPTIONS: 'detect_leaks=0:use_sigaltstack=0:protect_shadow_gap=0:malloc_context_size=2',
  };
}

describe('under AddressSanitizer', { timeout: 600_000 }, () => {
  let env;
  beforeAll(() => {
    env = sanitizerEnvironment();
  });

  test('the conformance suite passes in a worker thread', async () => {
    const { ending, stdout, stderr } = await runScript('conformance-in-worker', [], env);
    expect(stdout, stderr).toMatch(new RegExp(`^${caseNames.length} passed, 0 failed`));
    expect(ending, stderr).toBe(0);
  });

  test('busy workers can be terminated', async () => {
    expect(await runScript('terminate-workers', [], env)).toEqual({
      ending: 0,
      stdout: '7',
      stderr: '',
    });
  });
});
