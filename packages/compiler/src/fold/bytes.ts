/** Numbers as the little-endian bytes that a device holds. No lane may be a `half`. */
import type { ScalarValue } from '../check/typed.js';
import { elementOf, widthOf, type NumericType, type ScalarType } from '../types/types.js';
import { convertScalar } from './scalar.js';

export function writeLanes(
  view: DataView,
  offset: number,
  type: NumericType,
  lanes: readonly ScalarValue[],
): void {
  const element = elementOf(type);
  lanes.forEach((lane, index) => writeScalar(view, offset + index * element.size, element, lane));
}

export function readLanes(view: DataView, offset: number, type: NumericType): ScalarValue[] {
  const element = elementOf(type);
  return Array.from({ length: widthOf(type) }, (_, index) =>
    readScalar(view, offset + index * element.size, element),
  );
}

/** Folds `as_type`. Declines where a NaN is involved, since a `number` does not keep its bits. */
export function reinterpretLanes(
  lanes: readonly ScalarValue[],
  from: NumericType,
  to: NumericType,
): ScalarValue[] | undefined {
  const hasHalf = [from, to].some((type) => elementOf(type).name === 'half');
  if (hasHalf || lanes.some(Number.isNaN)) return undefined;
  const view = new DataView(new ArrayBuffer(from.size));
  writeLanes(view, 0, from, lanes);
  const result = readLanes(view, 0, to);
  return result.some(Number.isNaN) ? undefined : result;
}

function writeScalar(view: DataView, at: number, type: ScalarType, value: ScalarValue): void {
  if (typeof value === 'bigint') view.setBigUint64(at, value, true);
  else if (type.name === 'double') view.setFloat64(at, value, true);
  else if (type.name === 'float') view.setFloat32(at, value, true);
  else if (type.size === 4) view.setUint32(at, value, true);
  else if (type.size === 2) view.setUint16(at, value, true);
  else view.setUint8(at, value);
}

function readScalar(view: DataView, at: number, type: ScalarType): ScalarValue {
  if (type.name === 'double') return view.getFloat64(at, true);
  if (type.name === 'float') return view.getFloat32(at, true);
  if (type.size === 8) return convertScalar(view.getBigUint64(at, true), type);
  if (type.size === 4) return convertScalar(view.getUint32(at, true), type);
  return convertScalar(type.size === 2 ? view.getUint16(at, true) : view.getUint8(at), type);
}
