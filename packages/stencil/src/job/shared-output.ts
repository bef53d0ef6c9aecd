/** Files that every rank writes its own region of, and that appear only when all have. */
import {
  arrayGrid,
  arrayTypeOf,
  cellCount,
  elementTypeOf,
  joinGrid,
  wholeBox,
  type Box,
  type CellArray,
  type ElementType,
  type Grid,
  type GridOutput,
  type WritableGrid,
} from '@halocline/grid';
import { range } from '../ir/space.js';
import type { Communicator } from './communicator.js';

/** A rank's way into a grid that the leader has created. */
export interface Share {
  readonly grid: WritableGrid;
  /** Resolves once every rank's cells are with the leader's grid. */
  handOver(): Promise<void>;
  abandon(): Promise<void>;
}

/** @param created The grid on the leader, and undefined elsewhere. */
export async function shareGrid(
  ranks: Communicator,
  created: (WritableGrid & { readonly ticket?: string }) | undefined,
): Promise<Share> {
  const { ticket, ...description } = (await ranks.share(created && describe(created)))!;
  if (ticket === undefined && ranks.size > 1) return relayed(ranks, description, created);

  const joined: GridOutput | undefined = created ? undefined : await joinGrid(ticket!);
  return {
    grid: (created ?? joined)!,
    async handOver() {
      await joined?.commit();
      await ranks.meet();
    },
    abandon: async () => joined?.abort(),
  };
}

function describe(grid: Grid & { readonly ticket?: string }): Grid & { readonly ticket?: string } {
  const { name, shape, type, metadata, ticket } = grid;
  return { name, shape, type, metadata, ticket };
}

interface Piece {
  readonly box: Box;
  readonly type: ElementType;
}

const bytesOf = (cells: CellArray): Uint8Array =>
  new Uint8Array(cells.buffer, cells.byteOffset, cells.byteLength);

/** For a format that only one process can write: the others hold their cells, and send them in turn. */
function relayed(ranks: Communicator, description: Grid, created: WritableGrid | undefined): Share {
  const held: (Piece & { readonly cells: CellArray })[] = [];
  const hold: WritableGrid['write'] = async (box, source, layout) => {
    const type = elementTypeOf(source);
    const cells = new (arrayTypeOf(type))(cellCount(box.size));
    await arrayGrid(cells, box.size).write(wholeBox(box.size), source, layout);
    held.push({ box, type, cells });
  };
  return {
    grid: created ?? { ...description, write: hold },
    async handOver() {
      const exchange = ranks.exchange!;
      const pieces = await ranks.gather(held.map(({ box, type }): Piece => ({ box, type })));
      for (const { cells } of held.splice(0)) {
        await exchange.transfer([{ peer: 0, data: bytesOf(cells) }], []);
      }
      for (const peer of created ? range(ranks.size) : []) {
        for (const { box, type } of pieces[peer]!) {
          const cells = new (arrayTypeOf(type))(cellCount(box.size));
          await exchange.transfer([], [{ peer, data: bytesOf(cells) }]);
          await created?.write(box, cells);
        }
      }
      await ranks.meet();
    },
    abandon: async () => {},
  };
}
