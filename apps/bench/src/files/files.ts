import { execFileSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cellCount, createGrid, openGrid, readAll, wholeBox } from '@halocline/grid';

interface Seconds {
  /** Into new memory, where NumPy asks Linux for huge pages and Node has no way to. */
  readonly read: number;
  /** Into memory that was used before, as a run reads into its staging buffers. */
  readonly reread: number;
  readonly write: number;
}

/** Loads our file, saves it again, and reports the times and the last cell. */
const NUMPY_ROUND = `
import json, sys, time
import numpy as np
start = time.perf_counter()
array = np.load(sys.argv[1])
loaded = time.perf_counter()
np.save(sys.argv[2], array)
saved = time.perf_counter()
with open(sys.argv[1], 'rb') as file:
    file.seek(-array.nbytes, 2)
    file.readinto(array)
times = dict(read=loaded - start, write=saved - loaded, reread=time.perf_counter() - saved)
print(json.dumps(dict(times, last=float(array.flat[-1]))))
`;

async function timed<Result>(work: () => Promise<Result>): Promise<[number, Result]> {
  const start = performance.now();
  const result = await work();
  return [(performance.now() - start) / 1000, result];
}

/** Each side writes a new file, and reads the other's from the page cache. */
async function round(
  cells: Float32Array,
  shape: number[],
  folder: string,
): Promise<[Seconds, Seconds]> {
  const [ours, theirs] = [join(folder, 'ours.npy'), join(folder, 'theirs.npy')];
  const [write] = await timed(async () => {
    const output = await createGrid(ours, { shape, type: 'f32' });
    await output.write(wholeBox(shape), cells);
    await output.commit();
  });
  const python = process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3';
  const numpy = JSON.parse(
    execFileSync(python, ['-c', NUMPY_ROUND, ours, theirs], { encoding: 'utf8' }),
  );
  const [read, loaded] = await timed(async () => {
    await using file = await openGrid(theirs);
    return await readAll(file);
  });
  loaded.fill(0);
  const [reread] = await timed(async () => {
    await using file = await openGrid(theirs);
    await file.read(wholeBox(shape), loaded);
  });
  if (
    numpy.last !== cells.at(-1) ||
    Buffer.compare(Buffer.from(loaded.buffer), Buffer.from(cells.buffer)) !== 0
  ) {
    throw new Error('The array changed on its way through NumPy.');
  }
  await Promise.all([rm(ours), rm(theirs)]);
  return [{ read, reread, write }, numpy];
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      mebibytes: { type: 'string', default: '1024' },
      rounds: { type: 'string', default: '5' },
      folder: { type: 'string', default: tmpdir() },
    },
  });
  const shape = [512, 512, Number(values.mebibytes)];
  const cells = new Float32Array(cellCount(shape));
  for (let index = 0; index < cells.length; index++) cells[index] = index % 1009;

  const folder = await mkdtemp(join(values.folder, 'halocline-files-'));
  const rounds: [Seconds, Seconds][] = [];
  try {
    while (rounds.length < Number(values.rounds)) rounds.push(await round(cells, shape, folder));
  } finally {
    await rm(folder, { recursive: true });
  }

  console.log(`.npy of ${values.mebibytes} MiB, median of ${rounds.length} rounds`);
  console.log('        Halocline     NumPy   ratio');
  for (const direction of ['read', 'reread', 'write'] as const) {
    const [ours = NaN, numpy = NaN] = [0, 1].map(
      (side) =>
        rounds.map((times) => times[side]![direction]).sort((a, b) => a - b)[rounds.length >> 1],
    );
    const columns = [`${ours.toFixed(3)} s`, `${numpy.toFixed(3)} s`].map((text) =>
      text.padStart(10),
    );
    console.log(
      `${direction.padEnd(7)}${columns.join('')}${(ours / numpy).toFixed(2).padStart(8)}`,
    );
  }
  console.log('read: into new memory. reread: into memory that was used before.');
}
