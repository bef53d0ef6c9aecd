import {
  ArgumentError,
  type DeviceBuffer,
  type TypedArray,
  type TypedArrayType,
} from '@halocline/core';
import { checkApart, checkArray, checkTarget, type DeviceArray } from '../arguments/arrays.js';
import { checkFlag, checkOptions, withArticle } from '../arguments/checks.js';
import { elementOf, INT, rangeOf, UINT, type Element } from '../arguments/elements.js';
import { Job } from '../device/job.js';
import { checkOperator, preambleSources } from '../source/expressions.js';
import { enqueueScan } from './scanner.js';

/** What `scan` takes. */
export interface ScanOptions {
  /** Leaves each element out of its own result, so that the first is the neutral value. */
  readonly exclusive?: boolean;
  /** OpenCL C of `a` and `b`, in place of a sum. It must be associative. `a` is the earlier one. */
  readonly combine?: string;
  /** OpenCL C for the value that `combine` ignores. */
  readonly neutral?: string;
  /** OpenCL C before the expressions. */
  readonly preamble?: string;
  /** The result's type. By default the array's, but at least 32 bits for a sum. */
  readonly type?: TypedArrayType;
  /** An array to fill, in place of a new one. It may be the scanned array itself. */
  readonly into?: DeviceArray;
}

/** The type of a running sum of `T`. */
export type RunningSum<T extends TypedArray> = T extends Int8Array | Int16Array
  ? Int32Array
  : T extends Uint8Array | Uint8ClampedArray | Uint16Array
    ? Uint32Array
    : T;

function widened(type: Element): Element {
  if (type.bytes >= 4) return type;
  return type.kind === 'signed' ? INT : UINT;
}

function checkHolds(type: Element, input: Element): void {
  if (type.kind === 'float') return;
  const [least, greatest] = rangeOf(type);
  if (
    input.kind !== 'float' &&
    rangeOf(input).every((bound) => bound >= least && bound <= greatest)
  )
    return;
  throw new ArgumentError(
    `scan cannot give ${withArticle(type.array.name)}, which does not hold every element of ` +
      `${withArticle(input.array.name)}. Choose a wider type, or convert with map first.`,
  );
}

/**
 * The running sum, or the running result of another operator.
 *
 * @throws ArgumentError if a sum of integers overflows its type.
 */
export function scan<Target extends DeviceArray>(
  x: DeviceArray,
  options: ScanOptions & { readonly into: Target },
): Promise<Target>;
export function scan<T extends TypedArray>(
  x: DeviceArray,
  options: ScanOptions & { readonly type: TypedArrayType<T> },
): Promise<DeviceBuffer<T>>;
export function scan<T extends TypedArray>(
  x: DeviceArray<T>,
  options: ScanOptions & { readonly combine: string },
): Promise<DeviceBuffer<T>>;
export function scan<T extends TypedArray>(
  x: DeviceArray<T>,
  options?: ScanOptions,
): Promise<DeviceBuffer<RunningSum<T>>>;
export async function scan(x: DeviceArray, options: ScanOptions = {}): Promise<DeviceArray> {
  checkArray(x, 'The array of scan');
  checkOptions(options, 'scan', ['exclusive', 'combine', 'neutral', 'preamble', 'type', 'into']);
  const { context, length } = x;
  const { into } = options;
  const isExclusive = checkFlag(options.exclusive, 'The exclusive of scan');
  const isSum = options.combine === undefined && options.neutral === undefined;
  const operator = isSum ? undefined : checkOperator(options, 'scan');
  const preamble = preambleSources(options.preamble, 'scan');
  if (into !== undefined) checkArray(into, 'The into of scan', context);
  const input = elementOf(x.type);
  const type = elementOf(
    options.type ?? into?.type ?? (isSum ? widened(input) : input).array,
    'The type of scan',
  );
  if (into) checkTarget(into, 'scan', { context, type: type.array, length });
  if (into) checkApart(into, 'The into of scan', x, 'the scanned array');
  checkHolds(type, input);

  return Job.run(context, async (job) => {
    const source = job.borrow(x, 'read');
    const out = into ? job.borrow(into, 'read-write') : job.result(type.array, length);
    const isChecked = isSum && type.kind !== 'float';
    const overflowed = await enqueueScan(job, source, out, {
      isExclusive,
      isChecked,
      operator,
      preamble,
    });
    if (!(await overflowed())) return into ?? out;
    const wider =
      type.bytes < 8 ? `Big${type.kind === 'signed' ? 'Int' : 'Uint'}64Array` : 'Float64Array';
    throw new ArgumentError(
      `The running sum overflows ${withArticle(type.array.name)}. Pass { type: ${wider} }, or, to let it ` +
        "wrap round, { combine: 'a + b', neutral: '0' }.",
    );
  });
}
