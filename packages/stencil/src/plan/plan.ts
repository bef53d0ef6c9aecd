/** Where a grid is held and how it is cut. A plan is plain data, and never changes the answer. */
import type { Cuts } from './cuts.js';
import type { Axis, Reach, Vector } from '../ir/space.js';

/** The grid stays on the device, in as many blocks as its limit per buffer asks for. */
export interface BlockPlan {
  readonly kind: 'blocks';
  readonly cuts: Cuts;
  /** What each block holds of its neighbours. */
  readonly halo: Reach;
  /** For the blocks' layouts. */
  readonly avoidedPitch: number | undefined;
  readonly deviceBytes: number;
}

/** Cuts as far as memory and speed depend on them, without a list of their edges. */
export interface Cutting {
  /** Of the largest chunk. */
  readonly size: Vector;
  readonly counts: Vector;
  /** The axis along which chunks are skewed in time. It is always cut. */
  readonly axis: Axis;
}

/** The grid stays on the host or on disk, and passes through the device once for each sweep. */
export interface StreamPlan extends Cutting {
  readonly kind: 'stream';
  readonly cuts: Cuts;
  /** Steps that a chunk advances in one visit. Below 1, a step takes several sweeps. */
  readonly steps: number;
  /** Places along the axis that the device holds behind a chunk. */
  readonly trail: number;
  /** The most that a band recomputes of its neighbours. */
  readonly halo: Reach;
  /** Cells in each buffer of the window, and in each buffer that transfers pass through. */
  readonly windowCells: number;
  readonly stagingCells: number;
  readonly home: 'memory' | 'disk';
  /** Where on disk. */
  readonly folder: string;
  /** Chunks that the home holds beyond the grid's own, while old cells are still needed. */
  readonly spareChunks: number;
  readonly deviceBytes: number;
  readonly hostBytes: number;
  readonly diskBytes: number;
}

export type Plan = BlockPlan | StreamPlan;
