/** Siemens' mosaics, in which the slices of a volume lie side by side as one square picture. */
import { unsupported } from '../../model/errors.js';
import type { Attributes } from './dataset.js';
import type { Frame } from './frames.js';

export interface Mosaic {
  readonly count: number;
  /** The size of a slice. */
  readonly width: number;
  readonly height: number;
  /** From each slice to the next, in mm in LPS. */
  readonly step: readonly number[];
}

const [CSA_HEADER_BYTES, FIELD_BYTES, ITEM_BYTES] = [16, 84, 16];

/** The numbers in Siemens' private header (CSA, version 2), by name. Each is text. */
function csaFieldsOf(bytes: Buffer): Map<string, number[]> {
  const fields = new Map<string, number[]>();
  if (bytes.toString('latin1', 0, 4) !== 'SV10') return fields;
  const textAt = (start: number, length: number): string =>
    bytes.toString('latin1', start, start + length).split('\0')[0]!;
  let position = CSA_HEADER_BYTES;
  for (let left = bytes.readUInt32LE(8); left > 0; left--) {
    const [name, count] = [textAt(position, 64), bytes.readUInt32LE(position + 76)];
    const numbers: number[] = [];
    for (position += FIELD_BYTES; numbers.length < count;) {
      const length = bytes.readUInt32LE(position + 4);
      numbers.push(parseFloat(textAt(position + ITEM_BYTES, length)));
      position += ITEM_BYTES + 4 * Math.ceil(length / 4);
    }
    fields.set(name, numbers);
  }
  return fields;
}

export function mosaicOf(name: string, attributes: Attributes): Mosaic | undefined {
  if (!attributes.text('ImageType').split('\\').includes('MOSAIC')) return undefined;
  const fields = csaFieldsOf(attributes.bytes('CsaImageHeader'));
  const [count = NaN] = fields.get('NumberOfImagesInMosaic') ?? [];
  const [spacing = NaN] = attributes.numbers('SpacingBetweenSlices');
  const step = [0, 1, 2]
    .map((row) => fields.get('SliceNormalVector')?.[row] ?? NaN)
    .map((part) => part * spacing);
  const [width = 0, height = 0] = (['Columns', 'Rows'] as const).map(
    (keyword) => attributes.words(keyword)[0]! / Math.ceil(Math.sqrt(count)),
  );
  if ([count, width, height].every(Number.isInteger) && Math.hypot(...step) > 0) {
    return { count, width, height, step };
  }
  throw unsupported(
    name,
    'a Siemens mosaic whose private header is missing, or does not fit its size',
    'Export it again with private attributes, or convert it to NIfTI with dcm2niix.',
  );
}

/** The slices in a frame. Its stated position is that of one vast slice, centred on the first. */
export function slicesIn(frame: Frame, { count, width, height, step }: Mosaic): Frame[] {
  const { position, orientation, spacing } = frame;
  const side = Math.ceil(Math.sqrt(count));
  const [right, down] = [width, height].map(
    (length, axis) => (((side - 1) * length) / 2) * (spacing?.[axis] ?? NaN),
  );
  return Array.from({ length: count }, (_, slice) => ({
    ...frame,
    corner: [(slice % side) * width, Math.floor(slice / side) * height],
    order: [...frame.order, slice],
    position:
      spacing &&
      orientation &&
      position?.map(
        (start, row) =>
          start + right! * orientation[row]! + down! * orientation[3 + row]! + slice * step[row]!,
      ),
  }));
}
