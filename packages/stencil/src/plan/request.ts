/** The cuts that the user asked for. */
import { cutByCount, cutBySize, partCount, quotientOf, type Cuts } from './cuts.js';
import { volumeOf } from '../ir/region.js';
import type { Model } from '../ir/model.js';
import { perAxis, type Vector } from '../ir/space.js';
import { CapacityError } from './capacity-error.js';

/** Chunks of a size, or a count of them along each axis. */
export interface CutRequest {
  readonly chunk?: readonly number[] | undefined;
  readonly slices?: readonly number[] | undefined;
}

/** Each chunk costs several driver calls, so more than this would never finish. */
const MOST_CHUNKS = 2 ** 24;

function checkedVector(model: Model, option: string, numbers: readonly number[]): Vector {
  const given = `--${option} ${numbers.join('x')}`;
  if (numbers.some((number) => !Number.isSafeInteger(number) || number < 1)) {
    throw new CapacityError(`${given} must be whole numbers of at least 1.`);
  }
  const missesAnAxis = model.shape.slice(numbers.length).some((length) => length > 1);
  if (missesAnAxis || numbers.length > 3) {
    const shape = model.shape.slice(0, model.rank);
    const example = shape.map(() => numbers[0] ?? 2).join('x');
    throw new CapacityError(
      `${given} does not match the grid, which is ${shape.join('x')}. ` +
        `Give one number for each axis, such as ${example}.`,
    );
  }
  return perAxis((axis) => numbers[axis] ?? 1);
}

function checkCount(counts: Vector): void {
  const count = volumeOf(counts);
  if (count <= MOST_CHUNKS) return;
  throw new CapacityError(
    `These cuts make ${count} chunks, and the limit is ${MOST_CHUNKS}. Ask for larger chunks.`,
  );
}

/** Undefined where the options leave the grid whole. */
export function requestedCuts(model: Model, { chunk, slices }: CutRequest): Cuts | undefined {
  const { shape } = model;
  if (chunk && slices) throw new CapacityError('Give either --chunk or --slices, not both.');
  let cuts: Cuts | undefined;
  if (chunk) {
    const size = checkedVector(model, 'chunk', chunk);
    checkCount(quotientOf(shape, size));
    cuts = cutBySize(shape, size);
  } else if (slices) {
    const counts = checkedVector(model, 'slices', slices);
    checkCount(perAxis((axis) => Math.min(shape[axis], counts[axis])));
    cuts = cutByCount(shape, counts);
  }
  return cuts && partCount(cuts) > 1 ? cuts : undefined;
}
