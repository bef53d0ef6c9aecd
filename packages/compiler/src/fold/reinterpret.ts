import type { ScalarValue } from '../check/typed.js';
import { elementOf, widthOf, type NumericType, type ScalarName } from '../types/types.js';

interface Lanes {
  [lane: number]: ScalarValue;
}

/** Typed arrays are little-endian wherever Node runs a GPU, as the devices are. */
const LANE_ARRAYS: Partial<Record<ScalarName, new (buffer: ArrayBuffer) => Lanes>> = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
  float: Float32Array,
  double: Float64Array,
};

/** Folds `as_type`. Declines where a NaN is involved, since a `number` does not keep its bits. */
export function reinterpretLanes(
  lanes: readonly ScalarValue[],
  from: NumericType,
  to: NumericType,
): ScalarValue[] | undefined {
  const Source = LANE_ARRAYS[elementOf(from).name];
  const Target = LANE_ARRAYS[elementOf(to).name];
  if (!Source || !Target || lanes.some(Number.isNaN)) return undefined;
  const buffer = new ArrayBuffer(from.size);
  Object.assign(new Source(buffer), lanes);
  const target = new Target(buffer);
  const result = Array.from({ length: widthOf(to) }, (_, lane) => target[lane]!);
  return result.some(Number.isNaN) ? undefined : result;
}
