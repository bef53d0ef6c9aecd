import type { StoredArray } from '../formats/format.js';
import { cellCount, formatShape } from '../model/box.js';
import { bytesPerCell } from '../model/element-type.js';
import { formatBytes, GridInputError } from '../model/errors.js';
import { renameAxes, withoutUnknown } from '../model/geometry.js';
import type { GridFile } from '../model/grid.js';
import type { OpenOptions } from '../model/options.js';
import { axesOf, furtherAxes, reorderAxes, spaceFirst } from '../model/views.js';

/** Formats that leave out empty chunks can claim any size. From here on, it is not believed. */
const MAX_GRID_BYTES = 2 ** 49;

/** Puts a stored array's axes in the order x, y, z, and then the rest. */
export function present(path: string, array: StoredArray, options: OpenOptions): GridFile {
  const { grid, format, numberType, unlikeSlices, columns, close } = array;
  const bytes = cellCount(grid.shape) * bytesPerCell(grid.type);
  if (bytes >= MAX_GRID_BYTES) {
    throw new GridInputError(
      `${path} claims to be ${formatShape(grid.shape)} cells, or ${formatBytes(bytes)}. ` +
        `The limit is ${formatBytes(MAX_GRID_BYTES)}; its header is probably damaged.`,
    );
  }
  const storedAxes =
    options.axes === undefined ? axesOf(grid) : namedAxes(path, array, options.axes);
  const axes = spaceFirst(storedAxes);
  const view = reorderAxes(
    { ...grid, metadata: renameAxes(grid.metadata, storedAxes) },
    storedAxes,
    axes,
  );
  const metadata = withoutUnknown({
    ...view.metadata,
    axes,
    ...(storedAxes !== axes && { storedAxes }),
  });
  const { shape, type, tile, read } = view;
  return {
    name: path,
    shape,
    type,
    metadata,
    ...(tile && { tile }),
    read,
    format,
    numberType,
    ...(unlikeSlices && options.axes === undefined && { unlikeSlices }),
    ...(columns?.length && { columns }),
    close,
    [Symbol.asyncDispose]: close,
  };
}

/** The user's letters for a file's axes, fastest first. */
function namedAxes(path: string, { grid, listsFastestFirst }: StoredArray, text: string): string {
  const inFileOrder = <Item>(items: readonly Item[]): readonly Item[] =>
    listsFastestFirst ? items : items.toReversed();
  const given = [...text.toLowerCase().replace(/[\s,]/g, '')];
  // One input may serve every member of another's batch, and so lack those axes.
  const ofSpace = given.filter((letter) => 'xyz'.includes(letter));
  const letters = ofSpace.length === grid.shape.length ? ofSpace : given;
  const axes = inFileOrder(letters).join('');
  const spatial = spaceFirst(axes).slice(0, axes.length - furtherAxes(axes).length);
  const valid = /^[a-z]+$/.test(axes) && new Set(letters).size === letters.length;
  if (valid && letters.length === grid.shape.length && ['x', 'xy', 'xyz'].includes(spatial)) {
    return axes;
  }
  throw new GridInputError(
    `The axes "${text}" do not fit ${path}, whose shape is (${inFileOrder(grid.shape).join(', ')}). ` +
      `Give each axis its own letter: x, y and z for space, as far as there are any, and others ` +
      `such as t or c for the rest. The default here is ${inFileOrder([...axesOf(grid)]).join('')}.`,
  );
}
