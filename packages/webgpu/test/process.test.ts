import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';

const root = join(import.meta.dirname, '../../..');

/** Runs a user's script in a process of its own. */
function runScript(body, env = {}) {
  const script = `
    import { listDevices, openContext } from './packages/core/src/index.ts';
    import { webgpu } from './packages/webgpu/src/index.ts';
    const backends = [webgpu];
    ${body}`;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', 'tsx', '--input-type=module', '--eval', script],
    { cwd: root, env: { ...process.env, ...env }, encoding: 'utf8', timeout: 120_000 },
  );
  return { status, stdout, stderr };
}

test('a script prints only what it means to, and ends without closing its context', () => {
  const outcome = runScript(`
    const context = await openContext({ backends });
    const program = await context.build(
      'kernel void greet(global int *x) { printf("x is %d\\\\n", x[0]); return; x[0] = 1; }');
    await program.kernel('greet').launch({ global: [1], args: [context.buffer(Int32Array.of(7))] });
    console.error('still heard');
    context.buffer(Uint8Array, 1e6).write(new Uint8Array(1e6));`);
  expect(outcome).toEqual({ status: 0, stdout: 'x is 7\n', stderr: 'still heard\n' });
});

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test('Dawn loads only when asked, and without a driver says what to install', () => {
    const { stdout, stderr } = runScript(
      `const { readFileSync } = await import('node:fs');
       const isLoaded = () => readFileSync('/proc/self/maps', 'utf8').includes('dawn.node');
       console.log(isLoaded(), await listDevices({ backends }), isLoaded());
       await openContext({ backends }).catch((error) => console.log(error.name, error.message));`,
      {
        VK_DRIVER_FILES: '/nonexistent.json',
        VK_ICD_FILENAMES: '/nonexistent.json',
        NO_COLOR: '1',
      },
    );
    expect(stdout).toMatch(/^false \[\] true\nNoDriverError [^]*mesa-lavapipe/);
    expect(stderr).toBe('');
  });
});
