/** The 1024 bytes that start an MRC2014 or CCP4 file. */
import type { StoredType } from '../../storage/encoding.js';

export const HEADER_BYTES = 1024;

/** Where each field starts. `size` and `start` go by columns, rows and sections, the rest by x, y and z. */
export const offsets = {
  size: 0,
  mode: 12,
  start: 16,
  sampling: 28,
  cellLengths: 40,
  cellAngles: 52,
  axisOrder: 64,
  statistics: 76,
  spaceGroup: 88,
  extendedBytes: 92,
  skewFlag: 96,
  version: 108,
  imodStamp: 152,
  imodFlags: 156,
  origin: 196,
  signature: 208,
  machineStamp: 212,
  deviation: 216,
  labelCount: 220,
  labels: 224,
} as const;

/** The modes that hold one plain number for each cell. */
export const modes: Readonly<Record<number, StoredType>> = {
  0: 'i8',
  1: 'i16',
  2: 'f32',
  6: 'u16',
  12: 'f16',
};

/** Space groups from here to 630 are stacks of volumes. */
export const VOLUME_STACK = 401;

/** The format knows only ångströms, so a label says when the numbers are not known to be such. */
export const UNKNOWN_UNIT_LABEL = 'Halocline: the unit of length is unknown';

/** What an output repeats of an MRC input, under `headers.mrc`. Both lists go by x, y and z. */
export interface MrcHeaders {
  /** Crystallographers' programs place a map by its first cell's index, and ignore the origin. */
  readonly start: readonly number[];
  readonly sampling: readonly number[];
}

/** The unit vectors of a cell's edges, from its angles in degrees: a along x, and b in the xy plane. */
export function edgesOf(angles: readonly number[]): number[][] {
  const [alpha, beta, gamma] = angles.map((angle) =>
    angle === 90 ? 0 : Math.cos((angle * Math.PI) / 180),
  ) as [number, number, number];
  const sine = Math.sqrt(1 - gamma ** 2);
  const lean = (alpha - beta * gamma) / sine;
  return [
    [1, 0, 0],
    [gamma, sine, 0],
    [beta, lean, Math.sqrt(1 - beta ** 2 - lean ** 2)],
  ];
}

/** The place of the cell with some indices, given each axis's unit vector and spacing. */
export function placeAt(
  indices: readonly number[],
  edges: readonly (readonly number[])[],
  spacing: readonly number[],
): number[] {
  return [0, 1, 2].map((row) =>
    indices.reduce((sum, index, axis) => sum + index * spacing[axis]! * edges[axis]![row]!, 0),
  );
}
