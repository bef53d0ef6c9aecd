/** Carries cells between the blocks of ranks, in one message for each peer. */
import type { Command } from '@halocline/core';
import type { Workshop } from '../old/chunks/workshop.js';
import type { Block } from '../memory/block.js';
import type { Exchange, Message } from '../ranks/exchange.js';
import { manifestOf, type Manifest, type Span } from './packing.js';
import { createParcel, type Parcel } from './message-buffer.js';
import type { Traffic } from '../../plan/in-core/routes.js';

/** All that one exchange carries. It serves any number of them. */
export interface Shipment {
  readonly sent: Manifest;
  readonly received: Manifest;
}

function messagesOf(parcel: Parcel | undefined, spans: readonly Span[] = []): Message[] {
  return spans.map(({ peer, start, end }) => ({ peer, data: parcel!.bytes.subarray(start, end) }));
}

export class HaloPost {
  /** Each is absent until something travels that way. */
  private outgoing: Parcel | undefined;
  private incoming: Parcel | undefined;
  private unpacking: Command[] = [];

  constructor(
    private readonly workshop: Workshop,
    private readonly exchange: Exchange,
    private readonly blocks: readonly Block[],
  ) {}

  /** Makes room for it too, so none may be under way. */
  async shipmentOf(traffic: Traffic, fields: readonly number[]): Promise<Shipment> {
    const { model } = this.workshop.device;
    const sent = manifestOf(model, this.blocks, traffic.outgoing, fields);
    const received = manifestOf(model, this.blocks, traffic.incoming, fields);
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
    const packing = outgoing?.pack(sent) ?? [];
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
        incoming?.accept(received.slices[index] ?? []);
      }
      this.unpacking = incoming?.unpack(received, targets) ?? [];
    };
  }

  async close(): Promise<void> {
    await this.outgoing?.close();
    await this.incoming?.close();
  }

  private async withRoom(
    parcel: Parcel | undefined,
    { bytes }: Manifest,
  ): Promise<Parcel | undefined> {
    if (bytes <= (parcel?.bytes.length ?? 0)) return parcel;
    const larger = await createParcel(this.workshop, bytes);
    await parcel?.close();
    return larger;
  }
}
