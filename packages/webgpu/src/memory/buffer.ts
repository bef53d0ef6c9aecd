import type { BackendBuffer } from '@halocline/core';
import { generalUsage } from '../device/flags.js';
import type { Timeline } from '../queue/timeline.js';
import { bufferGranule, roundUp } from './alignment.js';

/** A typed array spans at most 4 GiB, so larger contents are copied in parts. */
const maxMappedBytes = 2 ** 30;

let nextId = 0;

/** A `GPUBuffer`. If it could not be had, the commands that use it fail, and no others. */
export class Allocation {
  /** Never reused, so that it can be part of a cache's key. */
  readonly id = nextId++;
  readonly #buffer: GPUBuffer;
  #failure: Error | undefined;

  /** @param contents Arrays that fill the buffer from its start, one after another. */
  constructor(
    private readonly timeline: Timeline,
    byteLength: number,
    contents: readonly ArrayBufferView[] = [],
  ) {
    const mappedAtCreation = contents.length > 0;
    const size = roundUp(byteLength, bufferGranule);
    const { value, failure } = timeline.gpu.allocate({
      size,
      usage: generalUsage,
      mappedAtCreation,
    });
    this.#buffer = value;
    if (mappedAtCreation) initialize(value, contents);
    timeline.add(async () => {
      this.#failure = await failure;
    });
  }

  /** For steps on the timeline, which run once the allocation's outcome is known. */
  get buffer(): GPUBuffer {
    if (this.#failure) throw this.#failure;
    return this.#buffer;
  }

  destroy(): void {
    this.timeline.add(() => {
      this.timeline.recorder.submit();
      this.#buffer.destroy();
    });
  }
}

/** `contents` other than the last must be whole multiples of 8 bytes, as mapped ranges are. */
function initialize(buffer: GPUBuffer, contents: readonly ArrayBufferView[]): void {
  let offset = 0;
  for (const view of contents) {
    for (let start = 0; start < view.byteLength; start += maxMappedBytes) {
      const length = Math.min(maxMappedBytes, view.byteLength - start);
      const range = buffer.getMappedRange(offset, roundUp(length, 8));
      new Uint8Array(range).set(new Uint8Array(view.buffer, view.byteOffset + start, length));
      offset += length;
    }
  }
  buffer.unmap();
}

/** A range of an allocation that can be a kernel's argument: all of it, or a sub-buffer. */
export class WebGpuBuffer implements BackendBuffer {
  /** The same for every view of these bytes, so that they share their bind groups. */
  readonly id: string;

  constructor(
    readonly allocation: Allocation,
    readonly byteOffset: number,
    readonly byteLength: number,
    private readonly ownsAllocation = true,
  ) {
    this.id = `${allocation.id}:${byteOffset}:${byteLength}`;
  }

  createSubBuffer(byteOffset: number, byteLength: number): WebGpuBuffer {
    return new WebGpuBuffer(this.allocation, byteOffset, byteLength, false);
  }

  release(): void {
    if (this.ownsAllocation) this.allocation.destroy();
  }
}
