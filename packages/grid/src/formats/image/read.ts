/** Reads PNG and JPEG, whose one plane is decoded whole. */
import { cellCount, denseLayout } from '../../model/box.js';
import { bytesPerCell } from '../../model/element-type.js';
import { decoding } from '../../model/errors.js';
import { geometryOfAxes } from '../../model/geometry.js';
import { openBytes, readUpTo } from '../../storage/bytes.js';
import { decode } from '../../storage/encoding.js';
import { checkedShape, type Reader } from '../format.js';
import { tiledGrid } from '../tiled-grid.js';
import { aligned, requireDecodableSize } from './codecs.js';
import { exifOrientation, upright } from './orientation.js';

const planeFormats = {
  PNG: { start: '8950', load: () => import('../png.js') },
  JPEG: { start: 'ffd8', load: () => import('../jpeg.js') },
};

/** @param named The format that a file's name gives. Downloads often bear the other's. */
export function planeReader(named: keyof typeof planeFormats): Reader {
  return async ({ path }) => {
    const store = await openBytes(path);
    const load = async (): Promise<Buffer> => {
      requireDecodableSize(path, store.size);
      return readUpTo(store, 0, store.size);
    };
    const bytes = await load().finally(store.close);
    const other = named === 'PNG' ? 'JPEG' : 'PNG';
    const format = bytes.toString('hex', 0, 2) === planeFormats[other].start ? other : named;
    const { inspect } = await planeFormats[format].load();
    const plane = await decoding(path, format, () => inspect(path, bytes));
    const { channels, type, stated = [], colours, isBilevel } = plane;
    const size = checkedShape(path, [plane.width, plane.height]);
    const [shape, axes] = channels > 1 ? [[channels, ...size], 'cxy'] : [size, 'xy'];
    const byteCount = cellCount(shape) * bytesPerCell(type);
    requireDecodableSize(path, byteCount);
    const metadata = {
      ...geometryOfAxes(
        [...axes].map((axis) => stated.find((entry) => entry.axis === axis) ?? { axis }),
      ),
      ...{ yDown: true, pixelType: type },
      ...(colours && { headers: { colours } }),
      ...(isBilevel && { headers: { png: { isBilevel } } }),
    };
    const stored = tiledGrid({ name: path, shape, type, metadata }, shape, () =>
      decoding(path, format, async () => {
        const samples = await plane.decode();
        if (samples.length !== byteCount) throw new Error('its pixels do not fit its header');
        const cells = decode({ stored: type }, type === 'u8' ? samples : aligned(samples));
        return { cells, layout: denseLayout(shape) };
      }),
    );
    const grid = upright(stored, await exifOrientation(plane.exif));
    return { grid, format, numberType: type, close: async () => {} };
  };
}
