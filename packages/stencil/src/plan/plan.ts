/** How a model runs on one device. A plan is plain data, and never changes the answer. */
import type { Probe, Slide } from '../ir/model.js';
import type { Axis, Reach, Vector } from '../ir/space.js';
import type { Cuts } from './cuts.js';
import type { Schedule } from './schedule.js';

/** Partitions that stay on their devices: one, or several that exchange halos. */
export interface InCore {
  readonly kind: 'in-core';
  readonly cuts: Cuts;
  /** How many devices share the partitions, and which of them this is. */
  readonly devices: number;
  readonly rank: number;
  /** What each partition holds of its neighbours. */
  readonly halo: Reach;
  /** For each sweep: the most rounds that any device fuses, and those that one exchange serves. */
  readonly exchanges: readonly { readonly fused: number; readonly rounds: number }[];
  /** How many launches compute their interior while halos travel. */
  readonly overlap: 'none' | 'first' | 'all';
  /** Rows and planes are padded if their pitch would be a multiple of this. */
  readonly avoidedPitch: number | undefined;
  readonly deviceBytes: number;
  /** There is room for one more copy of the fields that change, to be stored while the run goes on. */
  readonly storesInBackground: boolean;
  /** How many rounds within a launch there are buffers to preview, for its probes. */
  readonly previews: number;
  /** The blocks take turns with one set of spare buffers, so that the grid is held little more than once. */
  readonly sharesSpares: boolean;
  /** The one block has no spares, and is updated in place. */
  readonly slide?: Slide;
}

/** Cuts as far as memory and speed depend on them, without a list of their edges. */
export interface Chunking {
  /** Of the largest chunk. */
  readonly size: Vector;
  readonly counts: Vector;
  /** The axis along which chunks are skewed in time. It is always cut. */
  readonly axis: Axis;
}

/** Chunks that rest in host memory or on disk, and visit the device in turn. */
export interface OutOfCore extends Chunking {
  readonly kind: 'out-of-core';
  readonly cuts: Cuts;
  /** Steps that a chunk advances in one visit. Below 1, a step takes several visits. */
  readonly steps: number;
  /** Places along the axis that the device holds behind a chunk. */
  readonly trail: number;
  /** The most that a band recomputes of its neighbours. */
  readonly halo: Reach;
  /** Cells in each buffer of the window, and in each buffer that transfers pass through. */
  readonly windowCells: number;
  readonly stagingCells: number;
  readonly store: 'memory' | 'disk';
  /** Chunks that the store holds beyond the grid's own, while old cells are still needed. */
  readonly spareChunks: number;
  readonly deviceBytes: number;
  readonly hostBytes: number;
  readonly diskBytes: number;
}

export type Partitioning = InCore | OutOfCore;

export interface Plan {
  /** One for each sweep. */
  readonly schedules: readonly Schedule[];
  readonly partitioning: Partitioning;
  /** Whether fields with `within` are stored only there. */
  readonly isPacked?: boolean;
  /** Whether the device advances the scalars, so that it need not wait after each step. */
  readonly isSteered?: boolean;
  /** What stored terms take on the device, beside the partitions. */
  readonly termBytes?: number;
}

/** How much of a sweep a device will do, which is what its schedule is chosen for. */
export interface Workload {
  /** Of a typical region. */
  readonly size: Vector;
  /** How often the sweep is expected to run on such a region. */
  readonly rounds: number;
  /** The most rounds between two reductions or other breaks of the fusion. */
  readonly unbroken?: number | undefined;
  /** The most rounds that a launch has room to fuse, or gains by fusing. */
  readonly deepest?: number | undefined;
  /** The bytes that stored terms may take. */
  readonly termRoom?: number | undefined;
  /** The probes that want every step, and for which fused ones are previewed. */
  readonly previewed?: readonly Probe[] | undefined;
}
