/** Moves boxes of the solver's cells between the parts of one device, and between devices. */
import type { DeviceBuffer } from '@halocline/core';
import { cellsOf } from '../../ir/region.js';
import { range, sizeOf } from '../../ir/space.js';
import type { Piece, Routes } from '../../plan/in-core/routes.js';
import { placeIn, type Layout, type Place } from '../../plan/layout.js';
import type { Reals, SolverKernels } from './kernels.js';
import type { Team } from './team.js';

export interface Shipment {
  readonly outgoing: Routes;
  readonly incoming: Routes;
  /** Of each part. A buffer's planes follow one another. */
  readonly layouts: readonly Layout[];
}

export async function ship(
  { queue, Reals }: SolverKernels,
  team: Team,
  { outgoing, incoming, layouts }: Shipment,
  buffers: readonly DeviceBuffer[],
  planeCount = 1,
): Promise<void> {
  const planes = range(planeCount);
  const placeOf = ({ block, region }: Piece, plane: number): Place => {
    const { offset, shape } = placeIn(layouts[block]!, region.low);
    return { offset: offset + plane * layouts[block]!.length, shape };
  };
  const messagesOf = (
    routes: Routes,
  ): { peer: number; data: Uint8Array; boxes: [Piece, number, Reals][] }[] =>
    [...routes]
      .filter(([peer]) => peer !== team.rank)
      .map(([peer, pieces]) => {
        const cells = new Reals(
          planeCount * pieces.reduce((sum, { region }) => sum + cellsOf(region), 0),
        );
        let end = 0;
        const boxes = pieces.flatMap((piece) =>
          planes.map((plane): [Piece, number, Reals] => [
            piece,
            plane,
            cells.subarray(end, (end += cellsOf(piece.region))),
          ]),
        );
        return { peer, data: new Uint8Array(cells.buffer), boxes };
      });

  const [sends, receives] = [messagesOf(outgoing), messagesOf(incoming)];
  const reads = sends.flatMap(({ boxes }) =>
    boxes.map(([piece, plane, cells]) =>
      buffers[piece.block]!.readRegion(cells, {
        size: sizeOf(piece.region),
        source: placeOf(piece, plane),
        queue,
      }),
    ),
  );
  outgoing.get(team.rank)?.forEach((from, index) => {
    const to = incoming.get(team.rank)![index]!;
    for (const plane of planes) {
      const region = {
        size: sizeOf(from.region),
        source: placeOf(from, plane),
        target: placeOf(to, plane),
      };
      buffers[from.block]!.copyRegionTo(buffers[to.block]!, { ...region, queue });
    }
  });
  if (sends.length + receives.length === 0) return;
  await Promise.all(reads);
  await team.transport.transfer(sends, receives);
  for (const [piece, plane, cells] of receives.flatMap(({ boxes }) => boxes)) {
    buffers[piece.block]!.writeRegion(cells, {
      size: sizeOf(piece.region),
      target: placeOf(piece, plane),
      queue,
    });
  }
}
