import { dirname } from 'node:path';
import { statisticsOf } from '../../memory/statistics.js';
import { cellCount, denseLayout, formatShape, slabsOf } from '../../model/box.js';
import { copyRegion } from '../../model/copy.js';
import { bytesPerCell } from '../../model/element-type.js';
import { GridInputError } from '../../model/errors.js';
import {
  axisOf,
  IDENTITY,
  inLengthUnit,
  lengthUnitOf,
  placementIn,
  SPACE,
} from '../../model/geometry.js';
import type { WritableGrid } from '../../model/grid.js';
import { checkedRegion, regionWithin } from '../../model/region.js';
import { quantityOf } from '../../model/units.js';
import { closingOnFailure, requireSpace, writableBytes } from '../../storage/bytes.js';
import { flatGrid } from '../../storage/flat-grid.js';
import type { WriteRequest, Writer } from '../format.js';
import {
  edgesOf,
  HEADER_BYTES,
  modes,
  type MrcHeaders,
  offsets,
  placeAt,
  UNKNOWN_UNIT_LABEL,
  VOLUME_STACK,
} from './header.js';

const SLAB_CELLS = 2 ** 20;
const RIGHT_ANGLES = [90, 90, 90];

/** The cell's angles, if the directions are those that its edges would have. */
function anglesOf(vectors: readonly (readonly number[])[]): number[] | undefined {
  const angles = [0, 1, 2].map((axis) => {
    const [a, b] = [vectors[(axis + 1) % 3]!, vectors[(axis + 2) % 3]!];
    return (Math.acos(a.reduce((sum, part, row) => sum + part * b[row]!, 0)) * 180) / Math.PI;
  });
  return isClose(edgesOf(angles).flat(), vectors.flat()) ? angles : undefined;
}

function isClose(first: readonly number[], second: readonly number[]): boolean {
  return first.every((part, at) => Math.abs(part - second[at]!) <= 1e-5 * (1 + Math.abs(part)));
}

function headerOf({ name, shape, metadata: given }: WriteRequest, mode: number): Buffer {
  const metadata = inLengthUnit(given, 'Å');
  const lengthOf = (letter: string): number => shape[metadata.axes.indexOf(letter)] ?? 1;
  const size = [...SPACE].map(lengthOf);
  const batch = shape.filter((length, axis) => !SPACE.includes(metadata.axes[axis]!) && length > 1);
  if (batch.length > 1) {
    throw new GridInputError(
      `Cannot write ${name}: MRC holds one axis beside x, y and z, and the grid is ${formatShape(shape)}. Write .nrrd instead.`,
    );
  }
  const [members = 1] = batch;
  const isVolume = metadata.axes.includes('z');
  const spacing = [...SPACE].map((letter) => {
    const { spacing, unit } = axisOf(metadata, letter);
    return unit === null || quantityOf(unit) === 'length' ? (spacing ?? 0) : 0;
  });
  // The format cannot turn or mirror a map, and the origin of one that is would misplace it.
  const { origin, vectors } = placementIn({ direction: IDENTITY, ...metadata });
  const angles = anglesOf(vectors!);
  const kept = metadata.headers?.mrc as MrcHeaders | undefined;
  const isIndexed =
    kept &&
    angles &&
    origin &&
    members === 1 &&
    isClose(placeAt(kept.start, edgesOf(angles), spacing), origin);
  const sampling = isIndexed && isVolume ? kept.sampling : size;

  const header = Buffer.alloc(HEADER_BYTES);
  const put = (
    field: keyof typeof offsets,
    how: 'writeInt32LE' | 'writeFloatLE',
    values: readonly number[],
  ): void => values.forEach((value, index) => header[how](value, offsets[field] + 4 * index));
  put('size', 'writeInt32LE', size.with(2, size[2]! * members));
  put('mode', 'writeInt32LE', [mode]);
  put('start', 'writeInt32LE', isIndexed ? kept.start : []);
  put('sampling', 'writeInt32LE', sampling);
  put(
    'cellLengths',
    'writeFloatLE',
    spacing.map((step, axis) => step * sampling[axis]!),
  );
  put('cellAngles', 'writeFloatLE', angles ?? RIGHT_ANGLES);
  put('axisOrder', 'writeInt32LE', [1, 2, 3]);
  put('spaceGroup', 'writeInt32LE', [!isVolume ? 0 : members > 1 ? VOLUME_STACK : 1]);
  put('version', 'writeInt32LE', [20140]);
  put('origin', 'writeFloatLE', angles && origin && !isIndexed ? origin : []);
  header.write('MAP DD', offsets.signature, 'latin1');
  if (spacing.some(Boolean) && !lengthUnitOf(metadata)) {
    put('labelCount', 'writeInt32LE', [1]);
    header.write(UNKNOWN_UNIT_LABEL.padEnd(80), offsets.labels, 'latin1');
  }
  return header;
}

/** A grid of `u16` that rounds and saturates as one of `u8` does. */
function narrowed(grid: WritableGrid): WritableGrid {
  const write: WritableGrid['write'] = async (whole, source, layout) => {
    const region = checkedRegion(grid, whole, source, layout);
    const cells = new Uint8Array(Math.min(SLAB_CELLS, cellCount(whole.size)));
    for (const box of slabsOf(whole, SLAB_CELLS)) {
      copyRegion(box.size, regionWithin(region, whole, box), {
        cells,
        layout: denseLayout(box.size),
      });
      await grid.write(box, cells);
    }
  };
  return { ...grid, type: 'u8', write };
}

export const writer: Writer = {
  joinable: true,
  arrange: (axes) => axes,
  async create(request) {
    const { name, path, shape, type, joining } = request;
    // The standard's bytes are signed.
    const stored = type === 'u8' ? 'u16' : type;
    const mode = Object.keys(modes)
      .map(Number)
      .find((mode) => modes[mode] === stored);
    if (mode === undefined) {
      throw new GridInputError(
        `Cannot write ${name}: MRC cannot hold ${type}. Store it as f32, as with --out-type f32, or write .nrrd.`,
      );
    }
    const header = headerOf(request, mode);
    const size = HEADER_BYTES + cellCount(shape) * bytesPerCell(stored);
    if (!joining) await requireSpace(dirname(path), name, size);
    const store = await writableBytes(path, name, size);
    const grid = await closingOnFailure(store, () =>
      flatGrid(store, { start: HEADER_BYTES, shape, encoding: { stored } }),
    );
    const finish = async (): Promise<void> => {
      const { min, max, mean, standardDeviation, nonFinite } = await statisticsOf(grid);
      // A maximum below the minimum, and so on, is the standard's mark for unknown statistics.
      const statistics = nonFinite > 0 ? [0, -1, -2] : [min, max, mean];
      statistics.forEach((value, index) =>
        header.writeFloatLE(value, offsets.statistics + 4 * index),
      );
      header.writeFloatLE(nonFinite > 0 ? -1 : standardDeviation, offsets.deviation);
      await store.write([{ position: 0, bytes: header }]);
    };
    return {
      grid: type === 'u8' ? narrowed(grid) : grid,
      ...(!joining && { finish }),
      close: store.close,
    };
  },
};
