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
  ['h\n1.5\n""\n3.5\n', '', [1.5, NaN, 3.5]],
  ['a,b\n1,2\n,\n5,6\n', '', [1, 2, NaN, NaN, 5, 6]],
  ['h\nNA\nNA\n3\n', '', [NaN, NaN, 3]],
  ['#N/A,2\n3,\n', '', [NaN, 2, 3, NaN]],
  ['a,b\n1,\n3,\n', '', [1, NaN, 3, NaN]],
  ['1\t\t3\n\t5\t6\n', '', [1, NaN, 3, NaN, 5, 6]],
  ['"depth, m",a,b\n1,2,3\n4,5,6\n', ':a', [2, 5]],
  ['"two\nlines",a\n1,2\n3,4\n', ':a', [2, 4]],
  ['when,who,h\ns,,m\n2024-01-01 10:00,"Li, A",1.5\n2024-01-02 10:00,Bo,2\n', ':h', [1.5, 2]],
  ['TIME,HEIGHT\n1,2\n3,4\n', ':height', [2, 4]],
  ['t,T\n1,2\n3,4\n', ':T', [2, 4]],
  ['place,2020,2021\nnorth,1,2\nsouth,3,4\n', ':2021', [2, 4]],
  ['0,5;1,5\n2;1.234,5\n', '', [0.5, 1.5, 2, 1234.5]],
  ['h\n"1,5"\n"2,25"\n', '', [1.5, 2.25]],
  ['"1,234.5",2\n"1,000",3\n', '', [1234.5, 2, 1000, 3]],
  ['rate,1000\ntime,h\n1,2\n3,4\n', '', [1, 2, 3, 4]],
  ['Run 12 of 2024\n1 2\n# it\'s "odd\n3 4\n', '', [1, 2, 3, 4]],
  [',,,\n,a,b,\n,1,2,\n,3,4,\n,,,\n', '', [1, 2, 3, 4]],
])('reads %j%s', async (contents, member, values) => {
  expect((await load(saved(contents) + member)).values).toEqual(values);
});

it.each([
  ['', '', 'holds no numbers'],
  ['a,b\n', '', 'holds no numbers'],
  ['1,2\n\n3\n4,5', '', 'table.csv:3: this row is 1 wide'],
  ['1\n#DIV/0!\n3', '', 'table.csv:2: "#DIV/0!"'],
  ['1,oops\n3,4\n', '', 'table.csv:1: "oops" in column 2'],
  ['h\n5%\n3\n', '', 'table.csv:2: "5%"'],
  ['h\n5 mm\n3\n', '', 'table.csv:2: "mm"'],
  ['h\n1,5\n2,5\n', '', /table.csv:2: "1,5".*decimal comma/],
  ['h\n1,5\n2,5\n', ':h', /table.csv:2: .*decimal point/],
  ['1,5\n2,05\n', '', /table.csv:2: "2,05".*decimal comma/],
  ['h\n1\n\n3\n', '', 'table.csv:3: this line is empty'],
  ['a;b\n950;1.050\n', '', 'table.csv:2: "1.050" in column 2 may be 1.050 or 1050'],
  ['a\tb\n1,234\t5\n', '', 'table.csv:2: "1,234" in column 1 may be 1.234 or 1234'],
  ['0.5;1,5\n', '', 'table.csv:1: "1,5" in column 2 does not fit'],
  ['0,1,2\n5,7,9\n', '', /table.csv:1: "0,1,2".*pandas/],
  [',10,20\n1,5,6\n2,7,8\n', '', /table.csv:1: .*row labels/],
  ['a b\n1 5 6\n2 7 8\n', '', /table.csv:2: .*number the rows/],
  ['1,\n3,4\n,\n', '', 'table.csv:3: an empty row at the edge'],
  ['1\t\t2\n3\t\t4\n', '', 'table.csv:1: two tabs'],
  ['a,a\n1,2\n', ':a', 'two columns are named a'],
  ['1,2\n"3,4\n5,6\n', '', 'table.csv:2: a quotation mark'],
  [Buffer.from('1,2\n', 'utf16le'), '', 'UTF-16 without a byte order mark'],
])('refuses %j%s', async (contents, member, message) => {
  await expectInputError(load(saved(contents) + member), message);
});

it('reads what pandas writes, over its options, or names the doubt', async () => {
  const cases = python(`
import csv, random, pandas as pd
random.seed(1); rng = np.random.default_rng(1); pick = random.choice
cases = []
for index in range(150):
    height, width = random.randint(4, 7), random.randint(1, 4)
    values = rng.normal(size=(height, width)) * pick([1e-7, 1, 1e4])
    values[1:-1][rng.random((height - 2, width)) < pick([0, 0.4])] = np.nan
    names = pick([None, ['depth, m', 'a "b"', 'größe', 'T; K'][:width]])
    sep, header = pick(',;\\t'), pick([True, True, False])
    labelled = header and pick([True, False])
    pd.DataFrame(values, columns=names).to_csv(
        f'{index}.csv', sep=sep, header=header, index=labelled, na_rep=pick(['', '', 'NA', 'NaN']),
        decimal='.' if sep == ',' or width == 1 else pick('.,'), lineterminator=pick(['\\n', '\\r\\n']),
        quoting=pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), encoding=pick(['utf-8', 'utf-8-sig', 'utf-16']))
    doubtful = header and not names and not labelled
    cases.append(dict(width=width, doubtful=doubtful, last=header and (names or range(width))[-1],
                      values=[repr(value) for value in values.ravel().tolist()]))
show(cases)`);
  for (const [index, { width, doubtful, last, values: spelled }] of cases.entries()) {
    const [path, values] = [at(`${index}.csv`), spelled.map(Number)];
    if (last !== false) {
      const column = values.filter((_, cell) => cell % width === width - 1);
      expect((await load(`${path}:${last}`)).values, path).toEqual(column);
    }
    if (!doubtful) expect((await load(path)).values, path).toEqual(values);
    else if (width > 1) await expectInputError(load(path), 'pandas');
  }
});

it("writes a first row of 0, 1, 2 so that it does not pass for pandas' heading", async () => {
  await save(at('counted.csv'), { shape: [3, 2] }, [0, 1, 2, 5, 7, 9]);
  expect((await load(at('counted.csv'))).values).toEqual([0, 1, 2, 5, 7, 9]);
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
