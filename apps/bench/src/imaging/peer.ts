import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { benchFolder } from '../folders.js';
import { pythonFor } from '../speed/peers.js';

const script = fileURLToPath(new URL('peers/imaging.py', benchFolder));

/** Runs a task of `peers/imaging.py`, and gives what it prints. */
export async function runPeer(device: 'cpu' | 'gpu', ...args: string[]): Promise<string> {
  return (await promisify(execFile)(pythonFor(device), [script, ...args])).stdout;
}
