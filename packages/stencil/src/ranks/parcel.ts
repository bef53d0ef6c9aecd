import type { Command, Context, DeviceBuffer, Queue, TypedArrayType } from '@halocline/core';
import { arrayTypeOf } from '@halocline/grid';
import type { FieldType } from '../model/model.js';
import type { Message } from '../run/exchange.js';

/** The bytes of a parcel that go to or come from one peer. */
export interface Span {
  readonly peer: number;
  readonly start: number;
  readonly end: number;
}

/** Long messages travel in slices, so that download, network and upload all work at once. */
const SLICE_BYTES = 2 ** 22;

/** The first slice of each span, then the second, and so on. Both ends of a message slice it alike. */
export function inSlices(spans: readonly Span[]): Span[][] {
  const slices: Span[][] = [];
  for (const { peer, start, end } of spans) {
    for (let from = start, index = 0; from < end; from += SLICE_BYTES, index++) {
      (slices[index] ??= []).push({ peer, start: from, end: Math.min(end, from + SLICE_BYTES) });
    }
  }
  return slices;
}

function joined(spans: readonly Span[]): Span[] {
  const runs: Span[] = [];
  for (const span of spans) {
    const start = runs.at(-1)?.end === span.start ? runs.pop()!.start : span.start;
    runs.push({ ...span, start });
  }
  return runs;
}

/** The halos that go in one direction, packed: on the device, and on the host. */
export class Parcel {
  private readonly onDevice: DeviceBuffer<Uint8Array>;
  private readonly onHost: { readonly array: Uint8Array; close(): void };
  private readonly views = new Map<FieldType, DeviceBuffer>();
  private readonly link: Queue;

  /** @param compute The queue that packs and unpacks. */
  constructor(
    context: Context,
    private readonly compute: Queue,
    bytes: number,
  ) {
    this.onDevice = context.buffer(Uint8Array, bytes, { zeroed: false });
    this.onHost = context.pinned(Uint8Array, bytes);
    // A device with memory of its own copies to and from the host while it computes.
    this.link = context.device.unifiedMemory ? compute : context.createQueue();
  }

  as(type: FieldType): DeviceBuffer {
    const view = this.views.get(type) ?? this.onDevice.as(arrayTypeOf(type) as TypedArrayType);
    this.views.set(type, view);
    return view;
  }

  messagesOf(spans: readonly Span[]): Message[] {
    return spans.map(({ peer, start, end }) => ({
      peer,
      data: this.onHost.array.subarray(start, end),
    }));
  }

  download(spans: readonly Span[], after: Command): Command<unknown>[] {
    return joined(spans).map(({ start, end }) => {
      const into = this.onHost.array.subarray(start, end);
      return this.onDevice.read({ offset: start, into, queue: this.link, waitFor: [after] });
    });
  }

  upload(spans: readonly Span[], after: Command): Command[] {
    return joined(spans).map(({ start, end }) => {
      const bytes = this.onHost.array.subarray(start, end);
      return this.onDevice.write(bytes, { offset: start, queue: this.link, waitFor: [after] });
    });
  }

  async close(): Promise<void> {
    if (this.link !== this.compute) await this.link.close();
    this.onDevice.close();
    this.onHost.close();
  }
}
