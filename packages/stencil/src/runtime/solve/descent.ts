/** The way from one level to the next coarser one, and back. */
import { isEmpty } from '../../ir/region.js';
import { perAxis, range, type Region } from '../../ir/space.js';
import { decompositionOf } from '../../plan/in-core/decomposition.js';
import type { Piece, Routes } from '../../plan/in-core/routes.js';
import { describeLevel, type Buffers, type Grid } from './grid.js';
import { ship, type Shipment } from './halos.js';
import type { Call, Descriptor } from './kernels.js';

/** The coarse cells that one fine part makes: those whose first fine cell it owns. */
interface Share {
  readonly from: number;
  readonly to: number;
  readonly descriptor: Descriptor;
  readonly coarsen: Call;
  readonly restrict: Call;
}

export class Descent {
  private readonly shares: readonly Share[];
  /** For each fine part, the coarse one that holds its cells. */
  private readonly holders: readonly number[];
  /** Where the fine level is shared and the coarse one is not, what gives every device all of that. */
  private readonly gathering: { readonly vector: Shipment; readonly matrix: Shipment } | undefined;

  constructor(
    private readonly fine: Grid,
    private readonly coarse: Grid,
  ) {
    const { kernels, team } = fine;
    const halve = (places: Region['low']): Region['low'] =>
      perAxis((axis) => Math.ceil(places[axis] / coarse.level.ratio[axis]));
    const under = ({ low, high }: Region): Region => ({ low: halve(low), high: halve(high) });
    this.holders = fine.parts.map((_, index) => (coarse.isShared ? index : 0));
    this.shares = fine.parts.flatMap(({ own }, from) => {
      if (isEmpty(under(own))) return [];
      const to = this.holders[from]!;
      const { layout, matrix } = coarse.parts[to]!;
      const descriptor = describeLevel(coarse.level, under(own), layout, matrix);
      const callOf = (name: string): Call => kernels.callOf('multigrid', name, descriptor);
      return { from, to, descriptor, coarsen: callOf('coarsen'), restrict: callOf('restriction') };
    });
    if (!fine.isShared || coarse.isShared || team.size === 1) return;

    const decomposition = decompositionOf(fine.level.cuts, team.size);
    const shipmentOf = (key: 'layout' | 'matrix'): Shipment => {
      const piecesOf = (rank: number): Piece[] =>
        decomposition.partsOf(rank).flatMap((part) => {
          const { low, high } = under(part.region);
          const last = perAxis(
            (axis) => high[axis] - (key === 'matrix' ? coarse.skipped[axis] : 0),
          );
          return isEmpty({ low, high }) ? [] : { block: 0, region: { low, high: last } };
        });
      const routesBy = (pieces: (peer: number) => Piece[]): Routes =>
        new Map(
          range(team.size)
            .filter((peer) => peer !== team.rank && pieces(peer).length > 0)
            .map((peer) => [peer, pieces(peer)]),
        );
      const own = piecesOf(team.rank);
      return {
        outgoing: routesBy(() => own),
        incoming: routesBy(piecesOf),
        layouts: [coarse.parts[0]![key]],
      };
    };
    this.gathering = { vector: shipmentOf('layout'), matrix: shipmentOf('matrix') };
  }

  /** @param matrix With its halos filled, as those of the result are. */
  async coarsen(
    matrix: Buffers,
    result: Buffers,
    planes: number,
    isSymmetric: boolean,
  ): Promise<void> {
    const { fine, coarse, gathering } = this;
    for (const { from, to, descriptor, coarsen } of this.shares) {
      coarsen.launch([
        descriptor,
        fine.parts[from]!.descriptor,
        matrix[from]!,
        result[to]!,
        Number(isSymmetric),
        ...fine.level.lastWidths,
      ]);
    }
    if (gathering) await ship(fine.kernels, fine.team, gathering.matrix, result, planes);
    await coarse.exchangeMatrix(result, planes);
  }

  async restrict(residual: Buffers, b: Buffers): Promise<void> {
    const { fine, gathering } = this;
    await fine.exchange(residual);
    for (const { from, to, descriptor, restrict } of this.shares) {
      restrict.launch([descriptor, fine.parts[from]!.descriptor, residual[from]!, b[to]!]);
    }
    if (gathering) await ship(fine.kernels, fine.team, gathering.vector, b);
  }

  /** Adds a coarse correction to a fine vector. */
  async prolong(matrix: Buffers, correction: Buffers, v: Buffers): Promise<void> {
    const { fine, coarse, holders } = this;
    await coarse.exchange(correction);
    const descriptors = holders.map((part) => coarse.parts[part]!.descriptor);
    fine.run(
      'multigrid',
      'prolongation',
      descriptors,
      matrix,
      holders.map((part) => correction[part]!),
      v,
    );
  }
}
