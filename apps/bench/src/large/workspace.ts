/** A temporary folder with a stencil in it, and the command line run there. */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { StencilDefinition } from '@halocline/stencil';
import { cliPath } from '../folders.js';

export interface Workspace extends AsyncDisposable {
  readonly folder: string;
  /** Starts `halocline run` on a stencil. Node takes `nodeOptions` first. */
  start(stencil: string, args: readonly string[], nodeOptions?: readonly string[]): ChildProcess;
}

export async function openWorkspace(
  parent: string,
  stencils: Readonly<Record<string, StencilDefinition>>,
): Promise<Workspace> {
  const folder = await mkdtemp(join(parent, 'halocline-bench-'));
  for (const [name, definition] of Object.entries(stencils)) {
    await writeFile(join(folder, `${name}.yaml`), JSON.stringify(definition));
  }
  return {
    folder,
    start: (stencil, args, nodeOptions = []) =>
      spawn(process.execPath, [...nodeOptions, cliPath, 'run', `${stencil}.yaml`, ...args], {
        cwd: folder,
      }),
    [Symbol.asyncDispose]: () => rm(folder, { recursive: true, force: true }),
  };
}

/** What a run printed. It throws unless the run succeeded. */
export async function outputOf(child: ChildProcess): Promise<{ stdout: string; stderr: string }> {
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout!),
    text(child.stderr!),
    once(child, 'close'),
  ]);
  if (status !== 0) throw new Error(`halocline ended with status ${status}:\n${stderr}`);
  return { stdout, stderr };
}
