import { decoding, GridInputError } from '../../model/errors.js';
import { geometryOfAxes, withoutUnknown } from '../../model/geometry.js';
import type { GridMetadata } from '../../model/grid.js';
import { axisView } from '../../model/views.js';
import { type ByteStore, closingOnFailure, openBytes } from '../../storage/bytes.js';
import {
  checkedShape,
  chooseMember,
  type Reader,
  type ReadRequest,
  type StoredArray,
} from '../format.js';
import type { Colours } from '../image/colours.js';
import { upright } from '../image/orientation.js';
import { rescale } from '../rescale.js';
import { type Directory, readDirectories } from './directory.js';
import { geoHeaderOf, mapGeometryOf, unpackBands } from './geotiff.js';
import { imageJSeries, isImageJ } from './imagej.js';
import { masked, maskOf } from './mask.js';
import { omeChoicesOf } from './ome.js';
import { type Page, pageOf, signatureOf } from './page.js';
import { pagesGrid } from './pages-grid.js';
import { choicesOf, type Dimension, type Series, statedByResolution } from './series.js';
import { CMYK, WHITE_IS_ZERO } from './tags.js';

/** The letters of a page's five axes. */
const PAGE_AXES = ['c', 'x', 'y', undefined, 'c'];

async function chosenSeries(
  request: ReadRequest,
  directories: readonly Directory[],
): Promise<Series> {
  const ome = await omeChoicesOf(directories);
  const choices = (ome.length > 0 ? ome : choicesOf(directories)).map((choice) => ({
    ...choice,
    rank: 0,
  }));
  // An image that has a name has a number too.
  const isNamed = choices.some(({ name }) => name === request.member);
  const numbered = isNamed ? undefined : choices[Number(request.member)];
  const series = await (numbered ?? chooseMember(request, choices)).load();
  return ome.length === 0 && isImageJ(series.directories[0]!)
    ? imageJSeries(series.directories)
    : series;
}

/** The axes to keep, by their places among a page's and the stack's, each with a letter of its own. */
function lettersOf({ shape }: Page, { further, pageAxes = [] }: Series): Map<number, string> {
  const named = [...pageAxes];
  const all = [...named, ...further.map(({ axis }) => axis)];
  const isRenamed = all.includes('x') && all.includes('y');
  const dimensions: Dimension[] = [
    ...shape.map((length, place) => {
      const stated = length > 1 ? named.shift() : undefined;
      if (!isRenamed) return { length, axis: PAGE_AXES[place] };
      return { length, axis: length > 1 ? (stated ?? PAGE_AXES[place]) : undefined };
    }),
    ...further,
  ];
  const kept = [...dimensions.entries()].filter(
    ([place, { axis, length }]) =>
      length !== 1 || (place < shape.length && (axis === 'x' || axis === 'y')),
  );
  const spare = [...'ztuvws'].filter((letter) => !kept.some(([, { axis }]) => axis === letter));
  const letters = new Map<number, string>();
  for (const [place, { axis }] of kept) {
    if (!axis) letters.set(place, spare.shift() ?? 'r');
    else letters.set(place, [...letters.values()].includes(axis) ? spare.pop()! : axis);
  }
  return letters;
}

function coloursIn({ tags, shape }: Page, axes: string): Colours | undefined {
  const [photometric] = tags.PhotometricInterpretation ?? [];
  if (photometric === CMYK) return 'CMYK';
  if (axes.includes('c') && shape[0]! * shape[4]! === 1) return 'channels';
  return photometric === WHITE_IS_ZERO ? 'inverted grey' : undefined;
}

function metadataOf(first: Page, series: Series, axes: string, isMasked: boolean): GridMetadata {
  const { stated = statedByResolution(first.tags), placement } =
    mapGeometryOf(first.tags) ?? series;
  const headers = withoutUnknown({
    geotiff: geoHeaderOf(first.tags, isMasked),
    colours: coloursIn(first, axes),
  });
  return {
    ...geometryOfAxes(
      [...axes].map((axis) => stated.find((entry) => entry.axis === axis) ?? { axis }),
    ),
    ...placement,
    yDown: true,
    ...(Object.keys(headers).length > 0 && { headers }),
  };
}

async function openSeries(request: ReadRequest, store: ByteStore): Promise<StoredArray> {
  const directories = await readDirectories(store);
  const series = await chosenSeries(request, directories);
  const pages = series.directories.map(pageOf);
  const first = pages[0]!;
  const odd = pages.find((page) => signatureOf(page) !== signatureOf(first));
  if (odd) {
    throw new GridInputError(
      `${store.name} is not a stack: one plane is ${signatureOf(first)}, but another is ${signatureOf(odd)}.`,
    );
  }
  const mask = pages.length === 1 && first.file === store && maskOf(first, directories);
  const letters = lettersOf(first, series);
  const whole = pagesGrid(
    store,
    pages,
    checkedShape(
      store.name,
      series.further.map(({ length }) => length),
    ).slice(0, series.further.length),
  );
  const view = axisView(whole, [...letters.keys()]);
  checkedShape(store.name, view.shape);
  const metadata = {
    ...metadataOf(first, series, [...letters.values()].join(''), !!mask),
    pixelType: view.type,
  };
  const stored = { ...view, metadata };
  const scaled = series.scaling ? rescale(stored, series.scaling) : unpackBands(stored, first.tags);
  const values = mask ? masked(scaled, store, mask) : scaled;
  return {
    // A map's transform is of the cells as they are stored.
    grid: geoHeaderOf(first.tags) ? values : upright(values, first.tags.Orientation?.[0]),
    format: 'TIFF',
    numberType: first.stored,
    files: [...new Set(pages.map(({ file }) => file.name))],
    close: store.close,
  };
}

export const read: Reader = async (request) => {
  const store = await openBytes(request.path);
  return closingOnFailure(store, () =>
    decoding(store.name, 'TIFF', () => openSeries(request, store)),
  );
};
