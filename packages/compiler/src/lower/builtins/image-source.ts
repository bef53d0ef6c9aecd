/** Where `encodeImageHeader` puts each number. */
export const HEADER_WORDS = { width: 0, height: 1, depth: 2, channelOrder: 3, channelType: 4 };

export const HEADER_BYTES = 32;

/**
 * Sampling and every pixel format, in OpenCL C. WebGPU's textures lack a border colour, many of
 * the formats, and filtering for some others. A colour travels as four words: the bits of floats,
 * or integers, as the channel type says.
 */
export const imageSource = `
#define EXTENT(image) vload3(0, image)
#define ORDER(image) image[${HEADER_WORDS.channelOrder}]
#define TYPE(image) image[${HEADER_WORDS.channelType}]
#define PIXELS(type, image) ((global type *)(image + ${HEADER_BYTES / 4}))
#define ADDRESSING(sampler) (sampler & 0xe)

int channel_count(int order) {
  switch (order) {
    case CLK_RG: case CLK_RA: case CLK_RGx: return 2;
    case CLK_RGB: case CLK_RGBx: return 3;
    case CLK_RGBA: case CLK_BGRA: case CLK_ARGB: return 4;
    default: return 1;
  }
}

bool is_packed(int type) {
  return type == CLK_UNORM_SHORT_565 || type == CLK_UNORM_SHORT_555 || type == CLK_UNORM_INT_101010;
}

uint4 packed_shifts(int type) {
  if (type == CLK_UNORM_INT_101010) return (uint4)(20, 10, 0, 0);
  return (uint4)(type == CLK_UNORM_SHORT_565 ? 11 : 10, 5, 0, 0);
}

uint4 packed_masks(int type) {
  if (type == CLK_UNORM_INT_101010) return (uint4)(1023, 1023, 1023, 1);
  return (uint4)(31, type == CLK_UNORM_SHORT_565 ? 63 : 31, 31, 1);
}

uint load_channel(global const int *image, int index) {
  switch (TYPE(image)) {
    case CLK_UNORM_INT8: return as_uint(PIXELS(uchar, image)[index] / 255.0f);
    case CLK_UNORM_INT16: return as_uint(PIXELS(ushort, image)[index] / 65535.0f);
    case CLK_SNORM_INT8: return as_uint(max(-1.0f, PIXELS(char, image)[index] / 127.0f));
    case CLK_SNORM_INT16: return as_uint(max(-1.0f, PIXELS(short, image)[index] / 32767.0f));
    case CLK_SIGNED_INT8: return PIXELS(char, image)[index];
    case CLK_SIGNED_INT16: return PIXELS(short, image)[index];
    case CLK_UNSIGNED_INT8: return PIXELS(uchar, image)[index];
    case CLK_UNSIGNED_INT16: return PIXELS(ushort, image)[index];
    case CLK_HALF_FLOAT: return as_uint(vload_half(index, PIXELS(half, image)));
    default: return PIXELS(uint, image)[index];
  }
}

int quantize(uint bits, float lowest, float scale) {
  if ((bits & 0x7fffffff) > 0x7f800000) return 0;
  return (int)rint(min(max(as_float(bits), lowest), 1.0f) * scale);
}

void store_channel(global int *image, int index, uint bits) {
  switch (TYPE(image)) {
    case CLK_UNORM_INT8: PIXELS(uchar, image)[index] = quantize(bits, 0, 255); break;
    case CLK_UNORM_INT16: PIXELS(ushort, image)[index] = quantize(bits, 0, 65535); break;
    case CLK_SNORM_INT8: PIXELS(char, image)[index] = quantize(bits, -1, 127); break;
    case CLK_SNORM_INT16: PIXELS(short, image)[index] = quantize(bits, -1, 32767); break;
    case CLK_SIGNED_INT8: PIXELS(char, image)[index] = clamp((int)bits, -128, 127); break;
    case CLK_SIGNED_INT16: PIXELS(short, image)[index] = clamp((int)bits, -32768, 32767); break;
    case CLK_UNSIGNED_INT8: PIXELS(uchar, image)[index] = min(bits, 255u); break;
    case CLK_UNSIGNED_INT16: PIXELS(ushort, image)[index] = min(bits, 65535u); break;
    case CLK_HALF_FLOAT: vstore_half(as_float(bits), index, PIXELS(half, image)); break;
    default: PIXELS(uint, image)[index] = bits;
  }
}

uint4 load_channels(global const int *image, int pixel) {
  int type = TYPE(image);
  if (is_packed(type)) {
    bool is_wide = type == CLK_UNORM_INT_101010;
    uint word = is_wide ? PIXELS(uint, image)[pixel] : PIXELS(ushort, image)[pixel];
    uint4 masks = packed_masks(type);
    uint4 fields = ((uint4)(word) >> packed_shifts(type)) & masks;
    return as_uint4(convert_float4(fields) / convert_float4(masks));
  }
  int count = channel_count(ORDER(image));
  uint4 channels = 0;
  for (int i = 0; i < count; i++) channels[i] = load_channel(image, pixel * count + i);
  return channels;
}

void store_channels(global int *image, int pixel, uint4 channels) {
  int type = TYPE(image);
  if (is_packed(type)) {
    uint4 masks = packed_masks(type);
    uint4 shifts = packed_shifts(type);
    uint word = 0;
    for (int i = 0; i < 3; i++) word |= quantize(channels[i], 0, masks[i]) << shifts[i];
    if (type == CLK_UNORM_INT_101010) PIXELS(uint, image)[pixel] = word;
    else PIXELS(ushort, image)[pixel] = word;
    return;
  }
  int count = channel_count(ORDER(image));
  for (int i = 0; i < count; i++) store_channel(image, pixel * count + i, channels[i]);
}

uint4 channels_to_color(global const int *image, uint4 channels) {
  bool is_integer = TYPE(image) >= CLK_SIGNED_INT8 && TYPE(image) <= CLK_UNSIGNED_INT32;
  uint one = is_integer ? 1 : as_uint(1.0f);
  switch (ORDER(image)) {
    case CLK_RGBA: return channels;
    case CLK_BGRA: return channels.zyxw;
    case CLK_ARGB: return channels.yzwx;
    case CLK_A: return channels.wwwx;
    case CLK_RA: return channels.xwwy;
    case CLK_INTENSITY: return channels.xxxx;
    case CLK_LUMINANCE: return (uint4)(channels.xxx, one);
    default: return (uint4)(channels.xyz, one);
  }
}

uint4 color_to_channels(int order, uint4 color) {
  switch (order) {
    case CLK_BGRA: return color.zyxw;
    case CLK_ARGB: return color.wxyz;
    case CLK_A: return color.wwww;
    case CLK_RA: return color.xwww;
    default: return color;
  }
}

bool is_outside(int3 at, int3 extent) {
  int3 outside = (at < 0) | (at >= extent);
  return outside.x | outside.y | outside.z;
}

int pixel_index(int3 at, int3 extent) {
  return (at.z * extent.y + at.y) * extent.x + at.x;
}

int3 sampled_axes(int rank) {
  return (int3)(0, 1, 2) < rank;
}

uint4 fetch_pixel(global const int *image, uint sampler, int3 at, int rank) {
  int3 extent = EXTENT(image);
  int3 inside = clamp(at, 0, extent - 1);
  bool has_border = ADDRESSING(sampler) == CLK_ADDRESS_CLAMP;
  uint4 channels = 0;
  if (!has_border || !is_outside(sampled_axes(rank) ? at : inside, extent)) {
    channels = load_channels(image, pixel_index(inside, extent));
  }
  return channels_to_color(image, channels);
}

uint4 sample_image(global const int *image, uint sampler, float3 at, int rank) {
  int3 extent = EXTENT(image);
  int3 is_sampled = sampled_axes(rank);
  int3 layer = convert_int3(rint(at));
  bool repeats = ADDRESSING(sampler) == CLK_ADDRESS_REPEAT;
  if (sampler & CLK_NORMALIZED_COORDS_TRUE) {
    if (repeats) at -= floor(at);
    if (ADDRESSING(sampler) == CLK_ADDRESS_MIRRORED_REPEAT) at = fabs(at - 2 * rint(0.5f * at));
    at *= convert_float3(extent);
  }
  bool is_linear = sampler & CLK_FILTER_LINEAR;
  if (is_linear) at -= 0.5f;
  int3 first = convert_int3(floor(at));
  float3 fraction = at - floor(at);
  float4 blend = 0;
  for (int corner = 0; corner < 1 << rank; corner++) {
    int3 side = ((int3)(corner) >> (int3)(0, 1, 2)) & 1;
    int3 pixel = repeats ? (first + side + extent) % extent : first + side;
    uint4 color = fetch_pixel(image, sampler, is_sampled ? pixel : layer, rank);
    if (!is_linear) return color;
    float3 weights = is_sampled ? (side != 0 ? fraction : 1 - fraction) : (float3)(1);
    blend += weights.x * weights.y * weights.z * as_float4(color);
  }
  return as_uint4(blend);
}

void write_pixel(global int *image, int3 at, uint4 color) {
  int3 extent = EXTENT(image);
  if (is_outside(at, extent)) return;
  store_channels(image, pixel_index(at, extent), color_to_channels(ORDER(image), color));
}
`;
