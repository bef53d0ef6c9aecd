import { afterEach, expect, test, vi } from 'vitest';
import { cacheDirectory } from '../src/index.js';
import { vendorOf } from '../src/internal.js';
import { makeRequest } from '../src/program/request.js';

afterEach(() => vi.unstubAllEnvs());

const device = (vendor, correctlyRoundedDivideSqrt = true) => ({
  vendor,
  capabilities: { correctlyRoundedDivideSqrt },
});

test('-D and -I leave the options, in every spelling', () => {
  const options = '-DA -D B=2 -D "C=x == y" -I/first -I "/with space" -cl-mad-enable';
  expect(makeRequest('', { options, defines: { B: 3 } }, [])).toMatchObject({
    defines: { A: '1', B: '3', C: 'x == y' },
    includeDirectories: ['/first', '/with space', process.cwd()],
    options: ['-cl-mad-enable'],
  });
  expect(() => makeRequest('', { options: '-D' }, [])).toThrow(/lacks its value/);
  expect(() => makeRequest('', { options: '-I "open' }, [])).toThrow(/unclosed quote/);
});

test('several options may share one entry of a list', () => {
  expect(makeRequest('', { options: ['-w -DA=1', '-D B=1 + 2'] }, [])).toMatchObject({
    defines: { A: '1', B: '1 + 2' },
    options: ['-w'],
  });
});

test('a file URL may be a string, and no other URL is a file', () => {
  const { includeDirectories } = makeRequest('', { includeDirectories: ['file:///a%20b'] }, []);
  expect(includeDirectories[0]).toBe('/a b');
  expect(() => makeRequest(new URL('data:,x'), {}, [])).toThrow(/file URL, not 'data:,x'/);
});

test('a no-break space is a space, except in a string', () => {
  const [{ text }] = makeRequest('int\u00A0x;\r\nprintf("1\u00A0m");', {}, []).sources;
  expect(text).toBe('int x;\nprintf("1\u00A0m");');
});

test('numbers become literals that C can read', () => {
  const defines = { A: 1e20, B: -Infinity, C: 2n ** 64n - 1n, D: 0.5, E: -(2n ** 63n) };
  expect(makeRequest('', { defines }, []).defines).toEqual({
    A: '1e+20',
    B: '-INFINITY',
    C: '18446744073709551615UL',
    D: '0.5',
    E: 'LONG_MIN',
  });
});

test('correct rounding is asked for only where every device has it', () => {
  const optionsOn = (...devices) =>
    makeRequest('', { correctlyRoundedDivideSqrt: true }, devices).options;
  expect(optionsOn(device(''))).toEqual(['-cl-fp32-correctly-rounded-divide-sqrt']);
  expect(optionsOn(device(''), device('', false))).toEqual([]);
});

test.each([
  ['NVIDIA Corporation', 'NVIDIA'],
  ['Advanced Micro Devices, Inc.', 'AMD'],
  ['AuthenticAMD', 'AMD'],
  ['Intel(R) Corporation', 'INTEL'],
  ['Pharmacy', 'OTHER'],
])('%s is %s', (vendor, short) => {
  expect(vendorOf({ vendor })).toBe(short);
  expect(makeRequest('', {}, [device(vendor)]).defines).toEqual({
    [`DEVICE_VENDOR_${short}`]: '1',
  });
});

test('HALOCLINE_CACHE_DIR moves the cache', () => {
  vi.stubEnv('HALOCLINE_CACHE_DIR', '/somewhere/else');
  expect(cacheDirectory()).toBe('/somewhere/else');
  vi.stubEnv('HALOCLINE_CACHE_DIR', '');
  expect(cacheDirectory()).toMatch(/halocline$/);
});
