/** What the library's bindings do not tell of a dataset: the bits of its numbers, and where they lie. */
import { type ByteStore, readUpTo } from '../../storage/bytes.js';

export interface StoredForm {
  /** Which bits of each number count. */
  readonly bits?: {
    readonly offset: number;
    readonly precision: number;
    readonly fraction?: number;
  };
  /** Where the cells start in the file, if they lie there in one piece. */
  readonly start?: number;
}

const SIGNATURE = Buffer.from('\x89HDF\r\n\x1a\n', 'latin1');
const [DATATYPE_MESSAGE, LAYOUT_MESSAGE] = [3, 8];
const [INTEGER_CLASS, FLOAT_CLASS, BIT_FIELD_CLASS] = [0, 1, 4];
const SHARED = 2;
const CONTIGUOUS = 1;
/** Both messages come early in a header, before any attribute. */
const HEADER_BYTES = 2 ** 12;

/** Addresses count from the superblock, which follows any block of the user's. */
async function superblockOf(
  store: ByteStore,
): Promise<{ base: number; addressBytes: number } | undefined> {
  for (let base = 0; base < store.size; base = Math.max(512, 2 * base)) {
    const bytes = await readUpTo(store, base, 16);
    if (bytes.subarray(0, 8).equals(SIGNATURE))
      return { base, addressBytes: bytes[bytes[8]! < 2 ? 13 : 9]! };
  }
  return undefined;
}

/** The messages in the first block of an object header, of version 1 or 2. */
function* messagesIn(bytes: Buffer): Generator<{ type: number; flags: number; body: Buffer }> {
  const isFirstVersion = bytes.toString('latin1', 0, 4) !== 'OHDR';
  const options = bytes[5]!;
  const sizeAt = isFirstVersion ? 8 : 6 + (options & 32 ? 16 : 0) + (options & 16 ? 4 : 0);
  const sizeBytes = isFirstVersion ? 4 : 1 << (options & 3);
  let position = isFirstVersion ? 16 : sizeAt + sizeBytes;
  const end = Math.min(bytes.length, position + bytes.readUIntLE(sizeAt, Math.min(sizeBytes, 6)));
  const [typeBytes, prefix] = isFirstVersion ? [2, 8] : [1, options & 4 ? 6 : 4];
  while (position + prefix <= end) {
    const next = position + prefix + bytes.readUInt16LE(position + typeBytes);
    if (next > end) return;
    const [type, flags] = [bytes.readUIntLE(position, typeBytes), bytes[position + typeBytes + 2]!];
    yield { type, flags, body: bytes.subarray(position + prefix, next) };
    position = next;
  }
}

function bitsIn(datatype: Buffer): StoredForm['bits'] {
  const kind = datatype[0]! & 15;
  if (![INTEGER_CLASS, FLOAT_CLASS, BIT_FIELD_CLASS].includes(kind)) return undefined;
  const bits = { offset: datatype.readUInt16LE(8), precision: datatype.readUInt16LE(10) };
  return kind === FLOAT_CLASS ? { ...bits, fraction: datatype[15]! } : bits;
}

export async function storedFormOf(
  store: ByteStore,
  address: number | undefined,
): Promise<StoredForm> {
  const superblock = await superblockOf(store);
  if (address === undefined || superblock?.addressBytes !== 8) return {};
  let form: StoredForm = {};
  const header = await readUpTo(store, superblock.base + address, HEADER_BYTES);
  for (const { type, flags, body } of messagesIn(header)) {
    if (type === DATATYPE_MESSAGE && !(flags & SHARED)) form = { ...form, bits: bitsIn(body) };
    // An address of all ones says that nothing is stored, or that it is in other files.
    if (
      type === LAYOUT_MESSAGE &&
      body[0]! >= 3 &&
      body[1] === CONTIGUOUS &&
      body.readBigInt64LE(2) > 0
    ) {
      form = { ...form, start: superblock.base + Number(body.readBigInt64LE(2)) };
    }
  }
  return form;
}
