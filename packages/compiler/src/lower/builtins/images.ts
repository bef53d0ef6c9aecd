/** An image is a pointer to its header. Reads and writes call into `image-source.ts`. */
import { analyze } from '../../analyze.js';
import type * as Typed from '../../check/typed.js';
import {
  elementOf,
  type ImageName,
  type ImageType,
  type NumericType,
  scalarTypes,
  widthOf,
  withWidth,
} from '../../types/types.js';
import * as build from '../build.js';
import { callFunction } from '../calls.js';
import type { Expression } from '../ir.js';
import { memoryAt, read } from '../places.js';
import type { BuiltinTable, BuiltinUse } from './builtins.js';
import { HEADER_WORDS, imageSource } from './image-source.js';

/** The axes that are sampled. An array's layers lie along the next one. */
const RANKS: Readonly<Record<ImageName, number>> = {
  image1d_t: 1,
  image1d_buffer_t: 1,
  image1d_array_t: 1,
  image2d_t: 2,
  image2d_array_t: 2,
  image3d_t: 3,
};

export const imageBuiltins: BuiltinTable = {
  read_imagef: lowerRead,
  read_imagei: lowerRead,
  read_imageui: lowerRead,
  write_imagef: lowerWrite,
  write_imagei: lowerWrite,
  write_imageui: lowerWrite,
  get_image_width: (use) => headerWord(use, HEADER_WORDS.width),
  get_image_height: (use) => headerWord(use, HEADER_WORDS.height),
  get_image_depth: (use) => headerWord(use, HEADER_WORDS.depth),
  get_image_channel_order: (use) => headerWord(use, HEADER_WORDS.channelOrder),
  get_image_channel_data_type: (use) => headerWord(use, HEADER_WORDS.channelType),
  get_image_array_size: (use) => build.convert(headerWord(use, rankOf(use)), use.source.type),
  get_image_dim: lowerDimensions,
};

let imageProgram: Typed.Program | undefined;

function imageFunction(name: string): Typed.FunctionDefinition {
  imageProgram ??= analyze({ name: 'images.cl', text: imageSource }, {});
  return imageProgram.functions.find((definition) => definition.name === name)!;
}

function imageType({ source }: BuiltinUse): ImageName {
  return (source.args[0]!.type as ImageType).name;
}

function rankOf(use: BuiltinUse): number {
  return RANKS[imageType(use)];
}

function headerWord({ builder, operands }: BuiltinUse, word: number): Expression {
  return read(builder, memoryAt(build.offset(operands[0]!, build.int(word), 4), scalarTypes.int));
}

function lowerDimensions(use: BuiltinUse): Expression {
  const lanes = Array.from({ length: widthOf(use.source.type) }, (_, axis) =>
    axis < 3 ? headerWord(use, axis) : build.int(0),
  );
  return build.vector(use.source.type, lanes);
}

/** Any image's coordinates as three lanes, with 0 for an axis that it lacks. */
function coordinates(given: Expression): Expression {
  const element = elementOf(given.type as NumericType);
  const width = widthOf(given.type);
  if (width >= 3) return build.swizzle(given, [0, 1, 2]);
  const padding = build.number(withWidth(element, 3 - width), 0);
  return build.vector(withWidth(element, 3), [given, padding]);
}

function lowerRead(use: BuiltinUse): Expression {
  const { builder, source, operands } = use;
  const sampler = operands.length > 2 ? operands[1]! : build.uint(0);
  const at = coordinates(operands.at(-1)!);
  const isFloat = elementOf(at.type as NumericType) === scalarTypes.float;
  const reader = imageFunction(isFloat ? 'sample_image' : 'fetch_pixel');
  const bits = callFunction(builder, reader, [operands[0]!, sampler, at, build.int(rankOf(use))]);
  return build.reinterpret(bits, source.type);
}

function lowerWrite({ builder, operands: [image, at, color] }: BuiltinUse): Expression {
  const bits = build.reinterpret(color!, withWidth(scalarTypes.uint, 4));
  return callFunction(builder, imageFunction('write_pixel'), [image!, coordinates(at!), bits]);
}
