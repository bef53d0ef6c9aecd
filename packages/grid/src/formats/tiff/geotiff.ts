/** GeoTIFF's place on the map, and GDAL's tags for no data, scale and offset. */
import { shiftLayout } from '../../model/box.js';
import { axisOf, placement, placementIn } from '../../model/geometry.js';
import type { GridMetadata, ReadableGrid } from '../../model/grid.js';
import { checkedRegion } from '../../model/region.js';
import { axesOf } from '../../model/views.js';
import { rescale, type Scaling } from '../rescale.js';
import { type Entries, textField } from './serialize.js';
import type { Series } from './series.js';
import { type Tags, textOf } from './tags.js';
import { childrenOf, parseXml } from './xml.js';

/** What `headers.geotiff` holds: the map's coordinate system, and whether NaN marks no data. */
export type GeoHeader = Pick<Tags, 'GeoKeyDirectory' | 'GeoDoubleParams' | 'GeoAsciiParams'> & {
  readonly hasNoData?: boolean;
};

const [MODEL_TYPE, RASTER_TYPE, ANGULAR_UNITS, LINEAR_UNITS] = [1024, 1025, 2054, 3076];
const [GEOGRAPHIC, PIXEL_IS_POINT, DEGREE] = [2, 2, 9102];
/** By their EPSG codes. */
const units: Readonly<Record<number, string>> = {
  9001: 'm',
  9002: 'ft',
  9003: 'US survey foot',
  9036: 'km',
  9101: 'radian',
  [DEGREE]: 'degree',
};
const MAX_FLOAT = (2 - 2 ** -23) * 2 ** 127;

function keyOf({ GeoKeyDirectory: keys = [] }: GeoHeader, key: number): number | undefined {
  return keys.find((_, index) => index > 4 && index % 4 === 3 && keys[index - 3] === key);
}

/** How far into the first cell its centre is, in the raster's coordinates. */
function centreOf(header: GeoHeader): number {
  return keyOf(header, RASTER_TYPE) === PIXEL_IS_POINT ? 0 : 0.5;
}

/** The map's x and y as functions of a cell's i and j: two rows of three. */
function transformOf(tags: Tags): number[] | undefined {
  const { ModelTransformation: matrix, ModelPixelScale: scale, ModelTiepoint: tie } = tags;
  if (matrix?.length === 16) return [0, 1, 3, 4, 5, 7].map((index) => matrix[index]!);
  const [[dx, dy], [i = 0, j = 0, , x = NaN, y = NaN]] = [scale ?? [], tie ?? []];
  return dx && dy ? [dx, 0, x - i * dx, 0, -dy, y + j * dy] : undefined;
}

export function mapGeometryOf(tags: Tags): Pick<Series, 'stated' | 'placement'> | undefined {
  const transform = transformOf(tags);
  if (!transform) return undefined;
  const [xi = 0, xj = 0, x = 0, yi = 0, yj = 0, y = 0] = transform;
  const isGeographic = keyOf(tags, MODEL_TYPE) === GEOGRAPHIC;
  const unit =
    units[isGeographic ? (keyOf(tags, ANGULAR_UNITS) ?? DEGREE) : keyOf(tags, LINEAR_UNITS)!];
  const centre = centreOf(tags);
  return {
    stated: [
      { axis: 'x', spacing: Math.hypot(xi, yi), unit },
      { axis: 'y', spacing: Math.hypot(xj, yj), unit },
    ],
    placement: placement({
      origin: [x + centre * (xi + xj), y + centre * (yi + yj)],
      vectors: [
        [xi, yi],
        [xj, yj],
        [0, 0, 1],
      ],
    }),
  };
}

export function geoHeaderOf(tags: Tags, isMasked = false): GeoHeader | undefined {
  const { GeoKeyDirectory, GeoDoubleParams, GeoAsciiParams, GDAL_NODATA } = tags;
  if (!transformOf(tags)) return undefined;
  return { GeoKeyDirectory, GeoDoubleParams, GeoAsciiParams, hasNoData: isMasked || !!GDAL_NODATA };
}

export function noDataOf({ GDAL_NODATA }: Tags): number | undefined {
  const text = textOf(GDAL_NODATA).trim();
  return text ? Number(text.replace(/inf(inity)?$/i, 'Infinity')) : undefined;
}

/** A view with GDAL's scale and offset applied to each band, and no data as NaN. */
export function unpackBands(grid: ReadableGrid, tags: Tags): ReadableGrid {
  const noData = noDataOf(tags) ?? NaN;
  const missing = Number.isNaN(noData) ? [] : [grid.type === 'f32' ? Math.fround(noData) : noData];
  // The largest float is often written with six digits.
  if (grid.type === 'f32' && Math.abs(Math.abs(noData) / MAX_FLOAT - 1) < 1e-5) {
    missing.push(Math.sign(noData) * MAX_FLOAT);
  }
  const xml = tags.GDAL_METADATA && parseXml(textOf(tags.GDAL_METADATA));
  const items = childrenOf(childrenOf(xml, 'GDALMetadata')[0], 'Item');
  const factors = new Map(
    items.map((item) => [`${item.role} ${item.sample}`, Number(item['#text'])]),
  );
  const scalings = Array.from({ length: tags.SamplesPerPixel?.[0] ?? 1 }, (_, band): Scaling => {
    return {
      slope: factors.get(`scale ${band}`) ?? 1,
      intercept: factors.get(`offset ${band}`) ?? 0,
      missing,
    };
  });
  if (new Set(scalings.map(({ slope, intercept }) => `${slope} ${intercept}`)).size === 1) {
    return rescale(grid, scalings[0]!);
  }

  const bands = scalings.map((scaling) => rescale(grid, scaling));
  const axis = axesOf(grid).indexOf('c');
  const read: ReadableGrid['read'] = async (box, cells, given) => {
    const { layout } = checkedRegion(grid, box, cells, given);
    for (let step = 0; step < box.size[axis]!; step++) {
      const band = box.origin[axis]! + step;
      const part = { origin: box.origin.with(axis, band), size: box.size.with(axis, 1) };
      await bands[band]!.read(
        part,
        cells,
        shiftLayout(layout, box.size.map(() => 0).with(axis, step)),
      );
    }
  };
  return { ...bands.find((band) => band !== grid)!, read };
}

/** The tags that put an output where its GeoTIFF input was; none if it had no such input. */
export function geoEntries(metadata: GridMetadata, isFloat: boolean): Entries | undefined {
  const header = metadata.headers?.geotiff as GeoHeader | undefined;
  const [dx, dy] = [axisOf(metadata, 'x').spacing, axisOf(metadata, 'y').spacing];
  const { origin, vectors } = placementIn(metadata);
  if (!header || !dx || !dy || !vectors || metadata.frame) return undefined;
  const [xi = 0, yi = 0] = vectors[0]!.map((part) => part * dx);
  const [xj = 0, yj = 0] = vectors[1]!.map((part) => part * dy);
  const centre = centreOf(header);
  const [x, y] = [(origin?.[0] ?? 0) - centre * (xi + xj), (origin?.[1] ?? 0) - centre * (yi + yj)];
  const isNorthUp = !origin || (xi > 0 && yj < 0 && xj === 0 && yi === 0);
  return {
    ...(isNorthUp
      ? {
          ModelPixelScale: ['double', [dx, dy, 0]],
          ModelTiepoint: ['double', origin && [0, 0, 0, x, y, 0]],
        }
      : { ModelTransformation: ['double', [xi, xj, 0, x, yi, yj, 0, y, 0, 0, 0, 0, 0, 0, 0, 1]] }),
    GeoKeyDirectory: ['short', header.GeoKeyDirectory],
    GeoDoubleParams: ['double', header.GeoDoubleParams],
    GeoAsciiParams: ['text', header.GeoAsciiParams],
    GDAL_NODATA: textField(header.hasNoData && isFloat ? 'nan' : undefined),
  };
}
