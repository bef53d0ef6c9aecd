/** A link holds a stencil in its fragment, which no server ever sees. */
import { unpacked } from '../files/streams.js';
import { workOf, type Work } from './work.js';

const PREFIX = '#stencil=';
const PACKING = 'deflate';
const MOST_BYTES = 2 ** 21;

export async function linkTo({ name, text, params, shape, steps }: Work): Promise<string> {
  const json = new Blob([JSON.stringify({ name, text, params, shape, steps })]);
  const packed = new Response(json.stream().pipeThrough(new CompressionStream(PACKING)));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const digits = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const safe = digits.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  // The query is left out: it is the key to the user's files.
  return location.origin + location.pathname + PREFIX + safe;
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;

export async function workIn(fragment: string): Promise<Work | undefined> {
  if (!fragment.startsWith(PREFIX)) return undefined;
  const letters = atob(fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/'));
  const packed = new Blob([Uint8Array.from(letters, (letter) => letter.charCodeAt(0))]);
  const json = new TextDecoder().decode(await unpacked(packed, PACKING, MOST_BYTES));
  const { name, text, params = {}, shape, steps } = JSON.parse(json);
  const isWellFormed =
    [name, text].every((part) => typeof part === 'string') &&
    Object.entries(params).every(
      ([param, value]) => /^\w+$/.test(param) && ['number', 'string'].includes(typeof value),
    ) &&
    (shape === undefined || (Array.isArray(shape) && shape.every(isCount))) &&
    (steps === undefined || isCount(steps));
  if (!isWellFormed) throw new TypeError('It holds no stencil.');
  return workOf(name, text, { params: { ...params }, shape, steps, isForeign: true });
}
