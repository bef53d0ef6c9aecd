import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { expectInputError, expectRamp, load, save, workspace } from './fixtures.js';

const { at, python } = workspace();

function saved(contents) {
  writeFileSync(at('table.csv'), contents);
  return at('table.csv');
}

it('reads what NumPy saves', async () => {
  python(`
np.savetxt('plane.csv', ramp(3, 4), delimiter=',', header='a comment')
np.savetxt('plane.txt', ramp(3, 4))
np.savetxt('line.txt', ramp(5))
np.savetxt('odd.txt', [np.nan, -np.inf])`);
  await expectRamp(at('plane.csv'), [4, 3]);
  await expectRamp(at('plane.txt'), [4, 3]);
  await expectRamp(at('line.txt'), [5]);
  expect((await load(at('odd.txt'))).values).toEqual([NaN, -Infinity]);
});

it.each([
  ['with a BOM and CRLF', '\uFEFF0,1\r\n2,3\r\n'],
  ['in UTF-16, with tabs', Buffer.from('\uFEFF0\t1\n2\t3', 'utf16le')],
  ['with a title and a heading', 'My data\n\nleft;right\n0;1\n2;3\n;\n'],
  ["with Fortran's exponents", ' 0.0D+00  0.1D+01\n 2d0  30.0D-01\n'],
  ['with quotes, spaces and a last comma', '"0", "1",\n2.0 , +30e\u22121,\n'],
])('reads a table %s', async (_, contents) => {
  await expectRamp(saved(contents), [2, 2]);
});

it('picks a column by its heading', async () => {
  const path = saved('time,height\n5,0\n6,1\n7,2\n');
  await expectRamp(`${path}:height`, [3]);
  await expectInputError(load(`${path}:depth`), 'It has: time, height.');
});

it.each([
  ['', 'holds no numbers'],
  ['1,2\n\n3\n4,5', 'table.csv:3: this row is 1 wide'],
  ['1\n#DIV/0!\n3', 'table.csv:2: "#DIV/0!"'],
  ['1,,2\n3,4,5', 'table.csv:1: "" in column 2'],
  ['0,5;1,5\n2;3', 'table.csv:1: "0,5" in column 1'],
])('refuses %j', async (contents, message) => {
  await expectInputError(load(saved(contents)), message);
});

it('writes what NumPy loads', async () => {
  await save(at('out.csv'), { shape: [3, 2] }, [0.1, 1 / 3, -2, 1e-20, 5, 6]);
  await save(at('out.txt'), { shape: [3], storedType: 'u8' }, [1.5, 300, -1]);
  const same = python(`
expected = np.float32([[0.1, 1 / 3, -2], [1e-20, 5, 6]])
show(np.array_equal(np.loadtxt('out.csv', 'f4', delimiter=','), expected))`);
  expect(same).toBe(true);
  expect(readFileSync(at('out.txt'), 'utf8')).toBe('2\n255\n0\n');
});

it('refuses to write a volume', async () => {
  await expectInputError(save(at('volume.csv'), { shape: [2, 2, 2] }), 'up to two axes');
  expect(existsSync(at('volume.csv'))).toBe(false);
});

it('gives the axes of a batch to a file that has only those of space', async () => {
  await expectRamp(saved('0,1,2\n3,4,5'), [3, 2], { axes: 'tyx' });
  await expectInputError(load(at('table.csv'), { axes: 'tzyx' }), 'do not fit');
});
