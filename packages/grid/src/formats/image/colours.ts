import type { CellArray } from '../../model/element-type.js';
import type { GridMetadata } from '../../model/grid.js';

/**
 * What an input's samples stand for, where that is not plain grey or RGB, as `headers.colours`
 * records it. `channels` are each a grey image of their own, as a microscope's are.
 */
export type Colours = 'channels' | 'inverted grey' | 'CMYK';

export function coloursOf(metadata: GridMetadata | undefined): Colours | undefined {
  return metadata?.headers?.colours as Colours | undefined;
}

/**
 * Turns YCbCr pixels into RGB, in place.
 *
 * @param weights Of red, green and blue in the luma; by default those of ITU-R BT.601.
 * @param references The codes for none and for all of Y, Cb and Cr; by default the full range.
 */
export function convertToRgb(
  cells: CellArray,
  bits: number,
  weights: readonly number[] = [0.299, 0.587, 0.114],
  references?: readonly number[],
): void {
  const [top, middle] = [2 ** bits - 1, 2 ** (bits - 1)];
  const [ofRed = 0, ofGreen = 1, ofBlue = 0] = weights;
  const codes = references ?? [0, top, middle, top, middle, top];
  const levelOf = (at: number, sample: number, span: number): number =>
    ((cells[at + sample]! - codes[2 * sample]!) * span) /
    (codes[2 * sample + 1]! - codes[2 * sample]!);
  const clamped = (value: number): number => Math.max(0, Math.min(top, Math.round(value)));
  for (let at = 0; at < cells.length; at += 3) {
    const luma = levelOf(at, 0, top);
    const blue = luma + levelOf(at, 1, middle - 1) * (2 - 2 * ofBlue);
    const red = luma + levelOf(at, 2, middle - 1) * (2 - 2 * ofRed);
    cells[at] = clamped(red);
    cells[at + 1] = clamped((luma - ofRed * red - ofBlue * blue) / ofGreen);
    cells[at + 2] = clamped(blue);
  }
}
