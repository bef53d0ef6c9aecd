/** Whole jobs on a CPU, from the command to the written files, beside a SciPy script. */
import { execFile } from 'node:child_process';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openGrid, readAll } from '@halocline/grid';
import { cliPath } from '../folders.js';
import { runPeer } from './peer.js';

const SCAN = '/usr/share/mricron/templates/ch2.nii.gz';
const PHOTOGRAPHS = 100;

interface Job {
  readonly flags: readonly string[];
  readonly peer: readonly string[];
  /** A file of ours, and the peer's of the same. */
  readonly written: readonly [string, string];
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

async function cellsOf(path: string): Promise<Float64Array> {
  await using grid = await openGrid(path);
  return (await readAll(grid, 'f64')) as Float64Array;
}

/** After a run that warms the caches, the two take turns, and each one's least time counts. */
async function compare({ flags, peer, written }: Job, repeats: number): Promise<string> {
  const args = [cliPath, 'run', ...flags, '--backend', 'opencl', '--device', 'cpu'];
  const ours = (): Promise<unknown> => promisify(execFile)(process.execPath, args);
  await ours();
  let [own, theirs] = [Infinity, Infinity];
  for (let turn = 0; turn < repeats; turn++) {
    own = Math.min(own, await secondsOf(ours));
    theirs = Math.min(theirs, await secondsOf(() => runPeer('cpu', ...peer)));
  }
  const [a, b] = await Promise.all(written.map(cellsOf));
  const difference = a!.reduce(
    (most, cell, index) => Math.max(most, Math.abs(cell - b![index]!)),
    0,
  );
  const [size, peerSize] = await Promise.all(written.map(async (path) => (await stat(path)).size));
  return (
    `${own.toPrecision(3)} s, SciPy ${theirs.toPrecision(3)} s: ${(theirs / own).toFixed(2)}×. ` +
    `Cells differ by at most ${difference.toPrecision(2)}; the file is ${(size! / peerSize!).toFixed(2)}× as large.`
  );
}

export function jobRows(folder: string, repeats: number): Record<string, () => Promise<string>> {
  const at = (name: string): string => join(folder, name);
  const scan = (radius: number) => (): Promise<string> => {
    const written = [at('ours.nii.gz'), at('theirs.nii.gz')] as const;
    const params = ['--set', `radius=${radius}`, '--set', 'sigma=2'];
    const flags = ['median', 'gaussian', '--in', SCAN, ...params, '--out', written[0]];
    return compare({ flags, peer: ['scan', SCAN, written[1], `${radius}`, '2'], written }, repeats);
  };
  const pictures = (extension: string) => async (): Promise<string> => {
    if (!(await readdir(folder)).includes('photos')) {
      await runPeer('cpu', 'photographs', at('photos'), `${PHOTOGRAPHS}`);
    }
    const flags = ['gaussian', '--each', at('photos'), '--out', at(`ours/{name}.${extension}`)];
    const peer = ['folder', at('photos'), at('theirs'), extension, '2'];
    const written = [at(`ours/p7.${extension}`), at(`theirs/p7.${extension}`)] as const;
    return compare({ flags, peer, written }, repeats);
  };
  return {
    'scan: median, then gaussian': scan(1),
    'scan: median of radius 2, then gaussian': scan(2),
    'folder: gaussian, JPEG to PNG': pictures('png'),
    'folder: gaussian, JPEG to JPEG': pictures('jpg'),
  };
}
