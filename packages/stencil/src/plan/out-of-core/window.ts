/**
 * Where a band's cells lie on the device while a sweep slides along it.
 *
 * The buffers hold only a window of the sweep's axis. If a slower axis follows, nothing ever moves:
 * the pitch is the window's, so a row past its end lands on one that the next plane has finished
 * with, and the window winds through the buffer like the thread of a screw. Along the slowest axis
 * there is no next plane, and the cells in use are moved back when the window reaches the end.
 */
import type { DeviceBuffer, Queue } from '@halocline/core';
import { slice } from '../../ir/region.js';
import { layoutOf, type Layout } from '../layout.js';
import { AXES, roundUp, type Axis, type Region, type Vector } from '../../ir/space.js';

/** Enough for the alignment of any row. */
const ROW_ALIGNMENT = 32;

/** A window of `extent` places at the start of `held`, in a grid of this shape. */
export function windowLayout(shape: Vector, held: Region, axis: Axis, extent: number): Layout {
  const first = layoutOf(slice(held, axis, held.low[axis], held.low[axis] + extent));
  const winds = AXES.some((slower) => slower > axis && shape[slower] > 1);
  if (!winds) return first;
  const beyond = (held.high[axis] - first.held.high[axis]) * strideOf(first, axis);
  return { ...first, held, length: first.length + roundUp(beyond, ROW_ALIGNMENT) };
}

function strideOf({ rowPitch, planePitch }: Layout, axis: Axis): number {
  return [1, rowPitch, planePitch][axis]!;
}

/** Moves the cells that both layouts hold from their places in the one to those in the other. */
export function slideWindow(
  buffers: Iterable<DeviceBuffer>,
  axis: Axis,
  from: Layout,
  to: Layout,
  queue: Queue,
): void {
  const stride = strideOf(from, axis);
  const distance = (to.origin[axis] - from.origin[axis]) * stride;
  const kept = (from.held.high[axis] - to.origin[axis]) * stride;
  if (distance === 0) return;
  for (const buffer of buffers) {
    // A copy's source and target may not overlap.
    for (let done = 0; done < kept; done += distance) {
      const length = Math.min(distance, kept - done);
      buffer.copyTo(buffer, { offset: done + distance, length, targetOffset: done, queue });
    }
  }
}
