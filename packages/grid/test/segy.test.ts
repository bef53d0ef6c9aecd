import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { expectInputError, load, ramp, save, workspace } from './fixtures.js';
import { expectAgreement } from './references.js';

const folder = workspace();
const { at, python } = folder;

it('gives the values and places that segyio does, over its options', () =>
  expectAgreement(
    folder,
    `
import segyio
T = segyio.TraceField
types = {1: 'f4', 2: 'i4', 5: 'f4'}
for trial in range(60):
    path, isCube, spec = f'trial{trial}.' + pick('sgy', 'segy'), pick(0, 1), segyio.spec()
    (samples, columns, rows), interval, delay, byInline = sizes(3), pick(500, 2000, 4000), pick(0, 100), pick(0, 1)
    spec.format, spec.endian, spec.ext_headers, spec.samples = pick(*types), pick('big', 'little'), pick(0, 0, 2), np.arange(samples)
    places = [(column, row) for row in range(rows if isCube else 1) for column in range(columns)]
    if not byInline: places.sort()
    spec.tracecount, (cos, sin) = len(places), pick((1, 0), (0.6, 0.8)) if isCube else (1, 0)
    with segyio.create(path, spec) as file:
        file.bin.update(hdt=interval, mfeet=1)
        for trace, (column, row) in enumerate(places):
            x, y = 1000 + 12.5 * column * cos - 25 * row * sin, 2000 + 12.5 * column * sin + 25 * row * cos
            file.header[trace] = {T.CDP_X: round(100 * x), T.CDP_Y: round(100 * y), T.SourceGroupScalar: -100, T.DelayRecordingTime: delay,
                                  T.INLINE_3D: isCube * (10 + 2 * row), T.CROSSLINE_3D: isCube * (5 + column)}
            file.trace[trace] = noise(samples, types[spec.format])
    if spec.format == 2 and spec.endian == 'big':
        # segyio reads short integers, but miscounts their size when it writes.
        (code, narrow), start = pick((3, '>i2'), (8, 'i1')), 3600 + 3200 * spec.ext_headers
        head, traces = np.fromfile(path, 'u1', start), np.fromfile(path, [('head', 'V240'), ('cells', '>i4', samples)], offset=start)
        head[3225] = code
        open(path, 'wb').write(head.tobytes() + traces.astype([('head', 'V240'), ('cells', narrow, samples)]).tobytes())
    with segyio.open(path, ignore_geometry=not isCube, endian=spec.endian) as file:
        first, step = file.samples[0] / 1e3, segyio.tools.dt(file) / 1e6
        if isCube:
            cube = np.stack([file.iline[line].copy() for line in file.ilines]).transpose(2, 0, 1)
            case(path, cube, spacing=[12.5, 25, step], units=['m', 'm', 's'], origin=[1000, 2000, first], direction=[cos, -sin, 0, sin, cos, 0, 0, 0, 1])
        else: case(path, file.trace.raw[:].T, spacing=[12.5, step], units=['m', 's'], origin=[1000, first, None])
`,
  ));

const points = [0.1, 0.1125, 0.125].map((x) => [x, 2, 0.05]);
const record = { steps: [5, 10, 15, 20], timeStep: 0.0004, points, unit: 'km' };

it("writes a probe's record as traces that segyio reads, with their times and places", async () => {
  await save(at('shots.sgy'), { shape: [3, 4, 2], type: 'f64', record });
  await save(at('odd.sgy'), { shape: [3, 4], record: { ...record, timeStep: 0.00024689 } });
  const opened = python(`
import segyio
T = segyio.TraceField
with segyio.open('shots.sgy', ignore_geometry=True) as file, segyio.open('odd.sgy', ignore_geometry=True) as odd:
    scale = -1 / file.header[0][T.SourceGroupScalar]
    show(dict(format=int(file.format), times=file.samples, shots=file.attributes(T.FieldRecord)[:], text=bytes(file.text[0][:20]).decode(),
              place=[scale * file.header[1][key] for key in (T.GroupX, T.GroupY, T.ReceiverGroupElevation)],
              cells=file.trace.raw[:].reshape(2, 3, 4).transpose(0, 2, 1).ravel(), odd=segyio.tools.dt(odd)))`);
  expect(opened).toEqual({
    format: 5,
    times: [2, 4, 6, 8],
    shots: [1, 1, 1, 2, 2, 2],
    text: 'C 1 SYNTHETIC TRACES',
    place: [112.5, 2000, 50],
    cells: ramp([24]),
    odd: 1234,
  });
  const { spacing } = (await load(at('odd.sgy'))).metadata;
  expect(spacing).toEqual([12.5, expect.closeTo(0.00123445, 12)]);
});

it('refuses a file that is cut off, and a grid that is no record', async () => {
  await save(at('whole.sgy'), { shape: [3, 4], record });
  const bytes = readFileSync(at('whole.sgy'));
  for (const length of [0, 3300, 3700, bytes.length - 5]) {
    writeFileSync(at('cut.sgy'), bytes.subarray(0, length));
    await expectInputError(load(at('cut.sgy')), /cut\.sgy.* cut off/);
  }
  await expectInputError(save(at('field.sgy'), { shape: [3, 4] }), 'Name a probe');
});
