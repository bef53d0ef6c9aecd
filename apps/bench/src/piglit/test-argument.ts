import {
  scalarArrays,
  type ChannelOrder,
  type ChannelType,
  type ImageFormat,
  type SamplerDescriptor,
  type ScalarName,
  type TypedArray,
} from '@halocline/core';
import { parseNumber } from './numbers.js';

/** Numbers laid out as OpenCL does: a vector of three takes the room of four. */
export interface Contents {
  readonly scalar: ScalarName;
  readonly lanes: number;
  readonly values: TypedArray;
  readonly tolerance: { readonly amount: number; readonly inUlps: boolean };
}

/** An `arg_in` or `arg_out` line. */
export type TestArgument = { readonly index: number } & (
  | { readonly kind: 'value' | 'buffer' | 'null'; readonly contents: Contents }
  | {
      readonly kind: 'image';
      readonly contents: Contents;
      readonly size: [number, number];
      readonly format: ImageFormat;
    }
  | { readonly kind: 'sampler'; readonly sampler: SamplerDescriptor }
);

const channelTypes: Record<string, ChannelType> = {
  FLOAT: 'float32',
  HALF_FLOAT: 'float16',
  SIGNED_INT8: 'sint8',
  SIGNED_INT16: 'sint16',
  SIGNED_INT32: 'sint32',
  UNSIGNED_INT8: 'uint8',
  UNSIGNED_INT16: 'uint16',
  UNSIGNED_INT32: 'uint32',
  SNORM_INT8: 'snorm8',
  SNORM_INT16: 'snorm16',
  UNORM_INT8: 'unorm8',
  UNORM_INT16: 'unorm16',
};

export function parseArgument(line: string): TestArgument {
  const [position, kind = '', ...words] = line.split(/\s+/);
  const index = Number(position);
  const property = (name: string): string => words[words.indexOf(name) + 1]!;
  const option = (name: string): string => property(name).toLowerCase().replaceAll('_', '-');
  switch (kind) {
    case 'sampler': {
      const sampler = {
        normalized: ['1', 'true'].includes(property('normalized_coords')),
        addressing: option('addressing_mode') as SamplerDescriptor['addressing'],
        filter: option('filter_mode') as SamplerDescriptor['filter'],
      };
      return { index, kind, sampler };
    }
    case 'image': {
      const size: [number, number] = [+property('image_width'), +property('image_height')];
      const format = {
        channels: option('image_channel_order') as ChannelOrder,
        type: channelTypes[property('image_channel_data_type')]!,
      };
      return { index, kind, size, format, contents: parseContents(words, size[0] * size[1]) };
    }
    case 'buffer': {
      const length = Number(/\[(\d+)\]/.exec(words[0]!)![1]);
      const isNull = words[1]?.toUpperCase() === 'NULL';
      return { index, kind: isNull ? 'null' : kind, contents: parseContents(words, length) };
    }
    default:
      return { index, kind: 'value', contents: parseContents([kind, ...words], 1) };
  }
}

function parseContents([type = '', ...words]: readonly string[], length: number): Contents {
  const [, name, width] = /^([a-z]+)(\d*)/.exec(type)!;
  const scalar = name as ScalarName;
  const lanes = Number(width || 1);
  const stride = lanes === 3 ? 4 : lanes;

  const end = words.findIndex((word) => word === 'tolerance' || word === 'image_type');
  const spellings = words
    .slice(0, end < 0 ? undefined : end)
    .filter((word) => !/^(repeat|random|null)$/i.test(word));
  const numbers = spellings.map((word) => parseNumber(word, scalar));
  const values = new scalarArrays[scalar](length * stride);
  for (let index = 0; numbers.length > 0 && index < length * lanes; index++) {
    const place = Math.floor(index / lanes) * stride + (index % lanes);
    values[place] = numbers[index % numbers.length]!;
    // JavaScript's NaN has no sign, so it is set in the bytes.
    if (spellings[index % numbers.length]!.toLowerCase() === '-nan') {
      new Uint8Array(values.buffer)[(place + 1) * values.BYTES_PER_ELEMENT - 1]! |= 0x80;
    }
  }

  const [amount, unit] = words.includes('tolerance')
    ? words.slice(words.indexOf('tolerance') + 1)
    : [];
  const tolerance = { amount: Number(amount ?? 0), inUlps: unit === 'ulp' };
  return { scalar, lanes, values, tolerance };
}
