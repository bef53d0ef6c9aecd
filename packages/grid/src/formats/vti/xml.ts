import { XMLParser } from 'fast-xml-parser';
import { formatBytes, unsupported } from '../../model/errors.js';
import { type ByteStore, readUpTo, windowOf } from '../../storage/bytes.js';
import { memoryBytes } from '../../storage/memory-bytes.js';
import { plainNumberIn } from '../text/numbers.js';

/** An XML element: its attributes as text, its own text as `#text`, and lists of children. */
export type Element = Readonly<Record<string, unknown>>;

/** Text is held as one string, and Node's longest is about twice this. */
const MAX_TEXT_BYTES = 2 ** 28;
const USUAL_HEADER_BYTES = 2 ** 20;

export function childrenOf(element: Element | undefined, tag: string): Element[] {
  return [element?.[tag] ?? []].flat() as Element[];
}

export function numbersOf(text: unknown): number[] {
  const words = String(text ?? '')
    .split(/\s+/)
    .filter(Boolean);
  return words.map((word) => {
    const value = plainNumberIn(word);
    if (value !== undefined) return value;
    throw new Error(`${JSON.stringify(word.slice(0, 40))} is not a number such as -1234.5`);
  });
}

/** The file's XML, and the bytes appended to it, which are not XML. */
export async function split(
  store: ByteStore,
): Promise<{ root: Element; appended?: ByteStore; isRaw: boolean }> {
  let head = await readUpTo(store, 0, USUAL_HEADER_BYTES);
  if (!head.includes('<AppendedData')) head = await readUpTo(store, 0, MAX_TEXT_BYTES);
  const tag = head.indexOf('<AppendedData');
  if (tag < 0) requireShortText(store);
  const start = tag < 0 ? head.length : head.indexOf('_', tag) + 1;
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    htmlEntities: true,
  });
  const text = tag < 0 ? head.toString() : `${head.toString('utf8', 0, tag)}</VTKFile>`;
  const [root] = childrenOf(parser.parse(text), 'VTKFile');
  if (root?.type !== 'ImageData') throw new Error('it holds no ImageData');
  const isRaw = head.subarray(tag, start).includes('raw');
  return {
    root,
    isRaw,
    appended: tag < 0 ? undefined : windowOf(store, start, store.size - start),
  };
}

/** VTK encodes a size and its data apart, so padding can turn up in the middle. */
export function fromBase64(name: string, text: string): ByteStore {
  const parts = text.split('<', 1)[0]!.split(/(?<==)(?!=)/);
  return memoryBytes(name, Buffer.concat(parts.map((part) => Buffer.from(part, 'base64'))));
}

/** Refuses text that is too long to hold. */
export function requireShortText({ name, size }: ByteStore): void {
  if (size <= MAX_TEXT_BYTES) return;
  const feature = `more than ${formatBytes(MAX_TEXT_BYTES)} of text or base64`;
  throw unsupported(name, feature, 'Save it with appended data that is not encoded.');
}
