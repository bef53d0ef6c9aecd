import type { TypedArrayType } from './typed-array.js';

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

/** How many channels each order has, and its `cl_channel_order`. */
export const channelOrders: Readonly<Record<ChannelOrder, { count: number; code: number }>> = {
  r: { count: 1, code: 0x10b0 },
  a: { count: 1, code: 0x10b1 },
  intensity: { count: 1, code: 0x10b8 },
  luminance: { count: 1, code: 0x10b9 },
  rg: { count: 2, code: 0x10b2 },
  ra: { count: 2, code: 0x10b3 },
  rgba: { count: 4, code: 0x10b5 },
  bgra: { count: 4, code: 0x10b6 },
  argb: { count: 4, code: 0x10b7 },
};

/** The host's array for each channel type, and its `cl_channel_type`. */
export const channelTypes = {
  unorm8: { array: Uint8Array, code: 0x10d2 },
  snorm8: { array: Int8Array, code: 0x10d0 },
  unorm16: { array: Uint16Array, code: 0x10d3 },
  snorm16: { array: Int16Array, code: 0x10d1 },
  uint8: { array: Uint8Array, code: 0x10da },
  sint8: { array: Int8Array, code: 0x10d7 },
  uint16: { array: Uint16Array, code: 0x10db },
  sint16: { array: Int16Array, code: 0x10d8 },
  uint32: { array: Uint32Array, code: 0x10dc },
  sint32: { array: Int32Array, code: 0x10d9 },
  float16: { array: Uint16Array, code: 0x10dd },
  float32: { array: Float32Array, code: 0x10de },
} as const satisfies {
  [Type in ChannelType]: { array: TypedArrayType<PixelArrays[Type]>; code: number };
};

/** A format in the numbers that a backend works with. */
export interface PixelLayout {
  /** The bytes that one pixel takes. */
  readonly byteLength: number;
  /** OpenCL's `cl_channel_order`. */
  readonly channelOrder: number;
  /** OpenCL's `cl_channel_type`. */
  readonly channelType: number;
}

/** For backends: the size of a format's pixels, and OpenCL's codes for it. */
export function pixelLayoutOf({ channels, type }: ImageFormat): PixelLayout {
  const { count, code: channelOrder } = channelOrders[channels];
  const { array, code: channelType } = channelTypes[type];
  return { byteLength: count * array.BYTES_PER_ELEMENT, channelOrder, channelType };
}
