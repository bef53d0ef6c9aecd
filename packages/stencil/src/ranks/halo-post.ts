/** Carries cells between the blocks of ranks, in one message for each peer. */
import type { Command } from '@halocline/core';
import type { Block } from '../run/device/block.js';
import type { StencilDevice } from '../run/device/stencil-device.js';
import type { Exchange, Message } from '../run/exchange.js';
import { ITEM_ALIGNMENT, manifestOf, type Manifest, type Span } from './manifest.js';
import { createParcel, type Parcel } from './parcel.js';
import type { Traffic } from './routes.js';

/** All that one exchange carries. It serves any number of them. */
export interface Shipment {
  readonly sent: Manifest;
  readonly received: Manifest;
}

function messagesOf({ bytes }: Parcel, spans: readonly Span[] = []): Message[] {
  return spans.map(({ peer, start, end }) => ({ peer, data: bytes.subarray(start, end) }));
}

export class HaloPost {
  private outgoing: Parcel;
  private incoming: Parcel;
  private unpacking: Command[] = [];

  constructor(
    private readonly device: StencilDevice,
    private readonly exchange: Exchange,
    private readonly blocks: readonly Block[],
  ) {
    this.outgoing = createParcel(device.context, device.queue, ITEM_ALIGNMENT);
    this.incoming = createParcel(device.context, device.queue, ITEM_ALIGNMENT);
  }

  /** Makes room for it too, so none may be under way. */
  async shipmentOf(traffic: Traffic, fields: readonly number[]): Promise<Shipment> {
    const sent = manifestOf(this.device.model, this.blocks, traffic.outgoing, fields);
    const received = manifestOf(this.device.model, this.blocks, traffic.incoming, fields);
    this.outgoing = await this.withRoom(this.outgoing, sent);
    this.incoming = await this.withRoom(this.incoming, received);
    return { sent, received };
  }

  /**
   * Queues the packing of the fields as they are now. The result sends them and queues the
   * unpacking of what arrives, so work that is queued in between runs while they travel.
   */
  begin({ sent, received }: Shipment): () => Promise<void> {
    const { outgoing, incoming } = this;
    const packing = outgoing.pack(sent);
    // The work in between gives the fields other buffers.
    const targets = received.items.map(({ block, field }) => block.buffer(field));
    return async () => {
      await Promise.all(this.unpacking);
      const slices = Math.max(sent.slices.length, received.slices.length);
      for (let index = 0; index < slices; index++) {
        await Promise.all(packing[index] ?? []);
        await this.exchange.transfer(
          messagesOf(outgoing, sent.slices[index]),
          messagesOf(incoming, received.slices[index]),
        );
        incoming.accept(received.slices[index] ?? []);
      }
      this.unpacking = incoming.unpack(received, targets);
    };
  }

  async close(): Promise<void> {
    await this.outgoing.close();
    await this.incoming.close();
  }

  private async withRoom(parcel: Parcel, { bytes }: Manifest): Promise<Parcel> {
    if (bytes <= parcel.bytes.length) return parcel;
    await parcel.close();
    return createParcel(this.device.context, this.device.queue, bytes);
  }
}
