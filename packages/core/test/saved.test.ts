import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { decodeProgram, isSavedProgram } from '../src/program/saved.js';

function fileOfVersion(version) {
  const header = `{"format":"halocline-program","version":${version},"options":["-w"],"kernels":[{"name":"f","parameters":[]}],"logs":[],"sizes":[3,2]}`;
  const body = Buffer.from(`${header}\na\nbcd`);
  return Buffer.concat([body, createHash('sha256').update(body).digest()]);
}

test('version 1 of a saved program stays readable', () => {
  expect(isSavedProgram(fileOfVersion(1))).toBe(true);
  const { binaries, ...rest } = decodeProgram(fileOfVersion(1));
  expect(binaries.map(String)).toEqual(['a\nb', 'cd']);
  expect(rest).toEqual({ options: ['-w'], kernels: [{ name: 'f', parameters: [] }], logs: [] });
});

test('a later version is refused, not misread', () => {
  expect(() => decodeProgram(fileOfVersion(2))).toThrow(/later release/);
});
