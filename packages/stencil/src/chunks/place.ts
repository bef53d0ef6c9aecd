import type { Layout } from '../kernel/layout.js';
import type { Vector } from '../model/space.js';

/** One side of a region copy. */
export interface Place {
  readonly offset: number;
  readonly shape: [width: number, height: number];
}

/** Where a cell lies in a block's buffers. As an offset, since a window's rows outrun its pitch. */
export function placeIn({ origin, rowPitch, planePitch }: Layout, [x, y, z]: Vector): Place {
  const offset = x - origin[0] + (y - origin[1]) * rowPitch + (z - origin[2]) * planePitch;
  return { offset, shape: [rowPitch, planePitch / rowPitch] };
}
