import type { DeviceBuffer } from '@halocline/core';
import type { Model } from '../../ir/model.js';
import { isEmpty } from '../../ir/region.js';
import { range, type Region } from '../../ir/space.js';
import { slideAxis, slidingOf } from '../../plan/in-core/slide.js';
import { slidePitchOf, type Layout } from '../../plan/layout.js';
import type { Launch } from '../kernels/launch.js';

/** Knows where each field of a block lies in its buffer, and queues the launches that update them in place. */
export class Slider {
  /** The buffers whose fields lie a gap from their start. */
  private readonly forward = new WeakSet<DeviceBuffer>();
  private readonly pitch: number;

  constructor(
    private readonly model: Model,
    private readonly layout: Layout,
    /** In elements, within one buffer. */
    private readonly copyWithin: (
      buffer: DeviceBuffer,
      from: number,
      to: number,
      length: number,
    ) => void,
  ) {
    this.pitch = slidePitchOf(model, layout);
  }

  /** In elements. */
  readonly shiftOf = (buffer: DeviceBuffer): number =>
    this.forward.has(buffer) ? this.model.slide!.gap * this.pitch : 0;

  /** For whatever takes no shifts. */
  bringToStart(buffer: DeviceBuffer): void {
    this.move(buffer, false);
  }

  /** For a buffer whose cells are of no more use. */
  forget(buffer: DeviceBuffer): void {
    this.forward.delete(buffer);
  }

  /** The result puts these buffers' fields back where they are thought to lie now. */
  mark(buffers: readonly (DeviceBuffer | undefined)[]): () => void {
    const places = buffers.flatMap((buffer) =>
      buffer ? { buffer, isForward: this.forward.has(buffer) } : [],
    );
    return () => {
      for (const { buffer, isForward } of places)
        this.forward[isForward ? 'add' : 'delete'](buffer);
    };
  }

  /** @param written Those of the outputs that slide. Any may be an input too. */
  run(
    launch: Launch,
    inputs: readonly DeviceBuffer[],
    outputs: readonly DeviceBuffer[],
    written: readonly DeviceBuffer[],
    whole: Region,
  ): void {
    const { model, layout, pitch, shiftOf } = this;
    const enqueue = (region: Region, planes: number): void =>
      launch.kernel?.enqueue(
        {
          ...launch,
          shifts: { of: shiftOf, written: written.length > 0 ? planes * pitch : undefined },
        },
        [[...inputs, ...outputs]],
        layout,
        region,
      );
    const reused = written.filter((buffer) => inputs.includes(buffer));
    const isForward = reused.length > 0 && 2 * reused.filter(shiftOf).length <= reused.length;
    if (reused.length === 0 || isEmpty(whole)) {
      enqueue(whole, 0);
      return written.forEach((buffer) => this.forget(buffer));
    }

    for (const buffer of reused) this.move(buffer, !isForward);
    const { slabs, lastCopy } = slidingOf(model, whole, launch.effect.reach, isForward);
    for (const { region, shift } of slabs) enqueue(region, shift);
    for (const buffer of written) {
      if (lastCopy) this.copy(buffer, lastCopy.from, lastCopy.to, lastCopy.count);
      this.forward[isForward ? 'add' : 'delete'](buffer);
    }
  }

  /** In pieces that do not overlap, since a copy that did would take a buffer of its own. */
  private move(buffer: DeviceBuffer, isForward: boolean): void {
    if (this.forward.has(buffer) === isForward) return;
    const [size, { gap }] = [this.model.shape[slideAxis(this.model)], this.model.slide!];
    const firsts = range(Math.ceil(size / gap)).map((piece) => piece * gap);
    for (const first of isForward ? firsts.toReversed() : firsts) {
      const [from, to] = isForward ? [first, first + gap] : [first + gap, first];
      this.copy(buffer, from, to, Math.min(gap, size - first));
    }
    this.forward[isForward ? 'add' : 'delete'](buffer);
  }

  private copy(buffer: DeviceBuffer, from: number, to: number, planes: number): void {
    const { pitch } = this;
    this.copyWithin(buffer, from * pitch, to * pitch, planes * pitch);
  }
}
