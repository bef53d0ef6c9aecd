/** What PNG and JPEG share: one plane of pixels, which is decoded and encoded whole. */
import { writeFile } from 'node:fs/promises';
import { arrayGrid } from '../../memory/memory-grid.js';
import { cellCount } from '../../model/box.js';
import { allocateCells, type ElementType } from '../../model/element-type.js';
import { GridInputError } from '../../model/errors.js';
import type { StatedAxis } from '../../model/geometry.js';
import type { CreateOptions } from '../../model/options.js';
import { axesOf } from '../../model/views.js';
import { onFile } from '../../storage/system-errors.js';
import type { WriteRequest, Writer } from '../format.js';
import { type Colours, coloursOf } from './colours.js';

type PixelType = 'u8' | 'u16';

export interface PlaneSize {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
}

/** What a file's header says of its image. */
export interface Plane extends PlaneSize {
  readonly type: PixelType;
  readonly exif?: Uint8Array | undefined;
  readonly stated?: readonly StatedAxis[];
  readonly colours?: Colours | undefined;
  readonly isBilevel?: boolean;
  /** Its samples, those of a pixel side by side. */
  decode(): Promise<Uint8Array>;
}

const MAX_CHANNELS = 4;

function asPixelType(type: ElementType | undefined): PixelType | undefined {
  return type === 'u8' || type === 'u16' ? type : undefined;
}

/** Whether an image file holds a grid's cells, and not a figure: it is in colour, or stored as pixels. */
export function holdsCells(options: CreateOptions): boolean {
  const axes = [...axesOf(options)];
  const longAxes = axes.filter((_, axis) => options.shape[axis]! > 1).join('');
  const channels = options.shape[axes.indexOf('c')] ?? 1;
  const isImage = /^x?y?c?$/.test(longAxes) && channels <= MAX_CHANNELS;
  return isImage && (channels > 1 || asPixelType(options.storedType) !== undefined);
}

export function saveBytes({ name, path }: WriteRequest, bytes: Uint8Array): Promise<void> {
  return onFile('write', name, () => writeFile(path, bytes));
}

/**
 * A writer of the cells themselves, as the pixels of a grey or colour image.
 *
 * @param encoderFor Refuses an image that the format cannot hold, before there are any cells.
 */
export function cellWriter(
  encoderFor: (
    request: WriteRequest,
    image: PlaneSize & { readonly type: PixelType },
  ) => (cells: Uint8Array | Uint16Array) => Uint8Array | Promise<Uint8Array>,
): Writer {
  return {
    joinable: false,
    arrange: () => 'cxy',
    async create(request) {
      const { name, shape, metadata, options } = request;
      const [channels = 1, width = 1, height = 1] = shape;
      if (channels > 1 && coloursOf(metadata) === 'CMYK') {
        throw new GridInputError(
          `Cannot write ${name}: its channels are CMYK, and would pass for RGBA. Write a .tif file.`,
        );
      }
      const type =
        asPixelType(options.storedType) ??
        asPixelType(metadata.pixelType) ??
        asPixelType(options.type) ??
        'u8';
      const encode = encoderFor(request, { width, height, channels, type });
      const grid = arrayGrid(
        allocateCells(type, cellCount(shape)) as Uint8Array | Uint16Array,
        shape,
      );
      const finish = async (): Promise<void> => saveBytes(request, await encode(grid.data));
      return { grid, finish, close: async () => {} };
    },
  };
}
