import { beforeAll, expect, it } from 'vitest';
import { elementTypes, openGrid, readAll } from '../src/index.js';
import { expectInputError, expectRamp, load, ramp, save, workspace } from './fixtures.js';

const { at, python } = workspace();
const numberTypes = ['i1', 'u1', 'i2', 'u2', 'i4', 'u4', 'i8', 'u8', 'f2', 'f4', 'f8', 'g'];

beforeAll(() => {
  python(`
for code in ${JSON.stringify(numberTypes)}:
    for name, order in (('little', '<'), ('big', '>')):
        np.save(f'{code}-{name}.npy', ramp(2, 3, 4, dtype=np.dtype(code).newbyteorder(order)))
for version in (1, 2, 3):
    with open(f'v{version}.npy', 'wb') as file: np.lib.format.write_array(file, ramp(3, 4), (version, 0))
np.save('bool.npy', np.array([True, False]))
np.save('scalar.npy', np.float32(7))
np.save('half.npy', np.array([-1.5, 65504, 2.0**-24, -np.inf, np.nan], 'f2'))
np.save('long.npy', np.array([-2**40 - 1, 2**53]))
np.save('complex.npy', np.zeros(2, 'c8'))
np.save('text.npy', np.array(['a']))
np.save('record.npy', np.zeros(2, [('a', 'f4')]))
np.save('empty.npy', np.zeros((0, 3)))
np.save('xyz.npy', ramp(2, 3, 4).T.copy())
np.savez('one.npz', u=ramp(3, 4), x=ramp(4), note=np.array({}))
np.savez_compressed('mismatched.npz', u=ramp(3, 4))
archive = bytearray(open('mismatched.npz', 'rb').read())
archive[archive.index(b'PK\\x01\\x02') + 16] ^= 1  # the directory's CRC-32
open('mismatched.npz', 'wb').write(archive)
np.savez_compressed('two.npz', u=ramp(3, 4), v=np.asfortranarray(ramp(5, 2)))
ramp(3, 4).tofile('single.raw')
ramp(3, 4, dtype='>u2').tofile('short.raw')
`);
});

it.each(numberTypes)('reads %s in both byte orders', async (code) => {
  await expectRamp(at(`${code}-little.npy`), [4, 3, 2]);
  await expectRamp(at(`${code}-big.npy`), [4, 3, 2]);
});

it.each([1, 2, 3])('reads a version %d header', (version) =>
  expectRamp(at(`v${version}.npy`), [4, 3]),
);

it.each([
  ['bool', [1, 0]],
  ['scalar', [7]],
  ['half', [-1.5, 65504, 2 ** -24, -Infinity, NaN]],
  ['long', [-(2 ** 40) - 1, 2 ** 53]],
])('reads the edge cases of %s', async (name, values) => {
  expect((await load(at(`${name}.npy`))).values).toEqual(values);
});

it.each([
  ['complex.npy', 'holds complex numbers'],
  ['text.npy', 'not plain numbers'],
  ['record.npy', 'not plain numbers'],
  ['empty.npy', 'holds no cells'],
  ['two.npz', /holds several arrays: u, v\. Name one, as in .*two\.npz:u/],
  ['mismatched.npz', 'its checksum does not match'],
  ['two.npz:w', 'no array named w. It holds: u, v'],
  ['single.raw', 'does not say its shape'],
  ['absent.npy', /Cannot read .*absent\.npy: there is no such file/],
])('refuses %s', (name, message) => expectInputError(openGrid(at(name)), message));

it('reads arrays from archives', async () => {
  await expectRamp(at('one.npz'), [4, 3]);
  await expectRamp(at('one.npz:x'), [4]);
  await expectRamp(at('two.npz:v'), [2, 5]);
});

it('finds a flipped bit in an archive that is not compressed', async () => {
  python(`
np.savez('flipped.npz', ramp(20, 30))
data = bytearray(open('flipped.npz', 'rb').read()); data[1000] ^= 1; open('flipped.npz', 'wb').write(data)`);
  await expectInputError(load(at('flipped.npz')), 'checksum does not match');
});

it('reads raw binary of a stated shape and type', async () => {
  const raw = { shape: [4, 3] };
  await expectRamp(at('single.raw'), [4, 3], { raw });
  await expectRamp(at('short.raw:u16be'), [4, 3], { raw });
  await expectInputError(openGrid(at('short.raw'), { raw }), /has 24 bytes.*short\.raw:u16/);
});

it('reorders named axes, and lays an output out like its input', async () => {
  const { shape, metadata } = await expectRamp(at('xyz.npy'), [4, 3, 2], { axes: 'xyz' });
  await save(at('xyz-out.npy'), { shape, metadata });
  expect(python(`show(np.array_equal(np.load('xyz.npy'), np.load('xyz-out.npy')))`)).toBe(true);
  expect((await load(at('xyz.npy'), { axes: 'y,x,c' })).shape).toEqual([3, 4, 2]);
  for (const axes of ['xy', 'xxy', 'xzt', 'xy1']) {
    await expectInputError(openGrid(at('xyz.npy'), { axes }), 'whose shape is (4, 3, 2)');
  }
});

it('writes every type so that NumPy opens it', async () => {
  for (const storedType of elementTypes)
    await save(at(`out-${storedType}.npy`), { shape: [4, 3, 2], storedType });
  await save(at('line.npy'), { shape: [5] });
  await save(at('out.npz'), { shape: [4, 3], arrayName: 'u' });
  const opened = python(`
arrays = [np.load(f'out-{name}.npy') for name in ${JSON.stringify(elementTypes)}] + [np.load('line.npy'), np.load('out.npz')['u']]
show([[f'{a.dtype.kind}{8 * a.itemsize}', a.shape, a.ravel()] for a in arrays])`);
  expect(opened).toEqual([
    ...elementTypes.map((type) => [type, [2, 3, 4], ramp([24])]),
    ['f32', [5], ramp([5])],
    ['f32', [3, 4], ramp([12])],
  ]);
});

it('refuses a double that f32 would turn into infinity, and keeps one that was', async () => {
  python(`np.save('huge.npy', [np.inf, np.nan, 3e38, -1e300])`);
  await using file = await openGrid(at('huge.npy'));
  await expectInputError(readAll(file, 'f32'), 'holds -1e+300 at cell (3)');
});
