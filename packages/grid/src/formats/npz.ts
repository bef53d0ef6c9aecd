import { constants, crc32, inflateRawSync } from 'node:zlib';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import yazl from 'yazl';
import { damaged, decoding, unsupported } from '../model/errors.js';
import {
  type ByteStore,
  closingOnFailure,
  openBytes,
  readUpTo,
  streamOf,
  windowOf,
} from '../storage/bytes.js';
import { inflate } from '../storage/inflate.js';
import { createPacked } from './flat-writer.js';
import { chooseMember, likeInput, type Member, type Reader, type Writer } from './format.js';
import { npyIn } from './npy.js';
import { MAX_HEADER_BYTES, npyHeader, parseNpyHeader } from './npy-header.js';

const [STORED, DEFLATED] = [0, 8];
const LOCAL_HEADER_BYTES = 30;

interface ArchivedArray extends Member {
  readonly entry: yauzl.Entry;
  readonly packed: ByteStore;
}

async function entriesOf(path: string): Promise<yauzl.Entry[]> {
  const archive = await promisify<string, yauzl.ZipFile>(yauzl.open)(path);
  const entries: yauzl.Entry[] = [];
  return new Promise((resolve, reject) => {
    archive.on('entry', (entry: yauzl.Entry) => entries.push(entry));
    archive.on('end', () => resolve(entries));
    archive.on('error', reject);
  });
}

async function locate(archive: ByteStore, entry: yauzl.Entry): Promise<ArchivedArray> {
  const name = entry.fileName.slice(0, -'.npy'.length);
  const local = await readUpTo(archive, entry.relativeOffsetOfLocalHeader, LOCAL_HEADER_BYTES);
  const variableBytes = local.readUInt16LE(26) + local.readUInt16LE(28);
  const start = entry.relativeOffsetOfLocalHeader + LOCAL_HEADER_BYTES + variableBytes;
  const packed = {
    ...windowOf(archive, start, entry.compressedSize),
    name: `${archive.name}:${name}`,
  };
  const head = await readUpTo(
    packed,
    0,
    entry.compressionMethod === STORED ? MAX_HEADER_BYTES : 4096,
  );
  try {
    const header =
      entry.compressionMethod === STORED
        ? head
        : inflateRawSync(head, { finishFlush: constants.Z_SYNC_FLUSH });
    return { name, entry, packed, rank: parseNpyHeader(name, header).shape.length };
  } catch {
    // Text and objects may lie beside the arrays. If this one is asked for, reading it says why not.
    return { name, entry, packed, rank: 0 };
  }
}

async function verified(store: ByteStore, checksum: number): Promise<ByteStore> {
  let found = 0;
  for await (const bytes of streamOf(store)) found = crc32(bytes, found);
  if (found !== checksum) throw damaged(store.name, '.npz', 'its checksum does not match');
  return store;
}

export const read: Reader = async (request) => {
  const { path } = request;
  const archive = await openBytes(path);
  return closingOnFailure(archive, async () => {
    const arrays = await decoding(path, '.npz', async () => {
      const entries = (await entriesOf(path)).filter(({ fileName }) => fileName.endsWith('.npy'));
      return Promise.all(entries.map((entry) => locate(archive, entry)));
    });
    const { entry, packed } = chooseMember(request, arrays);
    const method = entry.compressionMethod;
    if (entry.isEncrypted() || (method !== STORED && method !== DEFLATED)) {
      const feature = entry.isEncrypted() ? 'encryption' : `ZIP's compression method ${method}`;
      throw unsupported(path, feature, 'Save it with savez or savez_compressed.');
    }
    if (method === STORED) return npyIn(await verified(packed, entry.crc32));
    return npyIn(await inflate(packed, 'deflate', entry.uncompressedSize, entry.crc32));
  });
};

export const writer: Writer = {
  joinable: false,
  arrange: likeInput,
  create: (request) =>
    createPacked(request, { header: npyHeader(request) }, (bytes, size) => {
      const archive = new yazl.ZipFile();
      const entry = `${request.options.arrayName ?? 'arr_0'}.npy`;
      archive.addReadStream(bytes, entry, { size, compress: false });
      archive.end();
      bytes.on('error', (error) => archive.outputStream.emit('error', error));
      return archive.outputStream;
    }),
};
