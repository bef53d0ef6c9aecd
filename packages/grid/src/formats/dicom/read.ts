import { cellCount, denseLayout } from '../../model/box.js';
import { copyRegion } from '../../model/copy.js';
import {
  allocateCells,
  bytesPerCell,
  type CellArray,
  type ElementType,
} from '../../model/element-type.js';
import { GridInputError } from '../../model/errors.js';
import { geometryOfAxes } from '../../model/geometry.js';
import { chooseMember, type Reader, type ReadRequest, type StoredArray } from '../format.js';
import type { Colours } from '../image/colours.js';
import { tiledGrid } from '../tiled-grid.js';
import { bodyOpener } from './dataset.js';
import type { Frame } from './frames.js';
import type { PixelFormat } from './pixel-format.js';
import { readFrame, valuesOf } from './pixels.js';
import { type Series, seriesIn } from './series.js';
import { volumeOf } from './volume.js';

function formatIn({ formats }: Series, { path }: Frame): PixelFormat {
  const format = formats.get(path)!;
  if (format instanceof Error) throw format;
  return format;
}

/** A look-up table takes the place of a slope and an intercept. */
function isRescaled(series: Series, frame: Frame): boolean {
  const { slope, intercept } = frame.scaling;
  return !formatIn(series, frame).table && (slope !== 1 || intercept !== 0);
}

/** A type that holds the values of all frames. */
function typeOf(series: Series): ElementType {
  const types = [...new Set(series.frames.map((frame) => valuesOf(formatIn(series, frame)).type))];
  if (types.length === 1 && !series.frames.some((frame) => isRescaled(series, frame)))
    return types[0]!;
  return types.every((type) => type === 'f32' || bytesPerCell(type) < 4) ? 'f32' : 'f64';
}

/** Gives the values of a series' frames. The slices of a mosaic share one decoding. */
function frameReader(series: Series, type: ElementType): (frame: Frame) => Promise<CellArray> {
  const withBody = bodyOpener();
  async function decodeValues(frame: Frame): Promise<CellArray> {
    const stored = await withBody(frame.path, (body) =>
      readFrame(body, formatIn(series, frame), frame.index),
    );
    if (!isRescaled(series, frame)) return stored;
    const [cells, { slope, intercept }] = [allocateCells(type, stored.length), frame.scaling];
    for (let at = 0; at < cells.length; at++) cells[at] = stored[at]! * slope + intercept;
    return cells;
  }
  let last: { frame: Frame; cells: Promise<CellArray> } | undefined;
  return (frame) => {
    if (last?.frame.path !== frame.path || last.frame.index !== frame.index) {
      last = { frame, cells: decodeValues(frame) };
    }
    return last.cells;
  };
}

/** One series among DICOM files. Nothing of their attributes is passed on but its geometry. */
export async function openSeries(
  request: ReadRequest,
  paths: readonly string[],
): Promise<StoredArray> {
  const name = request.path;
  const found = await seriesIn(paths);
  if (found.length === 0) {
    throw new GridInputError(
      `${name} is DICOM, but holds no image: it may be a report, a plan or an index, or be cut off. ` +
        'Name a file of a scan, or the folder of its series.',
    );
  }
  const series = chooseMember(
    request,
    found.map((choice) => ({ ...choice, rank: 0 })),
  );
  const type = typeOf(series);
  const { frames, placement, ...volume } = volumeOf(name, series.frames, series.frameAxis);
  const first = formatIn(series, frames[0]!);
  const { channels, type: pixelType } = valuesOf(first);
  const odd = frames.find((frame) => valuesOf(formatIn(series, frame)).channels !== channels);
  if (odd)
    throw new GridInputError(
      `${name} is not a volume: only one of ${frames[0]!.path} and ${odd.path} is in colour.`,
    );

  const [dx, dy] = frames[0]!.spacing ?? [];
  const { width, height } = first.mosaic ?? first;
  const plane = [
    ...(channels > 1 ? [{ axis: 'c', length: channels }] : []),
    { axis: 'x', length: width, spacing: dx, unit: dx ? 'mm' : null },
    { axis: 'y', length: height, spacing: dy, unit: dy ? 'mm' : null },
  ];
  const further = volume.further.filter(({ length }) => length > 1);
  const shape = [...plane, ...further].map(({ length }) => length);
  const colours: Colours | undefined =
    first.photometric === 'MONOCHROME1' ? 'inverted grey' : undefined;
  const metadata = {
    ...geometryOfAxes([...plane, ...further]),
    ...{ ...placement, yDown: true, pixelType },
    ...(colours && { headers: { colours } }),
  };
  const tile = shape.map((length, axis) => (axis < plane.length ? length : 1));
  const valuesIn = frameReader(series, type);
  const grid = tiledGrid({ name, shape, type, metadata }, tile, async (index) => {
    const frame = frames[denseLayout(shape.slice(plane.length), index.slice(plane.length)).offset]!;
    const cells = await valuesIn(frame);
    if (!frame.corner) return { cells, layout: denseLayout(tile) };
    // A copy, so that each cached slice does not keep the whole picture.
    const [size, picture] = [[channels, width, height], formatIn(series, frame)];
    const layout = denseLayout([channels, picture.width, picture.height], [0, ...frame.corner]);
    const slice = allocateCells(type, cellCount(size));
    copyRegion(size, { cells, layout }, { cells: slice, layout: denseLayout(size) });
    return { cells: slice, layout: denseLayout(tile) };
  });
  return { grid, format: 'DICOM', numberType: first.type, close: async () => {} };
}

export const read: Reader = (request) => openSeries(request, [request.path]);
