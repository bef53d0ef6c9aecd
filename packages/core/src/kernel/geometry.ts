import type { LaunchCommand, Triple } from '../backend/queue.js';
import { checkTriple } from '../checks.js';
import type { Device } from '../device/device.js';
import { ArgumentError, UnsupportedError } from '../errors.js';
import type { KernelSignature } from '../program/signature.js';

/** A size along one to three axes, x first. */
export type WorkSize = number | readonly number[];

/** Which work-items run. */
export interface WorkRange {
  /** How many work-items run. */
  readonly global: WorkSize;
  /** The size of a work-group, which must divide `global`. By default the device chooses. */
  readonly local?: WorkSize;
  /** What `get_global_id` starts from. By default 0. */
  readonly offset?: WorkSize;
  /** Rounds `global` up to a multiple of `local`. The kernel must then guard its accesses. */
  readonly roundUp?: boolean;
}

export type Geometry = Pick<LaunchCommand, 'dimensions' | 'global' | 'offset' | 'local'>;

const noOffset: Triple = [0, 0, 0];

export function volumeOf(size: readonly number[]): number {
  return size.reduce((product, extent) => product * extent, 1);
}

export function rankOf(size: WorkSize): number {
  return typeof size === 'number' ? 1 : size.length;
}

export function divides(local: Triple, global: Triple): boolean {
  return global[0] % local[0] === 0 && global[1] % local[1] === 0 && global[2] % local[2] === 0;
}

function checkLocal(local: Triple, kernel: KernelSignature, { name, limits }: Device): void {
  const required = kernel.requiredWorkGroupSize;
  if (required?.some((extent, axis) => extent !== local[axis])) {
    throw new ArgumentError(
      `Kernel ${kernel.name} requires the local size [${required.join(', ')}] ` +
        `(reqd_work_group_size), not [${local.join(', ')}].`,
    );
  }
  const { maxWorkGroupSize, maxWorkItemSizes } = limits;
  const fitsAxes = local.every((extent, axis) => extent <= maxWorkItemSizes[axis]!);
  if (fitsAxes && volumeOf(local) <= maxWorkGroupSize) return;
  throw new UnsupportedError(
    `Kernel ${kernel.name} cannot have the local size [${local.join(', ')}]: ${name} allows ` +
      `[${maxWorkItemSizes.join(', ')}] along the axes, and ${maxWorkGroupSize} in all.`,
  );
}

/** Checks a launch's sizes, and fills in what the kernel requires. */
export function resolveGeometry(
  range: WorkRange,
  kernel: KernelSignature,
  device: Device,
): Geometry {
  const global = checkTriple(range.global, 'global', 1);
  const dimensions = rankOf(range.global);
  const offset = range.offset === undefined ? noOffset : checkTriple(range.offset, 'offset', 0);
  const local =
    range.local === undefined
      ? kernel.requiredWorkGroupSize
      : checkTriple(range.local, 'local', 1, 1);

  for (let axis = dimensions; axis < 3; axis++) {
    if (offset[axis] === 0 && (local?.[axis] ?? 1) === 1) continue;
    throw new ArgumentError(
      `Kernel ${kernel.name} is launched with a global size in ${dimensions}-D, but its ` +
        `${offset[axis] === 0 ? 'local size' : 'offset'} has more axes.`,
    );
  }
  if (local) checkLocal(local, kernel, device);
  if (!local || divides(local, global)) return { dimensions, global, offset, local };

  if (!range.roundUp) {
    const spell = (size: Triple): string => `[${size.slice(0, dimensions).join(', ')}]`;
    throw new ArgumentError(
      `Kernel ${kernel.name}: the local size ${spell(local)} does not divide the global size ` +
        `${spell(global)}. Change either, or pass roundUp: true and guard the extra work-items.`,
    );
  }
  const up = (axis: 0 | 1 | 2): number => Math.ceil(global[axis] / local[axis]) * local[axis];
  return { dimensions, global: [up(0), up(1), up(2)], offset, local };
}

function spells(size: WorkSize | undefined, triple: Triple | undefined, rank: number): boolean {
  if (!Array.isArray(size) || size.length !== rank || !triple) return false;
  for (let axis = 0; axis < rank; axis++) if (size[axis] !== triple[axis]) return false;
  return true;
}

/** Whether a range plainly resolves to a geometry again. That is quicker to tell than to resolve it. */
export function repeats(
  range: WorkRange,
  { dimensions, global, offset, local }: Geometry,
): boolean {
  return (
    range.offset === undefined &&
    offset === noOffset &&
    spells(range.global, global, dimensions) &&
    spells(range.local, local, dimensions)
  );
}
