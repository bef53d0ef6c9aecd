import type { StencilDefinition } from '@halocline/stencil';
import type { Input } from '../engine/messages.js';

const SIZE = 320;

/** Ellipses as centre, half axes and level, in a square from -1 to 1. Later ones lie on top. */
const ELLIPSES = [
  [0, 0, 0.9, 0.78, 200],
  [0, 0, 0.83, 0.71, 90],
  [-0.36, -0.16, 0.26, 0.32, 160],
  [0.34, -0.22, 0.3, 0.17, 40],
  ...[0, 1, 2, 3, 4].map((dot) => [
    0.24 * dot - 0.42,
    0.38,
    0.1 - 0.018 * dot,
    0.1 - 0.018 * dot,
    220,
  ]),
] as [number, number, number, number, number][];

export const TEST_PATTERN = 'test pattern';

/** Something for a filter to work on: edges, small details and noise. */
function picture(target: string): Input {
  let state = 1;
  const random = (): number => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff - 0.5;
  const cells = Uint8Array.from({ length: SIZE * SIZE }, (_, cell) => {
    const [x, y] = [cell % SIZE, Math.floor(cell / SIZE)].map((at) => (2 * at + 1) / SIZE - 1);
    const top = ELLIPSES.findLast(([cx, cy, a, b]) => Math.hypot((x! - cx) / a, (y! - cy) / b) < 1);
    return (top?.[4] ?? 20) + 12 * (random() + random() + random());
  });
  return {
    id: `${TEST_PATTERN} ${target}`,
    path: TEST_PATTERN,
    target,
    shape: [SIZE, SIZE],
    type: 'u8',
    metadata: { yDown: true },
    cells: new Blob([cells]),
  };
}

/** A binomial blur, for a table such as a point spread function. */
function bump(target: string): Input {
  const taps = [1, 4, 6, 4, 1];
  const cells = new Blob([Float32Array.from(taps.flatMap((a) => taps.map((b) => (a * b) / 256)))]);
  const shape = [taps.length, taps.length];
  return {
    id: `${TEST_PATTERN} ${target}`,
    path: TEST_PATTERN,
    target,
    shape,
    type: 'f32',
    metadata: {},
    cells,
  };
}

/** Stand-ins for the inputs that a stencil cannot run without. */
export function testPatterns({ fields, tables = {} }: StencilDefinition): Input[] {
  const isEmpty = (table: object): boolean => !Array.isArray(table) && !('file' in table);
  return [
    ...Object.keys(fields)
      .filter((name) => fields[name]?.input === 'required')
      .map(picture),
    ...Object.entries(tables).flatMap(([name, table]) =>
      typeof table === 'object' && isEmpty(table) ? bump(name) : [],
    ),
  ];
}
