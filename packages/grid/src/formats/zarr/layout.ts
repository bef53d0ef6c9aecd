import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decoding } from '../../model/errors.js';
import { onFile, unlessMissing } from '../../storage/system-errors.js';

/** A folder that holds one of these is a Zarr array or group. */
const ZARR_MARKERS = ['zarr.json', '.zarray', '.zgroup'];

export type JsonObject = Readonly<Record<string, unknown>>;

export function isZarrFolder(path: string): boolean {
  return ZARR_MARKERS.some((marker) => existsSync(join(path, marker)));
}

/** One of a Zarr folder's JSON files, or undefined if it has none of that name. */
export async function readDocument(folder: string, file: string): Promise<JsonObject | undefined> {
  const path = join(folder, file);
  const text = await onFile('read', path, () => readFile(path, 'utf8').catch(unlessMissing));
  if (text === undefined) return undefined;
  // Python writes NaN and Infinity bare, which JSON forbids. Zarr spells them as strings.
  const quoted = text
    .replace(/^\uFEFF/, '')
    .replace(/"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)/g, (token, bare?: string) =>
      bare ? `"${bare}"` : token,
    );
  return decoding(path, 'Zarr', () => {
    const document: unknown = JSON.parse(quoted);
    if (typeof document !== 'object' || document === null) throw new Error('it is not an object');
    return document as JsonObject;
  });
}

/** False for a group, whose other arrays would go with it if it were replaced. */
export async function isZarrArray(folder: string): Promise<boolean> {
  if (existsSync(join(folder, '.zarray'))) return true;
  return (await readDocument(folder, 'zarr.json'))?.node_type === 'array';
}

/** The attributes of an array or group of either version. */
export async function readAttributes(folder: string): Promise<JsonObject> {
  const version3 = await readDocument(folder, 'zarr.json');
  const attributes = version3 ? version3.attributes : await readDocument(folder, '.zattrs');
  return (attributes ?? {}) as JsonObject;
}
