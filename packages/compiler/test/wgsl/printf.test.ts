import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { formatPrintfBuffer, type PrintfArgument } from '../../src/index.js';

function printed(format: string, argument: PrintfArgument, words: Iterable<number>) {
  const record = [0, ...words];
  const table = { calls: [{ format, arguments: [argument] }], strings: { 3: 'some text' } };
  return formatPrintfBuffer(table, Uint32Array.of(record.length, ...record));
}

/** The system's own `printf` gives the expected text. */
function reference(format: string, values: string[]) {
  const text = execFileSync('printf', [`${format}\n`, ...values], {
    env: { ...process.env, LC_ALL: 'C' },
  });
  return text.toString().split('\n').slice(0, -1);
}

const floats = [0, 0.5, 1.5, 2.5, -0.125, 0.1, 9.9999995, 1e5, 999999.5, 1e-5, 1e-42, 3e38].map(
  Math.fround,
);

test.each([
  '%f',
  '%.0f',
  '%+08.2f',
  '%-9.1F|',
  '%e',
  '%#.0e',
  '% .2E',
  '%g',
  '%.3g',
  '%#.3G',
  '%.40f',
])('%s', (format) => {
  const argument = { kind: 'float', lanes: 1, wordsPerLane: 1 } as const;
  const values = [...floats, Infinity, NaN];
  const exact = [...floats.map((value) => value.toExponential(100)), 'inf', 'nan'];
  const lines = values.map((value) =>
    printed(format, argument, new Uint32Array(Float32Array.of(value).buffer)),
  );
  expect(lines).toEqual(reference(format, exact));
});

test.each(['%d', '%+5i', '%-6d|', '%06d', '%.4d', '%.0d', '%#x', '%#08X', '%#o', '%u'])(
  '%s',
  (format) => {
    const values = /[di]/.test(format) ? [0, 7, -42, 2 ** 31 - 1] : [0, 7, 2 ** 32 - 1];
    const argument = { kind: 'signed', lanes: 1, wordsPerLane: 1 } as const;
    expect(values.map((value) => printed(format, argument, [value]))).toEqual(
      reference(format, values.map(String)),
    );
  },
);

test('vectors, lengths, strings and hexadecimal floats', () => {
  const integers = (lanes: number, wordsPerLane: 1 | 2) =>
    ({ kind: 'signed', lanes, wordsPerLane }) as const;
  expect(printed('%2v3hhd%%', integers(3, 1), [1, 255, 300])).toBe(' 1,-1,44%');
  expect(printed('%ld', integers(1, 2), [0, 0xffffff00])).toBe(String(-(2 ** 40)));
  expect(printed('%c', integers(1, 1), [65])).toBe('A');
  expect(printed('%5.3s', { kind: 'pointer', lanes: 1, wordsPerLane: 2 }, [5, 3])).toBe('  tex');
  expect(
    printed('%v2hla', { kind: 'float', lanes: 2, wordsPerLane: 1 }, [0x40400000, 0x3f000000]),
  ).toBe('0x1.8p+1,0x1p-1');
});

test('a record that did not fit is left out', () => {
  const argument = { kind: 'unsigned', lanes: 1, wordsPerLane: 1 } as const;
  const table = { calls: [{ format: '%u;', arguments: [argument] }], strings: {} };
  expect(formatPrintfBuffer(table, Uint32Array.of(8, 0, 1, 0, 2, 0))).toBe('1;2;');
});
