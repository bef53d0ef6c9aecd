/** Fills halos: by copies between the blocks of one device, and by one message for each other device. */
import type { Command } from '@halocline/core';
import { sizeOf, type Reach } from '../../ir/space.js';
import { countsOf } from '../../plan/cuts.js';
import { typeOfSlot } from '../../plan/effect.js';
import { domainOf } from '../../plan/halo.js';
import { decompositionOf } from '../../plan/in-core/decomposition.js';
import { routesOf, type Piece } from '../../plan/in-core/routes.js';
import { placeIn } from '../../plan/layout.js';
import type { InCore } from '../../plan/plan.js';
import { sideIn } from '../kernels/copier.js';
import type { DeviceKernels } from '../kernels/device-kernels.js';
import type { Block } from '../memory/block.js';
import type { Message, Transport } from '../ranks/exchange.js';
import { createMessageBuffer, type MessageBuffer } from './message-buffer.js';
import { packingOf, type Packing, type Span } from './packing.js';

/** All that one exchange carries. It serves any number of them. */
export interface Traffic {
  readonly fields: readonly number[];
  readonly copies: readonly { readonly from: Piece; readonly to: Piece }[];
  readonly sent: Packing;
  readonly received: Packing;
}

function messagesOf(buffer: MessageBuffer | undefined, spans: readonly Span[] = []): Message[] {
  return spans.map(({ peer, start, end }) => ({ peer, data: buffer!.bytes.subarray(start, end) }));
}

export class HaloExchange {
  /** Each is absent until something travels that way. */
  private outgoing: MessageBuffer | undefined;
  private incoming: MessageBuffer | undefined;
  private unpacking: Command[] = [];

  constructor(
    private readonly kernels: DeviceKernels,
    private readonly plan: InCore,
    private readonly transport: Transport,
    private readonly blocks: readonly Block[],
  ) {}

  /** Makes room for it too, so none may be under way. */
  async trafficOf(reach: Reach, fields: readonly number[]): Promise<Traffic> {
    const { model } = this.kernels;
    const { cuts, devices, rank } = this.plan;
    const { outgoing, incoming } = routesOf(
      decompositionOf(cuts, devices),
      domainOf(model, countsOf(cuts)),
      rank,
      reach,
    );
    const copies = (outgoing.get(rank) ?? []).map((from, index) => ({
      from,
      to: incoming.get(rank)![index]!,
    }));
    outgoing.delete(rank);
    incoming.delete(rank);
    const sent = packingOf(model, this.blocks, outgoing, fields);
    const received = packingOf(model, this.blocks, incoming, fields);
    this.outgoing = await this.withRoom(this.outgoing, sent);
    this.incoming = await this.withRoom(this.incoming, received);
    return { fields, copies, sent, received };
  }

  /**
   * Queues the copies, and the packing of the fields as they are now. The result sends them and queues
   * the unpacking of what arrives, so work that is queued in between runs while they travel.
   */
  begin({ fields, copies, sent, received }: Traffic): () => Promise<void> {
    const { outgoing, incoming } = this;
    const packing = outgoing?.pack(sent) ?? [];
    for (const field of fields) for (const { from, to } of copies) this.copy(field, from, to);
    // The work in between gives the fields other buffers.
    const targets = received.items.map(({ block, field }) => block.buffer(field));
    return async () => {
      await Promise.all(this.unpacking);
      const slices = Math.max(sent.slices.length, received.slices.length);
      for (let index = 0; index < slices; index++) {
        await Promise.all(packing[index] ?? []);
        await this.transport.transfer(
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

  private copy(field: number, from: Piece, to: Piece): void {
    const { model, queue, stopwatch } = this.kernels;
    const [source, target] = [this.blocks[from.block]!, this.blocks[to.block]!];
    const size = sizeOf(from.region);
    const command = target.copier
      ? target.copier.copy(
          typeOfSlot(model, field),
          size,
          sideIn(source.buffer(field), source.layout, from.region.low),
          sideIn(target.buffer(field), target.layout, to.region.low),
        )
      : source.buffer(field).copyRegionTo(target.buffer(field), {
          size,
          source: placeIn(source.layout, from.region.low),
          target: placeIn(target.layout, to.region.low),
          queue,
        });
    stopwatch.countTransfer(command);
  }

  private async withRoom(
    buffer: MessageBuffer | undefined,
    { bytes }: Packing,
  ): Promise<MessageBuffer | undefined> {
    if (bytes <= (buffer?.bytes.length ?? 0)) return buffer;
    const larger = await createMessageBuffer(this.kernels, bytes);
    await buffer?.close();
    return larger;
  }
}
