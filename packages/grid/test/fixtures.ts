import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { cellCount, createGrid, openGrid, readAll, wholeBox } from '../src/index.js';

/** A folder for one test file: `at(name)` is a path in it, and `python(code)` runs in it. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), 'halocline-grid-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const prelude = `
import json, os
import numpy as np
def ramp(*shape, dtype='f4'): return (np.arange(np.prod(shape)) % 101).reshape(shape).astype(dtype)
def show(value): print(json.dumps(value, default=lambda array: array.tolist()))
`;
  const python = (code) => {
    const interpreter = process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3';
    const output = execFileSync(interpreter, ['-c', prelude + code], {
      cwd: folder,
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
    });
    return output.trim() ? JSON.parse(output) : undefined;
  };
  return { folder, at: (name) => join(folder, name), python };
}

/** What Python's `ramp` holds, in memory order. */
export function ramp(shape) {
  return Array.from({ length: cellCount(shape) }, (_, index) => index % 101);
}

export async function load(path, options = {}) {
  await using grid = await openGrid(path, options);
  const { shape, type, numberType, metadata, format } = grid;
  return { shape, type, numberType, metadata, format, values: [...(await readAll(grid, 'f64'))] };
}

export async function save(path, options, values = ramp(options.shape)) {
  await using output = await createGrid(path, { type: 'f32', ...options });
  await output.write(wholeBox(options.shape), Float64Array.from(values));
  await output.commit();
}

export async function expectRamp(path, shape, options = {}) {
  const loaded = await load(path, options);
  expect({ shape: loaded.shape, values: loaded.values }, path).toEqual({
    shape,
    values: ramp(shape),
  });
  return loaded;
}

export async function expectInputError(promise, message) {
  await expect(promise).rejects.toThrow(message);
  await expect(promise).rejects.toHaveProperty('inputError', true);
}

/** Whole numbers below a limit, from a seed. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
