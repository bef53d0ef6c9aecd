import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { readAll } from '../../memory/transfer.js';
import { damaged } from '../../model/errors.js';
import { onFile } from '../../storage/system-errors.js';
import type { Dimension } from '../cf/axes.js';
import { METADATA_ATTRIBUTE, metadataOf } from '../cf/saved.js';
import { meantType, unpacked } from '../cf/unpacking.js';
import { type Attributes, auxiliaryTest, type Listed } from '../cf/variable.js';
import { chooseMember, type Member, type Reader, type StoredArray } from '../format.js';
import { cellsOf } from './cells.js';
import { arrayDocument, describeArray, dimensionsIn, type ZarrArray } from './description.js';
import { isZarrFolder, type JsonObject, readAttributes } from './layout.js';
import { omeGeometry, secondaryTest } from './ome.js';

/** The arrays in a group and the groups below it. */
async function membersOf(group: string): Promise<Member[]> {
  const variables: Listed[] = [];
  const deeper: Member[] = [];
  for (const name of (await onFile('read', group, () => readdir(group))).sort()) {
    const folder = join(group, name);
    if (!isZarrFolder(folder)) continue;
    const document = await arrayDocument(folder);
    if (document) {
      const attributes = await readAttributes(folder);
      variables.push({ name, attributes, dimensions: dimensionsIn(document, attributes) });
      continue;
    }
    for (const member of await membersOf(folder))
      deeper.push({ ...member, name: `${name}/${member.name}` });
  }
  const [isAuxiliary, isSecondary] = [
    auxiliaryTest(variables),
    secondaryTest(await readAttributes(group)),
  ];
  const own = variables.map((variable) => ({
    name: variable.name,
    rank: variable.dimensions.length,
    auxiliary: isAuxiliary(variable),
  }));
  return [...own, ...deeper].map((member) =>
    isSecondary(member.name) ? { ...member, auxiliary: true } : member,
  );
}

function isInGroup(folder: string): boolean {
  return isZarrFolder(dirname(resolve(folder)));
}

/** Whether a group above an array sums up its documents, as those that xarray writes do. */
function isConsolidated(folder: string): boolean {
  const group = dirname(resolve(folder));
  if (group === resolve(folder) || !isZarrFolder(group)) return false;
  return existsSync(join(group, '.zmetadata')) || isConsolidated(group);
}

/**
 * In version 2, xarray keeps `_FillValue` as the array's fill value. In version 3 it is an
 * attribute, in which a float is the base64 of a double.
 */
function withFillValue(folder: string, array: ZarrArray, isImage: boolean): Attributes {
  const { attributes, version, fill, encoding } = array;
  const stated = attributes._FillValue;
  if (typeof stated === 'string' && /^[\w+/]{11}=$/.test(stated)) {
    return { ...attributes, _FillValue: Buffer.from(stated, 'base64').readDoubleLE() };
  }
  const isXarray =
    version === 2 && '_ARRAY_DIMENSIONS' in attributes && !isImage && encoding.stored !== 'bool';
  // 0 is also zarr-python's default, and what our first release wrote.
  const isMark = fill !== 0 || (isConsolidated(folder) && !(METADATA_ATTRIBUTE in attributes));
  return isXarray && isMark ? { _FillValue: fill, ...attributes } : attributes;
}

async function valuesOf(
  folder: string,
  array: ZarrArray,
  isImage = false,
): Promise<Pick<StoredArray, 'grid' | 'numberType'>> {
  const attributes = withFillValue(folder, array, isImage);
  const { stored } = array.encoding;
  const numberType = meantType(attributes, stored);
  const grid = await cellsOf(folder, array, { ...array.encoding, stored: numberType });
  return { grid: await unpacked({ grid, attributes, stored, prefilled: false }), numberType };
}

function holdsNumbers({ dtype, data_type: type = dtype }: JsonObject): boolean {
  return typeof type === 'string' && /^([<>|][fiu]|float|u?int)\d+$/.test(type);
}

/** A dimension's coordinate variable is the array of its name in the same group. */
async function dimensionOf(folder: string, name: string, length: number): Promise<Dimension> {
  const place = join(dirname(resolve(folder)), name);
  const isCandidate = /^[^./\\][^/\\]*$/.test(name) && isInGroup(folder) && isZarrFolder(place);
  const document = isCandidate ? await arrayDocument(place) : undefined;
  if (!document || !holdsNumbers(document) || String(document.shape) !== String(length))
    return { name };
  const array = (await describeArray(place))!;
  if (array.dimensions[0] !== name) return { name };
  // A coordinate has no missing values, whatever its fill value.
  const { grid } = await valuesOf(place, array, true);
  return { name, attributes: array.attributes, values: await readAll(grid, 'f64') };
}

export const read: Reader = async (request) => {
  const { path, member } = request;
  if (!isZarrFolder(path))
    throw damaged(path, 'Zarr', 'it is not a folder with zarr.json, .zarray or .zgroup');
  const isArray = member === undefined && (await arrayDocument(path)) !== undefined;
  const folder = isArray ? path : join(path, chooseMember(request, await membersOf(path)).name);
  const array = (await describeArray(folder))!;
  const { shape, attributes, version } = array;
  const image = await omeGeometry(folder, shape.length);
  const { grid, numberType } = await valuesOf(folder, array, image !== undefined);
  const names = array.dimensions.toReversed();
  const metadata =
    image ??
    metadataOf(
      attributes,
      await Promise.all(
        shape.map((length, axis) => dimensionOf(folder, names[axis] ?? '', length)),
      ),
    );
  return {
    grid: { ...grid, metadata },
    format: `Zarr ${version}`,
    numberType,
    close: async () => {},
  };
};
