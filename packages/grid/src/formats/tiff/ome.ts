/** OME-TIFF, whose XML says which page of which file holds each plane of each image. */
import { basename, dirname, isAbsolute, join } from 'node:path';
import { cellCount, denseLayout } from '../../model/box.js';
import type { ElementType } from '../../model/element-type.js';
import { decoding, GridInputError, unsupported } from '../../model/errors.js';
import { axisOf, type Geometry, SPACE, type StatedAxis } from '../../model/geometry.js';
import { convertUnit, parseUnit, quantityOf } from '../../model/units.js';
import { type ByteStore, openBytes, readUpTo } from '../../storage/bytes.js';
import { checkedShape } from '../format.js';
import { type Directory, readDirectories } from './directory.js';
import type { Counts } from './imagej.js';
import { pageShapeOf } from './page.js';
import { type Entries, textField } from './serialize.js';
import { type Choice, fullSize, plainSeries, type Series } from './series.js';
import { textOf } from './tags.js';
import { childrenOf, parseXml, type XmlElement } from './xml.js';

/** OME's word for a length in no known unit. With none stated, it would be µm. */
const NO_UNIT = 'reference frame';
const SCHEMA = 'http://www.openmicroscopy.org/Schemas/OME/2016-06';

async function usingFile<Result>(
  path: string,
  use: (store: ByteStore) => Promise<Result>,
): Promise<Result> {
  const store = await openBytes(path);
  return decoding(path, 'OME-TIFF', () => use(store)).finally(store.close);
}

/** The path of a file that another names, which must not lead out of their folder. */
function sibling(path: string, name: string): string {
  if (isAbsolute(name) || name.split(/[\\/]/).includes('..')) {
    throw new GridInputError(
      `${path} refers to ${JSON.stringify(name)}, outside its folder, which is not read.`,
    );
  }
  return join(dirname(path), name);
}

function statedBy(pixels: XmlElement): StatedAxis[] {
  const firstPlane = childrenOf(pixels, 'Plane').find((plane) =>
    [...'ZCT'].every((axis) => Number(plane[`The${axis}`]) === 0),
  );
  const unitIn = (text: unknown): string | null => (text === NO_UNIT ? null : parseUnit(text));
  const space = [...'XYZ'].flatMap((letter): StatedAxis[] => {
    const spacing = Number(pixels[`PhysicalSize${letter}`]);
    const unit = unitIn(pixels[`PhysicalSize${letter}Unit`] ?? 'µm');
    const place = Number(firstPlane?.[`Position${letter}`]);
    const placeUnit = unitIn(firstPlane?.[`Position${letter}Unit`]);
    const origin = placeUnit === unit ? place : convertUnit(place, placeUnit, unit);
    return spacing ? [{ axis: letter.toLowerCase(), spacing, unit, origin }] : [];
  });
  const [interval, unit] = [Number(pixels.TimeIncrement), unitIn(pixels.TimeIncrementUnit ?? 's')];
  return interval ? [...space, { axis: 't', spacing: interval, unit }] : space;
}

/** @param pagesIn The pages of the file that a TiffData element names. */
async function seriesOf(
  path: string,
  pixels: XmlElement,
  pagesIn: (data: XmlElement) => Promise<readonly Directory[]>,
): Promise<Series> {
  const parts = childrenOf(pixels, 'TiffData');
  const some = await pagesIn(parts[0] ?? {});
  const [samples = 1, width, height, , planes = 1] = pageShapeOf(
    some[Number(parts[0]?.IFD ?? 0)] ?? some[0]!,
  );
  // The description outlives an edit that changes the size, but is then of another image.
  if (Number(pixels.SizeX) !== width || Number(pixels.SizeY) !== height)
    return plainSeries(fullSize(some));

  const order = /^XY(?!.*(.).*\1)([ZCT]{3})$/.exec(String(pixels.DimensionOrder))?.[2];
  if (!order) throw new Error('its OME-XML has no DimensionOrder');
  // The samples of a pixel count among the channels, but share a page.
  const lengthOf = (axis: string): number =>
    Math.ceil(Number(pixels[`Size${axis}`]) / (axis === 'C' ? samples * planes : 1));
  const lengths = checkedShape(path, [...order].map(lengthOf));
  const found = new Map<number, Directory>();
  for (const data of parts.length > 0 ? parts : [{}]) {
    const pages = await pagesIn(data);
    const place = [...order].map((axis) => Number(data[`First${axis}`] ?? 0));
    const [start, page] = [denseLayout(lengths, place).offset, Number(data.IFD ?? 0)];
    const count = Number(data.PlaneCount ?? data.NumPlanes ?? (data.IFD ? 1 : 0)) || pages.length;
    pages
      .slice(page, page + count)
      .forEach((directory, step) => found.set(start + step, directory));
  }
  const directories: Directory[] = [];
  while (directories.length < cellCount(lengths)) {
    const directory = found.get(directories.length);
    if (!directory) {
      throw new GridInputError(
        `${path} describes ${cellCount(lengths)} planes, but plane ${directories.length} is in no ` +
          'page. If the acquisition was stopped early, save the planes that it has as a new file.',
      );
    }
    directories.push(directory);
  }
  const further = lengths.map((length, index) => ({ axis: order[index]!.toLowerCase(), length }));
  return { directories, further, stated: statedBy(pixels) };
}

/** The XML in a file's first page, or in the companion to which that points. */
async function xmlOf({
  file,
  tags,
}: Directory): Promise<{ own: XmlElement; whole: XmlElement } | undefined> {
  const rootOf = (text: string): XmlElement | undefined =>
    /<(\w+:)?OME[\s>]/.test(text) ? childrenOf(parseXml(text), 'OME')[0] : undefined;
  const own = rootOf(textOf(tags.ImageDescription));
  const companion = childrenOf(own, 'BinaryOnly')[0]?.MetadataFile;
  if (typeof companion !== 'string') return own && { own, whole: own };
  const text = await usingFile(sibling(file.name, companion), async (store) =>
    /\.tiff?$|\.(tf[28]|btf)$/i.test(companion)
      ? textOf((await readDirectories(store))[0]!.tags.ImageDescription)
      : String(await readUpTo(store, 0, store.size)),
  );
  return { own: own!, whole: rootOf(text) ?? {} };
}

/** The images of an OME-TIFF file; none for any other. */
export async function omeChoicesOf(directories: readonly Directory[]): Promise<Choice[]> {
  const path = directories[0]!.file.name;
  const { own, whole } = (await xmlOf(directories[0]!)) ?? {};
  if (JSON.stringify(whole?.StructuredAnnotations ?? '').includes('ModuloAlongZ')) {
    throw unsupported(
      path,
      "OME's ModuloAlongZ, which folds another axis into z",
      'Export each volume on its own.',
    );
  }
  const images = childrenOf(whole, 'Image').flatMap((image) =>
    childrenOf(image, 'Pixels').map((pixels) => ({ title: String(image.Name ?? ''), pixels })),
  );
  const linkOf = (data: XmlElement): XmlElement | undefined => childrenOf(data, 'UUID')[0];
  const links = images.flatMap(({ pixels }) => childrenOf(pixels, 'TiffData').map(linkOf));
  // A lone file is whole even after it is renamed.
  const isAlone = new Set(links.map((link) => link?.FileName)).size === 1;

  const files = new Map<string, Promise<readonly Directory[]>>();
  async function pagesIn(data: XmlElement): Promise<readonly Directory[]> {
    const link = linkOf(data);
    const name = String(link?.FileName ?? basename(path));
    if (isAlone || name === basename(path) || (own?.UUID && link?.['#text'] === own.UUID))
      return directories;
    if (!files.has(name)) files.set(name, usingFile(sibling(path, name), readDirectories));
    return files.get(name)!;
  }

  const titles = new Set(images.map(({ title }) => title));
  const areTitled =
    titles.size === images.length && [...titles].every((title) => /^[^\p{C}]+$/u.test(title));
  return images.map(({ title, pixels }, index) => ({
    name: areTitled ? title : String(index),
    note: [...'XYZCT'].map((axis) => Number(pixels[`Size${axis}`])).join('x'),
    load: () => seriesOf(path, pixels, pagesIn),
  }));
}

function element(name: string, attributes: Record<string, unknown>, content = ''): string {
  const pairs = Object.entries(attributes)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([key, value]) => ` ${key}="${value}"`);
  return `<${name}${pairs.join('')}>${content}</${name}>`;
}

/** The tags of the first page of an OME-TIFF file. */
export function omeEntries(
  counts: Counts,
  geometry: Geometry,
  page: { width: number; height: number; samples: number; type: ElementType },
): Entries {
  const sizes: Record<string, unknown> = {};
  const position: Record<string, unknown> = {};
  for (const [index, axis] of [...SPACE].entries()) {
    const { spacing, unit } = axisOf(geometry, axis);
    if (spacing === null) continue;
    const [letter, place] = [axis.toUpperCase(), geometry.origin?.[index] ?? null];
    const symbol = quantityOf(unit) === 'length' ? unit : NO_UNIT;
    Object.assign(sizes, {
      [`PhysicalSize${letter}`]: spacing,
      [`PhysicalSize${letter}Unit`]: symbol,
    });
    if (place !== null)
      Object.assign(position, { [`Position${letter}`]: place, [`Position${letter}Unit`]: symbol });
  }
  const time = axisOf(geometry, 't');
  const isTimed = time.spacing !== null && quantityOf(time.unit) === 'time';
  const floats: Partial<Record<ElementType, string>> = { f32: 'float', f64: 'double' };
  const channels = Array.from({ length: counts.c }, (_, index) =>
    element('Channel', { ID: `Channel:0:${index}`, SamplesPerPixel: page.samples }),
  );
  const pixels = element(
    'Pixels',
    {
      ID: 'Pixels:0',
      DimensionOrder: 'XYCZT',
      Type: floats[page.type] ?? page.type.replace('i', 'int').replace('u', 'uint'),
      ...{ SizeX: page.width, SizeY: page.height },
      ...{ SizeC: counts.c * page.samples, SizeZ: counts.z, SizeT: counts.t },
      Interleaved: page.samples > 1,
      ...sizes,
      ...(isTimed && { TimeIncrement: time.spacing, TimeIncrementUnit: time.unit }),
    },
    channels.join('') +
      element('TiffData', { IFD: 0, PlaneCount: counts.c * counts.z * counts.t }) +
      (Object.keys(position).length > 0
        ? element('Plane', { TheZ: 0, TheT: 0, TheC: 0, ...position })
        : ''),
  );
  const ome = element(
    'OME',
    { xmlns: SCHEMA, Creator: 'Halocline' },
    element('Image', { ID: 'Image:0' }, pixels),
  );
  return { ImageDescription: textField(`<?xml version="1.0" encoding="UTF-8"?>${ome}`) };
}
