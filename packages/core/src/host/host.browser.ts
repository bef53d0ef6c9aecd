/** A browser has no files, so a path is only a name for messages. */
import { sha256 as hash } from '@noble/hashes/sha2.js';
import { concatBytes as concat } from '@noble/hashes/utils.js';

declare const navigator: { readonly hardwareConcurrency: number; readonly deviceMemory?: number };

export const maxArrayLength = 2 ** 32;

export const concatBytes = (parts: readonly Uint8Array[]): Uint8Array => concat(...parts);

export const availableParallelism = (): number => navigator.hardwareConcurrency;

/** Only Chromium tells. */
export const totalMemory = (): number => (navigator.deviceMemory ?? 4) * 2 ** 30;

export const extname = (path: string): string => /(?<=[^/])\.[^./]*$/.exec(path)?.[0] ?? '';

export const dirname = (path: string): string => /^(.+)\//.exec(path)?.[1] ?? '.';

export function basename(path: string, extension = ''): string {
  return path.slice(path.lastIndexOf('/') + 1, path.length - extension.length);
}

export const resolve = (...parts: string[]): string => parts.at(-1)!;

export const fileURLToPath = (url: string | URL): string => new URL(url).pathname;

export function inspect(value: unknown, { depth = 2 } = {}): string {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return `[Function: ${value.name}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (depth < 0) return '…';
  const inner = (member: unknown): string => inspect(member, { depth: depth - 1 });
  if (Array.isArray(value)) return `[ ${value.slice(0, 16).map(inner).join(', ')} ]`;
  if (ArrayBuffer.isView(value)) return value.constructor.name;
  const members = Object.entries(value).map(([key, member]) => `${key}: ${inner(member)}`);
  return `{ ${members.join(', ')} }`;
}

export function sha256(data: string | Uint8Array): Uint8Array {
  return hash(typeof data === 'string' ? new TextEncoder().encode(data) : data);
}

export function print(text: string): void {
  if (text) console.log(text.replace(/\n$/, ''));
}

export const isFile = (): boolean => false;

export function readBytes(): never {
  throw new Error('a browser has no files, so give the text itself');
}

export const readText = readBytes;
