import { expect, it } from 'vitest';
import { arrayGrid, readAll } from '../src/index.js';
import { disagreement, mergeGeometry, orientationOf } from '../src/model/agreement.js';
import { geometryOfAxes, inLengthUnit, placement, placementIn } from '../src/model/geometry.js';
import { reverseAxes } from '../src/model/reversal.js';
import { parseUnit } from '../src/model/units.js';
import { load, save, seeded, workspace } from './fixtures.js';

const { at } = workspace();

it.each([
  ['microns', 'µm'],
  ['μm', 'µm'],
  ['Micrometre', 'µm'],
  ['metres', 'm'],
  ['Å', 'Å'],
  ['sec', 's'],
  ['Mm', 'Mm'],
  ['degrees_east', 'degrees_east'],
  ['pixel', null],
  [undefined, null],
])('reads the unit %s', (text, unit) => expect(parseUnit(text)).toBe(unit));

it('puts lengths in one unit, and leaves the unknown unknown', () => {
  const geometry = geometryOfAxes([
    { axis: 'c' },
    { axis: 'x', spacing: 200, unit: 'nm', origin: 1000 },
    { axis: 'y', spacing: NaN },
    { axis: 'z', spacing: -0.5, unit: 'um' },
    { axis: 't', spacing: 20, unit: 'msec' },
  ]);
  expect(geometry).toEqual({
    axes: 'cxyzt',
    spacing: [null, 0.2, null, 0.5, 20],
    units: [null, 'µm', null, 'µm', 'ms'],
    origin: [1, null, null],
  });
  expect(inLengthUnit(geometry, 'mm').spacing).toEqual([null, 0.0002, null, 0.0005, 20]);
  expect(geometryOfAxes([{ axis: 'x', spacing: 0 }])).toStrictEqual({ axes: 'x' });
});

it('holds a placement from LPS in RAS, and gives it back', () => {
  const vectors = [
    [0, 2, 0],
    [0, 0, -3],
  ];
  const placed = placement({ origin: [1, 2, 3], vectors }, 'LPS');
  expect(placed.origin).toEqual([-1, -2, 3]);
  expect(orientationOf(placed)).toBe('PIR');
  expect(placementIn(placed, 'LPS')).toEqual({
    origin: [1, 2, 3],
    vectors: [
      [0, 1, 0],
      [0, 0, -1],
      [-1, 0, 0],
    ],
  });
  expect(placement({ vectors: [[0, 0, 0]] }, 'LPS')).toEqual({});
});

it('never lets the unknown override the known', () => {
  const known = { axes: 'xyt', spacing: [2, null, null], units: ['mm', null, null] };
  const fallback = { axes: 'xy', spacing: [9, 500], units: ['µm', 'µm'], origin: [1000, 0, 0] };
  expect(mergeGeometry(known, fallback)).toEqual({
    axes: 'xyt',
    spacing: [2, 0.5, null],
    units: ['mm', 'mm', null],
    origin: [1, 0, 0],
  });
  expect(mergeGeometry(known, {})).toEqual(known);
});

it('finds what two geometries both state, and state differently', () => {
  const scan = { spacing: [2, 2], units: ['mm', 'mm'], origin: [0, 0, 0] };
  expect(disagreement(scan, {})).toBeUndefined();
  expect(disagreement(scan, { spacing: [2000, null], units: ['µm', null] })).toBeUndefined();
  expect(disagreement(scan, { spacing: [2, 3] })?.subject).toBe('spacing along y');
  expect(disagreement(scan, { origin: [0, 1, 0] })?.subject).toBe('origin');
  const [right, left] = (['RAS', 'LAS'] as const).map((frame) =>
    placement({ vectors: [[1], [0, 1], [0, 0, 1]] }, frame),
  );
  expect(disagreement(right, left)).toEqual({
    subject: 'orientation',
    first: 'RAS',
    second: 'LAS',
  });
});

it('reads and writes any box through a reversed view', async () => {
  const random = seeded(15);
  const shape = [5, 4, 3];
  const cells = Float32Array.from({ length: 60 }, (_, index) => index);
  for (const letters of ['x', 'y', 'yz', 'xyz']) {
    const origin = shape.map((length) => random(length));
    const box = { origin, size: shape.map((length, axis) => 1 + random(length - origin[axis])) };
    const at = (axis, step) =>
      letters.includes('xyz'[axis]) ? shape[axis] - 1 - origin[axis] - step : origin[axis] + step;
    const expected = [];
    for (let z = 0; z < box.size[2]; z++)
      for (let y = 0; y < box.size[1]; y++)
        for (let x = 0; x < box.size[0]; x++)
          expected.push(at(0, x) + 5 * at(1, y) + 20 * at(2, z));
    const part = new Float32Array(expected.length);
    await reverseAxes(arrayGrid(cells, shape), letters).read(box, part);
    expect([...part]).toEqual(expected);
    const target = arrayGrid(new Float32Array(60), shape);
    await reverseAxes(target, letters).write(box, part);
    expect([...(await readAll(target))]).toEqual(
      [...cells].map((value) => (expected.includes(value) ? value : 0)),
    );
  }
});

it.each([
  ['section.nrrd', ['m', 's']],
  ['section.nii', undefined],
])('never gives one axis the unit of another, in %s', async (name, units) => {
  const direction = [1, 0, 0, 0, -1, 0, 0, 0, 1];
  const metadata = { spacing: [10, 0.25], units: ['m', 's'], direction };
  await save(at(name), { shape: [3, 2], metadata });
  const found = (await load(at(name))).metadata;
  expect([found.spacing, found.units]).toEqual([[10, 0.25], units]);
});
