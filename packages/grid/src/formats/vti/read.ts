import { arrayGrid } from '../../memory/memory-grid.js';
import { type Box, cellCount, originWithin } from '../../model/box.js';
import { allocateCells } from '../../model/element-type.js';
import { decoding, unsupported } from '../../model/errors.js';
import type { ReadableGrid } from '../../model/grid.js';
import { checkedRegion, regionWithin } from '../../model/region.js';
import { axisView } from '../../model/views.js';
import {
  type ByteStore,
  closingOnFailure,
  openBytes,
  readUpTo,
  windowOf,
} from '../../storage/bytes.js';
import { decodedType, encodedSize, unreadableType } from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import {
  checkedShape,
  chooseMember,
  type Member,
  type Reader,
  type ReadRequest,
  type StoredArray,
} from '../format.js';
import { arrayBytes } from './binary.js';
import { geometryOf } from './geometry.js';
import { vtkTypes } from './types.js';
import { childrenOf, type Element, fromBase64, numbersOf, requireShortText, split } from './xml.js';

/** The arrays that VTK adds for its own bookkeeping. */
const BOOKKEEPING = /^vtk(Ghost|ValidPointMask|Original)/;

interface DataArray extends Member {
  readonly onCells: boolean;
  readonly element: Element;
}

/** A piece's arrays. One on cells that shares its name with one on points is `cells/NAME`. */
function arraysOf(piece: Element): DataArray[] {
  const [points, cells] = ['PointData', 'CellData'].map((place) =>
    childrenOf(childrenOf(piece, place)[0], 'DataArray'),
  ) as [Element[], Element[]];
  return [...points, ...cells].map((element, index) => {
    const onCells = index >= points.length;
    const isShared = onCells && points.some(({ Name }) => Name === element.Name);
    const name = `${isShared ? 'cells/' : ''}${element.Name ?? index}`;
    return { name, rank: 0, auxiliary: BOOKKEEPING.test(String(element.Name)), onCells, element };
  });
}

/** The values that an extent holds, with their components as the first axis. */
function boxOf(name: string, extent: unknown, { onCells, element }: DataArray): Box {
  const bounds = numbersOf(extent);
  const size = [0, 2, 4].map((low) => {
    const steps = bounds[low + 1]! - bounds[low]!;
    return onCells && steps > 0 ? steps : steps + 1;
  });
  return {
    origin: [0, bounds[0]!, bounds[2]!, bounds[4]!],
    size: checkedShape(name, [Number(element.NumberOfComponents ?? 1), ...size]),
  };
}

function overlap(a: Box, b: Box): Box {
  const origin = a.origin.map((start, axis) => Math.max(start, b.origin[axis]!));
  const endOf = (box: Box, axis: number): number => box.origin[axis]! + box.size[axis]!;
  return {
    origin,
    size: origin.map((start, axis) =>
      Math.max(0, Math.min(endOf(a, axis), endOf(b, axis)) - start),
    ),
  };
}

/** One grid of pieces that together fill a box. */
function assembled(whole: Box, pieces: readonly { box: Box; grid: ReadableGrid }[]): ReadableGrid {
  const grid = { ...pieces[0]!.grid, shape: whole.size };
  if (pieces.reduce((sum, { box }) => sum + cellCount(box.size), 0) < cellCount(whole.size)) {
    throw new Error('its pieces do not fill its extent');
  }
  const read: ReadableGrid['read'] = async (box, cells, layout) => {
    const target = checkedRegion(grid, box, cells, layout);
    for (const piece of pieces) {
      const bounds = { origin: originWithin(whole, piece.box), size: piece.box.size };
      const part = overlap(box, bounds);
      if (cellCount(part.size) === 0) continue;
      const inPiece = { origin: originWithin(bounds, part), size: part.size };
      await piece.grid.read(inPiece, cells, regionWithin(target, box, part).layout);
    }
  };
  return { ...grid, read };
}

/** @param held Gathers the stores that the grid reads from. */
async function openImage(
  request: ReadRequest,
  store: ByteStore,
  held: ByteStore[],
): Promise<Omit<StoredArray, 'close'>> {
  const { name } = store;
  const { root, appended, isRaw } = await split(store);
  const [image] = childrenOf(root, 'ImageData');
  const pieces = childrenOf(image, 'Piece');
  if (!image || pieces.length === 0) throw new Error('it has no piece');
  if (image.TimeValues)
    throw unsupported(name, 'TimeValues', 'Save each time in a file of its own.');
  const chosen = chooseMember(request, arraysOf(pieces[0]!));
  const stored = vtkTypes[String(chosen.element.type)];
  if (!stored) throw unreadableType(name, String(chosen.element.type));
  const encoding = { stored, bigEndian: root.byte_order === 'BigEndian' };

  async function encodedBytes({ format, offset, '#text': text }: Element): Promise<ByteStore> {
    if (format === 'binary') return fromBase64(name, String(text));
    if (!appended) throw new Error('its appended data is missing');
    const data = windowOf(appended, Number(offset), appended.size - Number(offset));
    if (isRaw) return data;
    requireShortText(data);
    return fromBase64(name, (await readUpTo(data, 0, data.size)).toString('latin1'));
  }

  async function gridOf(element: Element, { size: shape }: Box): Promise<ReadableGrid> {
    if (element.format === 'ascii') {
      const numbers = numbersOf(element['#text']);
      if (numbers.length !== cellCount(shape))
        throw new Error(`an array has ${numbers.length} values`);
      const cells = allocateCells(decodedType(encoding), numbers.length);
      cells.set(numbers);
      const misfit = numbers.findIndex((value, index) => value !== cells[index]);
      if (misfit >= 0 && !decodedType(encoding).startsWith('f'))
        throw new Error(`an array of ${element.type} holds ${numbers[misfit]}`);
      return arrayGrid(cells, shape);
    }
    const bytes = await arrayBytes(
      await encodedBytes(element),
      root,
      cellCount(shape) * encodedSize(encoding),
    );
    held.push(bytes);
    return flatGrid(bytes, { start: 0, shape, encoding });
  }

  const parts = [];
  for (const piece of pieces) {
    const array = arraysOf(piece).find((other) => other.name === chosen.name);
    if (!array) throw new Error(`a piece lacks ${chosen.name}`);
    const box = boxOf(name, piece.Extent, chosen);
    parts.push({ box, grid: await gridOf(array.element, box) });
  }
  // A file with one piece may be a part of a larger, parallel one.
  const extent = pieces.length === 1 ? pieces[0]!.Extent : image.WholeExtent;
  const whole = boxOf(name, extent, chosen);
  const rank = Math.max(
    1,
    whole.size.findLastIndex((length) => length > 1),
  );
  const kept = [0, 1, 2, 3].slice(whole.size[0] === 1 ? 1 : 0, rank + 1);
  const bounds = numbersOf(extent);
  const first = [0, 2, 4].map(
    (low) => bounds[low]! + (chosen.onCells && bounds[low + 1]! > bounds[low]! ? 0.5 : 0),
  );
  const metadata = geometryOf(image, kept.map((axis) => 'cxyz'[axis]).join(''), first);
  const grid = { ...axisView(assembled(whole, parts), kept), name, metadata };
  return { grid, format: 'VTK image data', numberType: stored };
}

export const read: Reader = async (request) => {
  const store = await openBytes(request.path);
  const held = [store];
  const close = async (): Promise<void> => {
    for (const bytes of held) await bytes.close();
  };
  return closingOnFailure({ close }, async () => ({
    ...(await decoding(request.path, 'VTK image data', () => openImage(request, store, held))),
    close,
  }));
};
