import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { benchFolder } from '../folders.js';

/** What both sides are set up with. */
export interface Workload {
  readonly device: string;
  readonly source: string;
  readonly launches: number;
  readonly bytes: number;
}

export interface Peer extends Disposable {
  /** The seconds that one run of a task takes. */
  time(task: string): Promise<number>;
}

/** PyOpenCL in a process that stays, so that its runs can alternate with ours; if it is installed. */
export async function startPyOpenCL(workload: Workload): Promise<Peer | undefined> {
  const debian = '/usr/bin/python3';
  const python = process.env.HALOCLINE_PYTHON ?? (existsSync(debian) ? debian : 'python3');
  const script = fileURLToPath(new URL('peers/pyopencl_runtime.py', benchFolder));
  const child = spawn(python, [script, JSON.stringify(workload)]);
  let complaint = '';
  child.on('error', (error) => (complaint += error.message));
  child.stderr.on('data', (text: Buffer) => (complaint += text.toString()));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  if ((await lines.next()).done) {
    console.error(`PyOpenCL is left out: ${complaint.trim().split('\n').at(-1)}`);
    return undefined;
  }
  return {
    async time(task) {
      child.stdin.write(`${task}\n`);
      const line = await lines.next();
      if (line.done) throw new Error(`PyOpenCL failed:\n${complaint}`);
      return Number(line.value);
    },
    [Symbol.dispose]: () => void child.stdin.end(),
  };
}
