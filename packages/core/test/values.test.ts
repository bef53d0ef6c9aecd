import { expect, test } from 'vitest';
import { encodeValue } from '../src/arguments/value.js';
import { Library } from '../src/index.js';

const hex = (type, value) => Buffer.from(encodeValue(type, value, 'It')).toString('hex');

function typeOf(declarations, name) {
  return new Library(`${declarations} kernel void f(${name} value) {}`).kernels[0].parameters[0]
    .type;
}

test.each([
  [1, 0x3c00],
  [-2, 0xc000],
  [-0, 0x8000],
  [1 / 3, 0x3555],
  [65504, 0x7bff],
  [65520, 0x7c00],
  [2 ** -14, 0x0400],
  [2 ** -24, 0x0001],
  [2 ** -25, 0x0000],
  [1 + 2 ** -11, 0x3c00],
  [1 + 3 * 2 ** -11, 0x3c02],
  [2 - 2 ** -12, 0x4000],
  [NaN, 0x7e00],
])('%d is the nearest IEEE half', (value, bits) => {
  const bytes = encodeValue({ kind: 'scalar', scalar: 'half' }, value, 'It');
  expect(Buffer.from(bytes).readUInt16LE()).toBe(bits);
});

test('padding is zero, whatever was encoded before', () => {
  hex({ kind: 'vector', scalar: 'int', width: 4 }, [-1, -1, -1, -1]);
  const type = typeOf('struct S { char a; short3 b; };', 'struct S');
  expect(hex(type, { a: 1, b: [2, 3, 4] })).toBe('01000000000000000200030004000000');
});

test('a union takes one member, and an anonymous one lends its names', () => {
  const type = typeOf('typedef struct { int tag; union { float real; uchar byte; }; } V;', 'V');
  expect(hex(type, { tag: 1, real: 1 })).toBe('010000000000803f');
  expect(hex(type, { tag: 2, byte: 7 })).toBe('0200000007000000');
  expect(() => hex(type, { tag: 2, byte: 7, real: 1 })).toThrow(/exactly one of real, byte/);
});

test('a large struct is encoded whole', () => {
  const type = typeOf('typedef struct { uchar bytes[300]; } Table;', 'Table');
  expect(hex(type, { bytes: new Uint8Array(300).fill(171) })).toBe('ab'.repeat(300));
});
