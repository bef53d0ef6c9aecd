/** The peers run in Python, in one process for each problem. */
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { benchFolder } from '../folders.js';

export interface PeerRequest {
  readonly problem: string;
  readonly shape: readonly number[];
  readonly device: 'gpu' | 'cpu';
  /** By default all of the device's. */
  readonly peers?: readonly string[];
  readonly checkSteps: number;
  readonly sampleStride: number;
  readonly steps: number;
  readonly repeats: number;
  /** A peer whose run takes longer than this many seconds is not run again. */
  readonly patience: number;
  /** Steps in the body of JAX's loop. */
  readonly unroll: number;
}

export interface PeerResult {
  readonly peer: string;
  readonly spelling: string;
  readonly cellsPerSecond: number;
  /** Each field after `checkSteps`, at every `sampleStride`-th cell. */
  readonly samples: Readonly<Record<string, readonly number[]>>;
}

/** Debian's packages of Halide and SciPy are for Debian's Python. */
export function pythonFor(device: PeerRequest['device']): string {
  const debian = '/usr/bin/python3';
  return (
    process.env.HALOCLINE_PYTHON ?? (device === 'cpu' && existsSync(debian) ? debian : 'python3')
  );
}

/**
 * Resolves once a script of `peers/` has compiled, to a function that times it.
 * @param patience Seconds that it may take to compile.
 */
export async function startPeer<Result>(
  name: string,
  request: Pick<PeerRequest, 'device'>,
  patience = 3600,
): Promise<() => Promise<Result[]>> {
  const script = fileURLToPath(new URL(`peers/${name}`, benchFolder));
  const child = spawn(pythonFor(request.device), [script, JSON.stringify(request)]);
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  child.on('error', (error) => (errors += error.message));
  child.stdin.on('error', (error) => (errors += error.message));
  const closed = new Promise((resolve) => child.on('close', resolve));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const failure = (): Error =>
    new Error(`The peers of ${JSON.stringify(request)} failed:\n${errors.slice(-2000)}`);

  const timer = setTimeout(() => {
    errors += `They took over ${patience} s to compile.`;
    child.kill('SIGKILL');
  }, 1000 * patience);
  const { value: first } = (await lines.next()) as { value?: string };
  clearTimeout(timer);
  if (first !== 'ready') {
    await closed;
    throw failure();
  }
  return async () => {
    child.stdin.end('\n');
    const results: Result[] = [];
    for await (const line of lines) results.push(JSON.parse(line) as Result);
    if ((await closed) !== 0) throw failure();
    return results;
  };
}

export const preparePeers = (request: PeerRequest): Promise<() => Promise<PeerResult[]>> =>
  startPeer('main.py', request);
