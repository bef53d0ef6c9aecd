import type { Block, Placement, Triple } from '../backend/queue.js';
import { checkCount, checkOptions, checkTriple } from '../checks.js';
import { ArgumentError } from '../errors.js';

/** Where a region lies in an array or a buffer that holds a grid, with x varying fastest. */
export interface RegionPlace {
  /** The region's first element in the grid. By default the grid's own first. */
  readonly origin?: readonly number[];
  /** The grid's width and height. By default it ends where the region does. */
  readonly shape?: readonly number[];
  /** The element at which the grid starts. By default 0. */
  readonly offset?: number;
}

/** A box of elements, and its place on both sides of a copy. */
export interface Region {
  /** Along x, y and z. */
  readonly size: readonly number[];
  readonly source?: RegionPlace;
  readonly target?: RegionPlace;
}

export const regionOptionNames = ['size', 'source', 'target'];

/** The array or buffer on one side of a copy. */
export interface Side {
  /** In elements. */
  readonly length: number;
  /** Where it starts in the memory that the backend sees. */
  readonly byteOffset: number;
}

function packed(offset: number, [rowBytes, rows]: Triple): Placement {
  return { offset, rowPitch: rowBytes, slicePitch: rowBytes * rows };
}

/** The offset just past a block's last byte or element. */
function endOf({ offset, rowPitch, slicePitch }: Placement, size: Triple): number {
  return offset + (size[2] - 1) * slicePitch + (size[1] - 1) * rowPitch + size[0];
}

/** One run of bytes, or nothing if it is empty. */
export function runOf(byteLength: number, from: number, to: number): Block | undefined {
  const size: Triple = [byteLength, 1, 1];
  return byteLength > 0 ? { size, from: packed(from, size), to: packed(to, size) } : undefined;
}

/** A block's two halves: into packed memory, and out of it. */
export function throughPacked({ size, from, to }: Block): [Block, Block] {
  const middle = packed(0, size);
  return [
    { size, from, to: middle },
    { size, from: middle, to },
  ];
}

/** In elements. */
function locate(size: Triple, place: RegionPlace, name: string, length: number): Placement {
  checkOptions(place, `The region's ${name}`, ['origin', 'shape', 'offset']);
  const origin = checkTriple(place.origin ?? 0, `${name}.origin`, 0);
  const given = place.shape && checkTriple(place.shape, `${name}.shape`, -1);
  const shape = size.map((extent, axis) => {
    const end = origin[axis]! + extent;
    const limit = given && given[axis]! >= 0 ? given[axis]! : end;
    if (end <= limit) return limit;
    throw new ArgumentError(
      `The region ends at ${'xyz'[axis]} = ${end}, but the ${name}'s shape is ${limit} there.`,
    );
  });
  const rowPitch = shape[0]!;
  const slicePitch = rowPitch * shape[1]!;
  const start = origin[0] + origin[1] * rowPitch + origin[2] * slicePitch;
  const offset = checkCount(place.offset ?? 0, `${name}.offset`) + start;
  const end = endOf({ offset, rowPitch, slicePitch }, size);
  if (end > length && !size.includes(0)) {
    throw new ArgumentError(`The region needs ${end} elements, but the ${name} has ${length}.`);
  }
  return { offset, rowPitch, slicePitch };
}

/** Merges rows and slices that follow one another on both sides: long runs copy fastest. */
function merged(block: Block): Block {
  const { from, to } = block;
  const [rowBytes, rows, slices] = block.size;
  const sliceBytes = rowBytes * rows;
  if (rows > 1 && (from.rowPitch !== rowBytes || to.rowPitch !== rowBytes)) return block;
  if (slices === 1 || (from.slicePitch === sliceBytes && to.slicePitch === sliceBytes)) {
    return runOf(sliceBytes * slices, from.offset, to.offset)!;
  }
  const slicesAsRows = ({ offset, slicePitch }: Placement): Placement => ({
    offset,
    rowPitch: slicePitch,
    slicePitch: slicePitch * slices,
  });
  return { size: [sliceBytes, slices, 1], from: slicesAsRows(from), to: slicesAsRows(to) };
}

/** A region in bytes, checked against both sides, or nothing if it is empty. */
export function blockOf(
  region: Region,
  elementSize: number,
  source: Side,
  target: Side,
): Block | undefined {
  const size = checkTriple(region.size, "The region's size", 1);
  const place = (name: 'source' | 'target', side: Side): Placement => {
    const { offset, rowPitch, slicePitch } = locate(size, region[name] ?? {}, name, side.length);
    return {
      offset: side.byteOffset + offset * elementSize,
      rowPitch: rowPitch * elementSize,
      slicePitch: slicePitch * elementSize,
    };
  };
  const from = place('source', source);
  const to = place('target', target);
  if (size.includes(0)) return undefined;
  return merged({ size: [size[0] * elementSize, size[1], size[2]], from, to });
}

/** Whether a copy within one buffer must go through other memory. */
export function needsStaging({ size, from, to }: Block): boolean {
  const spansOverlap = from.offset < endOf(to, size) && to.offset < endOf(from, size);
  // OpenCL refuses two sets of pitches in one buffer.
  return spansOverlap || from.rowPitch !== to.rowPitch || from.slicePitch !== to.slicePitch;
}
