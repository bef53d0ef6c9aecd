import { Random } from '../random-programs/random.js';

const SMALLEST_NORMAL = 2 ** -126;
const LARGEST = (2 - 2 ** -23) * 2 ** 127;
const EDGES = [
  0,
  SMALLEST_NORMAL,
  0.5,
  1,
  1.5,
  2,
  3,
  1000,
  2 ** 23 + 1,
  2 ** 24,
  LARGEST,
  Infinity,
];
const SPECIAL_FLOATS = [NaN, ...EDGES.flatMap((edge) => [edge, -edge])];
const SPECIAL_INTEGERS = [0, 1, -1, 2, -2, 3, -3, 2 ** 31 - 1, -(2 ** 31)];

/** The arguments of many calls. `n` stands in for `y` where a function takes an int. */
export interface Samples {
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly z: Float32Array;
  readonly n: Int32Array;
}

/** Every pair of special values, then seeded ones. None is subnormal, as devices may flush those. */
export function drawSamples(count: number): Samples {
  const random = new Random(1);
  const unit = (): number => random.word() / 2 ** 32;
  const magnitudes = [
    () => 2 ** (253.9 * unit() - 126),
    () => 2 ** (40 * unit() - 20),
    () => random.pick([1, 2, 4, 12, 45, 110, 160]) * unit(),
    () => random.pick([1, 2]) * unit(),
    () => 1 + (unit() - 0.5) * 2 ** (-24 * unit()),
    () => (Math.PI / 2) * Math.ceil(2 ** (14 * unit())),
    () => random.below(80) / 2,
  ];
  const anyFloat = (): number => random.pick([1, -1]) * random.pick(magnitudes)();
  const anyInteger = (): number =>
    random.pick([1, -1]) * random.below(random.pick([8, 300, 2 ** 31]));

  const kinds = SPECIAL_FLOATS.length;
  const isSpecial = (index: number): boolean => index < kinds * kinds;
  const row = (index: number): number => Math.floor(index / kinds);
  const length = { length: Math.max(count, kinds * kinds) };
  const x = Float32Array.from(length, (_, index) =>
    isSpecial(index) ? SPECIAL_FLOATS[index % kinds]! : anyFloat(),
  );
  const y = Float32Array.from(length, (_, index) => SPECIAL_FLOATS[row(index)] ?? anyFloat());
  const n = Int32Array.from(length, (_, index) => SPECIAL_INTEGERS[row(index)] ?? anyInteger());
  // Some of these cancel the product, which leaves only what a fused multiply-add keeps.
  const z = Float32Array.from(length, (_, index) => {
    const product = x[index]! * y[index]!;
    if (isSpecial(index)) return random.pick(SPECIAL_FLOATS);
    return Math.abs(product) > SMALLEST_NORMAL && random.chance(0.3) ? -product : anyFloat();
  });
  return { x, y, z, n };
}
