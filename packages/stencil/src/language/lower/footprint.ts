import type { Span } from '@halocline/compiler';
import { perAxis, type Vector } from '../../ir/space.js';

/** Both corners are included. */
export type Corners = readonly [low: Vector, high: Vector];

const keyOf = ({ file, start, end }: Span, field: number): string =>
  `${file.name} ${start} ${end} ${field}`;

/** The offsets at which each read in the text has been made so far. */
export class Footprint {
  reads = 0;
  private readonly boxes = new Map<string, Corners>();

  note(span: Span, field: number, offset: Vector): void {
    const [low, high] = this.boxOf(span, field) ?? [offset, offset];
    this.boxes.set(keyOf(span, field), [
      perAxis((axis) => Math.min(low[axis], offset[axis])),
      perAxis((axis) => Math.max(high[axis], offset[axis])),
    ]);
  }

  boxOf(span: Span, field: number): Corners | undefined {
    return this.boxes.get(keyOf(span, field));
  }
}
