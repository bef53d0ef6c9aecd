import { cellCount, formatShape } from '../model/box.js';
import { bytesPerCell, elementTypes } from '../model/element-type.js';
import { GridInputError } from '../model/errors.js';
import { closingOnFailure, openBytes } from '../storage/bytes.js';
import { flatGrid } from '../storage/flat-grid.js';
import { createFlat } from './flat-writer.js';
import { checkedShape, likeInput, type Reader, type Writer } from './format.js';

/** Raw binary. The member, as in `scan.raw:u16` or `scan.raw:u16be`, states the type. */
export const read: Reader = async ({ path, member, options: { raw } }) => {
  const store = await openBytes(path);
  return closingOnFailure(store, () => {
    if (!raw?.shape) {
      throw new GridInputError(
        `${path} is raw binary, which does not say its shape. State it, as in \`raw: { shape: [256, 256, 128] }\`.`,
      );
    }
    const stated = member?.toLowerCase().replace(/[bl]e$/, '') ?? raw.type ?? 'f32';
    const type = elementTypes.find((candidate) => candidate === stated);
    if (!type) {
      throw new GridInputError(
        `${path}:${member} names no number type. Use one of ${elementTypes.join(', ')}, with "be" after it for big-endian.`,
      );
    }
    const shape = checkedShape(path, raw.shape);
    const needed = cellCount(shape) * bytesPerCell(type);
    if (needed !== store.size) {
      const fitting = elementTypes.filter(
        (other) => cellCount(shape) * bytesPerCell(other) === store.size,
      );
      const advice = fitting.map((other) => `${path}:${other}`).join(' or ');
      throw new GridInputError(
        `${path} has ${store.size} bytes, but ${formatShape(shape)} cells of ${type} take ${needed}. ` +
          (advice
            ? `If it holds another type, say so: ${advice}.`
            : 'Check the shape, and that the file is whole.'),
      );
    }
    const encoding = { stored: type, bigEndian: /be$/i.test(member ?? '') };
    const grid = flatGrid(store, { start: 0, shape, encoding });
    return { grid, format: 'raw binary', numberType: type, close: store.close };
  });
};

export const writer: Writer = {
  joinable: true,
  arrange: likeInput,
  create: (request) => createFlat(request, {}),
};
