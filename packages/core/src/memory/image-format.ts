import type { TypedArrayType } from './typed-array.js';

/** How many channels each order has. */
export const channelCounts: Readonly<Record<ChannelOrder, number>> = {
  r: 1,
  a: 1,
  intensity: 1,
  luminance: 1,
  rg: 2,
  ra: 2,
  rgba: 4,
  bgra: 4,
  argb: 4,
};

/** The array that holds each channel type on the host. A `float16` is held as its bits. */
export interface PixelArrays {
  unorm8: Uint8Array;
  snorm8: Int8Array;
  unorm16: Uint16Array;
  snorm16: Int16Array;
  uint8: Uint8Array;
  sint8: Int8Array;
  uint16: Uint16Array;
  sint16: Int16Array;
  uint32: Uint32Array;
  sint32: Int32Array;
  float16: Uint16Array;
  float32: Float32Array;
}

export const channelArrays = {
  unorm8: Uint8Array,
  snorm8: Int8Array,
  unorm16: Uint16Array,
  snorm16: Int16Array,
  uint8: Uint8Array,
  sint8: Int8Array,
  uint16: Uint16Array,
  sint16: Int16Array,
  uint32: Uint32Array,
  sint32: Int32Array,
  float16: Uint16Array,
  float32: Float32Array,
} as const satisfies { [Type in ChannelType]: TypedArrayType<PixelArrays[Type]> };

/** Which channels a pixel has, in the order that they lie in memory. */
export type ChannelOrder =
  'r' | 'a' | 'intensity' | 'luminance' | 'rg' | 'ra' | 'rgba' | 'bgra' | 'argb';

/** How each channel is stored. Kernels see `unorm` as 0 to 1 and `snorm` as -1 to 1. */
export type ChannelType = keyof PixelArrays;

/** The layout of one pixel. */
export interface ImageFormat<Type extends ChannelType = ChannelType> {
  readonly channels: ChannelOrder;
  readonly type: Type;
}

/** The bytes that one pixel takes. */
export function bytesPerPixel({ channels, type }: ImageFormat): number {
  return channelCounts[channels] * channelArrays[type].BYTES_PER_ELEMENT;
}
