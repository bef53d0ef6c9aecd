import { expect } from 'vitest';
import { cellCount, openGrid, readAll } from '../src/index.js';
import { seeded } from './fixtures.js';

/**
 * For Python that writes files over a format's options. It calls `case` with each path, the values
 * that the format's own reader gives (x last), and what we should find in `metadata`.
 * `tolerance` is relative, and `slack` absolute.
 */
const prelude = `
import base64, struct, subprocess, warnings
warnings.simplefilter('ignore')
rng = np.random.default_rng(int(os.environ.get('HALOCLINE_SEED', 15)))
cases = []
def pick(*choices): return choices[rng.integers(len(choices))]
def sizes(rank): return tuple(int(size) for size in rng.integers(2, 8, rank))
def run(*command): subprocess.run(list(map(str, command)), check=True, capture_output=True)
def noise(shape, dtype='u1', bits=None):
    dtype = np.dtype(dtype)
    if dtype.kind == 'b': return rng.random(shape) < 0.5
    if dtype.kind == 'f': return (100 * rng.standard_normal(shape)).astype(dtype)
    if bits: return (rng.integers(2**bits, size=shape) - (dtype.kind == 'i') * 2**(bits - 1)).astype(dtype)
    limits = np.iinfo(dtype)
    return rng.integers(max(limits.min, -2**40), min(limits.max, 2**40), shape).astype(dtype)
def case(path, values, tolerance=0, slack=0, **metadata):
    values = np.ma.filled(np.ma.asarray(values).astype('<f8'), np.nan)
    cases.append(dict(path=path, shape=values.shape[::-1], tolerance=tolerance, slack=slack, metadata=metadata,
                      values=base64.b64encode(values.tobytes()).decode()))
def image_case(path, values, axes, **rest):
    '''A case whose axes have these letters, in NumPy's order. Those of one cell are dropped.'''
    kept = [letter for letter, length in zip(axes, values.shape) if length > 1]
    order = [letter for letter in 'xyz' if letter in kept] + [letter for letter in kept[::-1] if letter not in 'xyz']
    case(path, np.squeeze(values).transpose([kept.index(letter) for letter in order[::-1]]), axes=''.join(order), **rest)
`;

/** Numbers match to six digits, and null stands for what is left out too. */
function near(expected) {
  if (Array.isArray(expected)) return expected.map(near);
  if (typeof expected !== 'number') return expected;
  return expect.closeTo(expected, 5 - Math.log10(Math.max(1, Math.abs(expected))));
}

function cellsIn(values, shape, { origin, size }) {
  return Array.from({ length: cellCount(size) }, (_, ordinal) => {
    let [index, stride, rest] = [0, 1, ordinal];
    size.forEach((length, axis) => {
      index += (origin[axis] + (rest % length)) * stride;
      [stride, rest] = [stride * shape[axis], Math.floor(rest / length)];
    });
    return values[index];
  });
}

function expectValues(found, expected, { tolerance, slack }, path) {
  const agrees = (value, index) =>
    Object.is(value + 0, expected[index] + 0) ||
    Math.abs(value - expected[index]) <= tolerance * Math.max(1, Math.abs(value)) + slack;
  const index = found.findIndex((value, place) => !agrees(value, place));
  expect(index, `${path} gave ${found[index]} for ${expected[index]}`).toBe(-1);
}

/** Runs the Python, and gives its cases. */
export function casesFrom({ python }, code) {
  return python(`${prelude}${code}\nshow(cases)`);
}

/** Runs the Python, and checks all its cases. */
export function expectAgreement(space, code) {
  return expectCases(space, casesFrom(space, code));
}

/** Reads the file of each case whose path has a prefix, whole and in part. */
export async function expectCases({ at }, all, prefix = '') {
  const cases = all.filter(({ path }) => path.startsWith(prefix));
  expect(cases.length).toBeGreaterThan(0);
  const random = seeded(15);
  for (const { path, shape, values, metadata, ...margins } of cases) {
    await using grid = await openGrid(at(path));
    expect(grid.shape, path).toEqual(shape);
    for (const [key, value] of Object.entries(metadata)) {
      expect(grid.metadata[key] ?? null, `${key} of ${path}`).toEqual(near(value));
    }
    const expected = new Float64Array(Uint8Array.from(Buffer.from(values, 'base64')).buffer);
    expectValues(await readAll(grid, 'f64'), expected, margins, path);

    const origin = shape.map((length) => random(length));
    const box = { origin, size: shape.map((length, axis) => 1 + random(length - origin[axis])) };
    const part = new Float64Array(cellCount(box.size));
    await grid.read(box, part);
    expectValues(part, cellsIn(expected, shape, box), margins, `a part of ${path}`);
  }
}
