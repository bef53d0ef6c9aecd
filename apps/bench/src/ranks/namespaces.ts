/** One run across two network namespaces, which stand for two machines joined by TCP. */
import { spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { benchFolder, cliPath } from '../folders.js';
import { openWorkspace, outputOf } from '../large/workspace.js';
import { HEAT } from './heat.js';

const script = fileURLToPath(new URL('two-namespaces.sh', benchFolder));

export async function run(): Promise<void> {
  await using workspace = await openWorkspace(tmpdir(), { heat: HEAT });
  const { folder } = workspace;
  const job = ['--shape', '64x64x128', '--steps', '100', '--backend', 'opencl'];
  await outputOf(workspace.start('heat', [...job, '--out', 'alone.npy']));

  // The first namespace is new too, so the machine's own network is neither used nor changed.
  const asRoot = process.getuid?.() === 0 ? [] : ['--user', '--map-root-user'];
  const halocline = [process.execPath, cliPath, 'run', 'heat.yaml', ...job, '--out', 'across.npy'];
  const launch = spawn('unshare', [...asRoot, '--net', 'bash', script, ...halocline], {
    cwd: folder,
  });
  console.log((await outputOf(launch)).stdout.trimEnd());

  const [alone, across] = await Promise.all(
    ['alone.npy', 'across.npy'].map((name) => readFile(join(folder, name))),
  );
  const isSame = alone!.equals(across!);
  console.log(isSame ? 'The same bits as one process.' : 'DIFFERENT from one process.');
  if (!isSame) process.exitCode = 1;
}
