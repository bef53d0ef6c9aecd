/** Carries halos between the blocks of ranks: packed on the device, and one message for each peer. */
import type { Command, DeviceBuffer } from '@halocline/core';
import { placeIn } from '../chunks/place.js';
import { sourcesOf, withHalo, type Domain } from '../decompose/halo.js';
import { cellsOf, shell } from '../decompose/region.js';
import { bytesOf, type FieldType } from '../model/model.js';
import { fieldAt } from '../model/reach.js';
import { range, roundUp, sizeOf, type Reach, type Region } from '../model/space.js';
import type { Block } from '../run/device/block.js';
import type { StencilDevice } from '../run/device/stencil-device.js';
import type { Exchange } from '../run/exchange.js';
import { writtenFields } from '../run/sweeps.js';
import { inSlices, Parcel, type Span } from './parcel.js';
import type { Shares } from './shares.js';

/** Every piece starts at a multiple of this many bytes, which suits all types. */
const PIECE_ALIGNMENT = 8;

interface Piece {
  readonly block: Block;
  readonly region: Region;
}

/** By peer. Both ends of a route list its pieces in the same order. */
type Routes = Map<number, Piece[]>;

/** A piece of one field, and where it lies in a parcel, in elements. */
interface Item extends Piece {
  readonly buffer: DeviceBuffer;
  readonly type: FieldType;
  readonly offset: number;
}

interface Manifest {
  readonly items: readonly Item[];
  readonly slices: readonly (readonly Span[])[];
}

export class HaloPost {
  private readonly routes = new Map<string, { outgoing: Routes; incoming: Routes }>();
  private readonly outgoing: Parcel;
  private readonly incoming: Parcel;
  private uploading: Command[] = [];

  /** @param blocks This rank's, by the index of their parts. */
  constructor(
    private readonly device: StencilDevice,
    private readonly exchange: Exchange,
    private readonly layout: {
      readonly shares: Shares;
      readonly domain: Domain;
      readonly halo: Reach;
    },
    private readonly blocks: ReadonlyMap<number, Block>,
  ) {
    const { context, model, queue } = device;
    const types = writtenFields(model.run).map((field) => fieldAt(model, field).type);
    const mostBytes = (routes: Routes): number =>
      [...routes.values()]
        .flat()
        .flatMap(({ region }) => types.map((type) => packedBytes(region, type)))
        .reduce((sum, bytes) => sum + bytes, PIECE_ALIGNMENT);
    const { outgoing, incoming } = this.routesFor(layout.halo);
    this.outgoing = new Parcel(context, queue, mostBytes(outgoing));
    this.incoming = new Parcel(context, queue, mostBytes(incoming));
  }

  /**
   * Queues the packing of the fields as they are now. The result sends them and queues the
   * unpacking of the halos, so work that is queued in between runs while they travel.
   */
  begin(fields: readonly number[], depth: Reach): () => Promise<void> {
    const { queue } = this.device;
    const routes = this.routesFor(depth);
    const sent = this.manifestOf(routes.outgoing, fields);
    const received = this.manifestOf(routes.incoming, fields);
    for (const { block, region, buffer, type, offset } of sent.items) {
      const source = placeIn(block.layout, region.low);
      buffer.copyRegionTo(this.outgoing.as(type), {
        size: sizeOf(region),
        source,
        target: { offset },
        queue,
      });
    }
    const packed = queue.marker();
    const downloads = sent.slices.map((spans) => this.outgoing.download(spans, packed));

    return async () => {
      await Promise.all(this.uploading.splice(0));
      for (const index of range(Math.max(sent.slices.length, received.slices.length))) {
        const [sends = [], receives = []] = [sent.slices[index], received.slices[index]];
        await Promise.all(downloads[index] ?? []);
        await this.exchange.transfer(
          this.outgoing.messagesOf(sends),
          this.incoming.messagesOf(receives),
        );
        this.uploading.push(...this.incoming.upload(receives, packed));
      }
      const arrived = { queue, waitFor: this.uploading.slice(-1) };
      for (const { block, region, buffer, type, offset } of received.items) {
        const target = placeIn(block.layout, region.low);
        this.incoming
          .as(type)
          .copyRegionTo(buffer, { size: sizeOf(region), source: { offset }, target, ...arrived });
      }
    };
  }

  async close(): Promise<void> {
    await this.outgoing.close();
    await this.incoming.close();
  }

  private manifestOf(routes: Routes, fields: readonly number[]): Manifest {
    const items: Item[] = [];
    const spans: Span[] = [];
    let bytes = 0;
    for (const [peer, pieces] of routes) {
      const start = bytes;
      for (const field of fields) {
        const { type } = fieldAt(this.device.model, field);
        for (const { block, region } of pieces) {
          items.push({
            block,
            region,
            buffer: block.buffer(field),
            type,
            offset: bytes / bytesOf(type),
          });
          bytes += packedBytes(region, type);
        }
      }
      spans.push({ peer, start, end: bytes });
    }
    return { items, slices: inSlices(spans) };
  }

  private routesFor(depth: Reach): { outgoing: Routes; incoming: Routes } {
    const key = `${depth.low} ${depth.high}`;
    const known = this.routes.get(key);
    if (known) return known;

    const { shares, domain } = this.layout;
    const routes = { outgoing: new Map(), incoming: new Map() };
    const add = (to: Routes, peer: number, block: Block | undefined, region: Region): void => {
      if (!block) return;
      if (!to.has(peer)) to.set(peer, []);
      to.get(peer)!.push({ block, region });
    };
    for (const part of shares.parts) {
      for (const side of shell(withHalo(domain, part.region, depth), part.region)) {
        for (const { owner, inGrid, inRegion } of sourcesOf(shares.cuts, side)) {
          add(routes.outgoing, shares.ownerOf(part), this.blocks.get(owner.index), inGrid);
          add(routes.incoming, shares.ownerOf(owner), this.blocks.get(part.index), inRegion);
        }
      }
    }
    this.routes.set(key, routes);
    return routes;
  }
}

function packedBytes(region: Region, type: FieldType): number {
  return roundUp(cellsOf(region) * bytesOf(type), PIECE_ALIGNMENT);
}
