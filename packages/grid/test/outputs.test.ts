import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createFile, createGrid, createSeries, joinGrid, wholeBox } from '../src/index.js';
import { expectInputError, expectRamp, load, ramp, save, workspace } from './fixtures.js';

const { at } = workspace();
const small = { shape: [4, 3], type: 'f32' };

function folderOf(name) {
  mkdirSync(at(name));
  return (file = '') => at(`${name}/${file}`);
}

/** Runs a script that has this package as `grid`, after an optional shell command. */
function start(script, before = '') {
  const source = `import * as grid from '${new URL('../src/index.ts', import.meta.url)}'; ${script}`;
  const node = [process.execPath, '--import', 'tsx', '--input-type=module', '--eval', source];
  return spawn('sh', ['-c', `${before} exec "$@"`, 'sh', ...node], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
}

describe.each(['npy', 'nii.gz', 'zarr'])('a .%s output', (extension) => {
  it('replaces the old one only at commit, and keeps none of its cells', async () => {
    const path = folderOf(`replace-${extension}`);
    await save(path(`u.${extension}`), small);
    for (const ending of ['abort', 'commit']) {
      const output = await createGrid(path(`u.${extension}`), small);
      await output.write({ origin: [1, 0], size: [1, 1] }, Float32Array.of(5));
      await expectRamp(path(`u.${extension}`), small.shape);
      await output[ending]();
      await expect(output.write(wholeBox([4, 3]), new Float32Array(12))).rejects.toThrow('already');
      expect(readdirSync(path())).toEqual([`u.${extension}`]);
    }
    expect((await load(path(`u.${extension}`))).values).toEqual(Array(12).fill(0).with(1, 5));
  });

  it('is refused at once if the disk cannot hold it', async () => {
    const path = folderOf(`vast-${extension}`);
    await expect(
      createGrid(path(`u.${extension}`), { shape: [1e5, 1e5, 1e5], type: 'f32' }),
    ).rejects.toThrow('too full. It needs 3.55 PiB');
    expect(readdirSync(path())).toEqual([]);
  });
});

it('refuses a bad path at creation', async () => {
  mkdirSync(at('folder.npy'));
  writeFileSync(at('file.zarr'), '');
  for (const [name, message] of [
    ['nowhere/u.npy', /the folder .*nowhere does not exist/],
    ['file.zarr/u.npy', 'is a file, not a folder'],
    ['folder.npy', 'it is a folder'],
    ['file.zarr', 'it is a file'],
    ['u.xyz', 'extension must be one of .npy'],
    ['u.hdr', 'extension must be one of .npy'],
    [`${'u'.repeat(300)}.npy`, 'too long'],
  ]) {
    await expectInputError(createGrid(at(name), small), message);
  }
  await expectInputError(createSeries(at('nowhere/u_{t}.npy'), small), 'does not exist');
  await expectInputError(createSeries(at('u.npy'), small), '{t}');
});

it('refuses one path for two outputs', async () => {
  await using first = await createGrid(at('twice.npy'), small);
  await expectInputError(createGrid(first.name, small), 'two outputs');
});

it('writes through a symbolic link', async () => {
  writeFileSync(at('real.npy'), '');
  symlinkSync(at('real.npy'), at('link.npy'));
  await save(at('link.npy'), small);
  await expectRamp(at('real.npy'), small.shape);
  expect(lstatSync(at('link.npy')).isSymbolicLink()).toBe(true);
});

it('does not commit after a write that failed', async () => {
  const path = folderOf('failed');
  const output = await createGrid(path('u.npy'), small);
  await expect(output.write(wholeBox([9, 9]), new Float32Array(81))).rejects.toThrow();
  await expect(output.commit()).rejects.toThrow('not inside');
  expect(readdirSync(path())).toEqual([]);
});

it('names the file when the system refuses more bytes, and keeps the old one', async () => {
  const path = folderOf('limited');
  writeFileSync(path('log.csv'), 'old');
  const script = `
    process.on('SIGXFSZ', () => {});
    const file = await grid.createFile('${path('log.csv')}');
    file.append(new Uint8Array(2 ** 24));
    await file.commit().catch((error) => console.log(error.message));`;
  const [message] = await once(start(script, 'ulimit -f 8192;').stdout, 'data');
  expect(String(message)).toMatch(/Cannot write .*log\.csv: the file is larger/);
  expect([readdirSync(path()), readFileSync(path('log.csv'), 'utf8')]).toEqual([
    ['log.csv'],
    'old',
  ]);
});

it('appends text in order', async () => {
  const file = await createFile(at('log.csv'));
  for (const line of ['a\n', 'b\n', 'c\n']) void file.append(line);
  await file.commit();
  expect(readFileSync(at('log.csv'), 'utf8')).toBe('a\nb\nc\n');
});

it('leaves nothing at an exit, and clears up after a killed process', async () => {
  const path = folderOf('killed');
  const begin = `await grid.createGrid('${path('u.zarr')}', ${JSON.stringify(small)});`;
  await once(start(`${begin} process.exit(1);`), 'exit');
  expect(readdirSync(path())).toEqual([]);
  await once(start(`${begin} process.kill(process.pid, 'SIGKILL');`), 'exit');
  expect(readdirSync(path())).toEqual([expect.stringMatching(/^\.halocline-/)]);
  await save(path('v.npy'), small);
  expect(readdirSync(path())).toEqual(['v.npy']);
});

it.each(['npy', 'zarr'])(
  'lets several processes write their own columns of one .%s',
  async (extension) => {
    const path = at(`shared.${extension}`);
    const shape = [3, 500];
    const output = await createGrid(path, { shape, type: 'f32' });
    const writeColumn = async (target, x) => {
      const column = Float32Array.from({ length: 500 }, (_, y) => (3 * y + x) % 101);
      await target.write({ origin: [x, 0], size: [1, 500] }, column);
    };
    const script = `
    const joined = await grid.joinGrid(${JSON.stringify(output.ticket)});
    await (${writeColumn})(joined, 1);
    await joined.commit();`;
    const other = once(start(script), 'exit');
    const joined = await joinGrid(output.ticket);
    await Promise.all([writeColumn(output, 0), writeColumn(joined, 2)]);
    await joined.commit();
    expect(await other).toEqual([0, null]);
    await expectInputError(load(path), 'no such file');
    await output.commit();
    await expectRamp(path, shape);
    await expect(joinGrid(output.ticket)).rejects.toThrow('all processes share');
  },
);

it('numbers snapshots by their step', async () => {
  const path = folderOf('series');
  await using series = await createSeries(path('u_{t:04}.npy'), small);
  for (const step of [0, 120]) {
    const output = await series.at(step);
    await output.write(wholeBox(small.shape), Float32Array.from(ramp(small.shape)));
    await output.commit();
  }
  await series.commit();
  expect(readdirSync(path())).toEqual(['u_0000.npy', 'u_0120.npy']);
  await expectRamp(path('u_0120.npy'), small.shape);
});

it('refuses a name with a placeholder that nothing fills', async () => {
  await expectInputError(save(at('u_{step}.npy'), { shape: [2] }), 'nothing fills in {step}');
  await expectInputError(createFile(at('log_{t}.csv')), 'nothing fills in {t}');
});
