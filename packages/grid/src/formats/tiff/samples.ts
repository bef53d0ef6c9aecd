/** Turns the unpacked bytes of a strip or tile into cells. */
import { allocateCells, type CellArray } from '../../model/element-type.js';
import { unsupported } from '../../model/errors.js';
import { decode, decodedType, encodedSize } from '../../storage/encoding.js';
import { aligned } from '../image/codecs.js';
import { type Page, RESAVE, rowBytesOf } from './page.js';
import { UNCOMPRESSED } from './tags.js';

const [NO_PREDICTOR, FLOAT_DIFFERENCES] = [1, 3];
const unsignedArrays = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array };
const reversedBits = Uint8Array.from({ length: 256 }, (_, byte) =>
  parseInt([...byte.toString(2).padStart(8, '0')].reverse().join(''), 2),
);

export function reverseBits(bytes: Uint8Array): Uint8Array {
  return bytes.map((byte) => reversedBits[byte]!);
}

function isPacked({ bits, stored }: Page): boolean {
  return bits !== 8 * encodedSize({ stored });
}

export function predictorOf(page: Page): number {
  const [predictor = NO_PREDICTOR] = page.tags.Predictor ?? [];
  if (page.compression === UNCOMPRESSED || predictor <= NO_PREDICTOR) return NO_PREDICTOR;
  if (predictor <= FLOAT_DIFFERENCES && !isPacked(page)) return predictor;
  throw unsupported(page.file.name, `predictor ${predictor} on ${page.bits} bits`, RESAVE);
}

/** Adds to each number in a row the one `stride` before it. */
export function accumulate(numbers: Uint8Array, rowLength: number, stride: number): void {
  for (let row = 0; row < numbers.length; row += rowLength) {
    for (let index = row + stride; index < row + rowLength; index++) {
      numbers[index]! += numbers[index - stride]!;
    }
  }
}

/** Predictor 3 stores a row as the differences of its high bytes, then of the next, and so on. */
function undoFloatDifferences(page: Page, bytes: Uint8Array): Uint8Array {
  const [rowBytes, size] = [rowBytesOf(page), page.bits / 8];
  accumulate(bytes, rowBytes, page.chunk[0]!);
  const joined = new Uint8Array(bytes.length);
  for (let row = 0, from = 0; row < bytes.length; row += rowBytes) {
    for (let place = size - 1; place >= 0; place--) {
      for (let to = row + place; to < row + rowBytes; to += size) joined[to] = bytes[from++]!;
    }
  }
  return joined;
}

/** Samples that do not fill their type, highest bit first. Each row starts on a byte. */
function unpackBits(page: Page, bytes: Uint8Array): CellArray {
  const { bits, chunk, stored, bigEndian } = page;
  const [rowBytes, rowLength] = [rowBytesOf(page), chunk[0]! * chunk[1]!];
  if (bits === 24 && !bigEndian) {
    for (let start = 0; start < bytes.length; start += 3)
      bytes.subarray(start, start + 3).reverse();
  }
  const cells = allocateCells(decodedType({ stored }), (bytes.length / rowBytes) * rowLength);
  const isSigned = stored.startsWith('i');
  for (let row = 0, index = 0; row < bytes.length; row += rowBytes) {
    for (let bit = 0; bit < rowLength * bits; bit += bits) {
      const [at, skipped] = [row + Math.floor(bit / 8), bit % 8];
      const word =
        (bytes[at]! << 24) | (bytes[at + 1]! << 16) | (bytes[at + 2]! << 8) | bytes[at + 3]!;
      const top = (word << skipped) | (bytes[at + 4]! >> (8 - skipped));
      cells[index++] = isSigned ? top >> (32 - bits) : top >>> (32 - bits);
    }
  }
  return cells;
}

/** @param unpacked Whole rows. They may be changed, and shared with the result. */
export function cellsOf(page: Page, unpacked: Uint8Array): CellArray {
  const { stored, bigEndian, chunk } = page;
  const [bytes, predictor] = [aligned(unpacked), predictorOf(page)];
  if (isPacked(page)) return unpackBits(page, bytes);
  if (predictor === NO_PREDICTOR) return decode({ stored, bigEndian }, bytes);
  if (predictor === FLOAT_DIFFERENCES) return decode({ stored }, undoFloatDifferences(page, bytes));

  // Differences wrap around as unsigned integers, whatever the type.
  const size = (page.bits / 8) as keyof typeof unsignedArrays;
  decode({ stored: size === 8 ? 'f64' : (`u${page.bits}` as 'u8'), bigEndian }, bytes);
  const words = new unsignedArrays[size](
    bytes.buffer as never,
    bytes.byteOffset,
    bytes.length / size,
  );
  accumulate(words as Uint8Array, chunk[0]! * chunk[1]!, chunk[0]!);
  return decode({ stored }, bytes);
}
