/** A histogram's edges, as values of the array's own type, so that a kernel compares exactly. */
import type { TypedArray } from '@halocline/core';
import { FLOAT, rangeOf, type Element } from '../arguments/elements.js';

export interface Bins {
  /** The least value of each bin that the type can reach. */
  readonly starts: TypedArray;
  /** The greatest value that counts. */
  readonly high: number | bigint;
  /** Where given, `(value - origin) * scale` is within half a bin of the truth. */
  readonly guess?: { readonly origin: number; readonly scale: number };
}

/** The edges of NumPy's `histogram`, which rounds them to the type of floating data. */
export function evenEdges(type: Element, count: number, low: number, high: number): Float64Array {
  const step = (high - low) / count;
  const edges = new Float64Array(count + 1).map((_, index) => index * step + low);
  edges[count] = high;
  return type === FLOAT ? edges.map(Math.fround) : edges;
}

/** The nearest float that is not below `value`. */
function floatAbove(value: number): number {
  if (Math.fround(value) === value) return value;
  const nearest = Float32Array.of(value);
  if (nearest[0]! < value) new Int32Array(nearest.buffer)[0]! += nearest[0]! < 0 ? -1 : 1;
  return nearest[0]!;
}

function guessFor(type: Element, edges: Float64Array): Bins['guess'] {
  const [origin, high] = [edges[0]!, edges.at(-1)!];
  const scale = (edges.length - 1) / (high - origin);
  const largest = Math.max(-origin, high);
  // The edges, the value, the difference and the product are each rounded.
  const error = largest * scale * (type.kind === 'float' && type.bytes === 8 ? 2 ** -48 : 2 ** -20);
  return error < 0.5 && largest < 1e30 && scale < 1e30 ? { origin, scale } : undefined;
}

/** Nothing if no value of the type lies within the edges. */
export function binsOf(type: Element, edges: Float64Array, isEven: boolean): Bins | undefined {
  const guess = isEven ? guessFor(type, edges) : undefined;
  const [lower, last] = [edges.subarray(0, -1), edges.at(-1)!];
  if (type === FLOAT)
    return { starts: new Float32Array(lower.map(floatAbove)), high: -floatAbove(-last), guess };
  if (type.kind === 'float') return { starts: lower, high: last, guess };

  const [least, greatest] = rangeOf(type);
  const reached = lower.filter((edge) => edge <= greatest);
  if (reached.length === 0 || last < least) return undefined;
  const asElement = (value: number): number | bigint => {
    const held = value < least ? least : value > greatest ? greatest : value;
    return type.bytes === 8 ? BigInt(held) : Number(held);
  };
  const starts = new type.array(reached.length);
  for (const [index, edge] of reached.entries()) starts[index] = asElement(Math.ceil(edge));
  return { starts, high: asElement(Math.floor(last)), guess };
}
