import { isUtf8 } from 'node:buffer';

/** The tags that we read or write, by their names in TIFF 6 and its extensions. */
export const tagCodes = {
  NewSubfileType: 254,
  SubfileType: 255,
  ImageWidth: 256,
  ImageLength: 257,
  BitsPerSample: 258,
  Compression: 259,
  PhotometricInterpretation: 262,
  FillOrder: 266,
  ImageDescription: 270,
  StripOffsets: 273,
  Orientation: 274,
  SamplesPerPixel: 277,
  RowsPerStrip: 278,
  StripByteCounts: 279,
  XResolution: 282,
  YResolution: 283,
  PlanarConfiguration: 284,
  T4Options: 292,
  T6Options: 293,
  ResolutionUnit: 296,
  Software: 305,
  Predictor: 317,
  TileWidth: 322,
  TileLength: 323,
  TileOffsets: 324,
  TileByteCounts: 325,
  SubIFDs: 330,
  ExtraSamples: 338,
  SampleFormat: 339,
  JPEGTables: 347,
  YCbCrCoefficients: 529,
  YCbCrSubSampling: 530,
  ReferenceBlackWhite: 532,
  DataType: 32996,
  ImageDepth: 32997,
  TileDepth: 32998,
  MDFileTag: 33445,
  ModelPixelScale: 33550,
  UIC2: 33629,
  ModelTiepoint: 33922,
  ModelTransformation: 34264,
  MM_Header: 34361,
  GeoKeyDirectory: 34735,
  GeoDoubleParams: 34736,
  GeoAsciiParams: 34737,
  GDAL_METADATA: 42112,
  GDAL_NODATA: 42113,
  LercParameters: 50674,
  LinearizationTable: 50712,
} as const;

export type TagName = keyof typeof tagCodes;

/** A directory's values. Text is its bytes, and a rational is its quotient. */
export type Tags = { readonly [Name in TagName]?: readonly number[] };

export const [WHITE_IS_ZERO, GREY, RGB, CMYK, YCBCR] = [0, 1, 2, 5, 6];
export const UNCOMPRESSED = 1;
/** Bits of NewSubfileType. */
export const [REDUCED, MASK] = [1, 4];

/** A tag's text. Older programs write Latin-1. */
export function textOf(codes: readonly number[] = []): string {
  const bytes = Buffer.from(codes);
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1').replace(/\0+$/, '');
}
