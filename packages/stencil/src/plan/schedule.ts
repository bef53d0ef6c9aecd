/** A schedule is how a sweep is computed. It is plain data, and never changes the answer. */

/** One cell for each work-item, one stage for each launch. It runs every stencil. */
export interface PlainSchedule {
  readonly kind: 'plain';
}

/**
 * For GPUs. A work-group owns a tile and marches along the grid's last axis, with the planes of all
 * fused stages in registers.
 */
export interface StreamingSchedule {
  readonly kind: 'streaming';
  /** Steps for each launch. One that ends on monitors may add those that are left over. */
  readonly steps: number;
  /** Launch the stages one by one. Then `steps` is 1. */
  readonly splitStages?: boolean;
  /** Compute each term that cells have in common once, and pass it on. */
  readonly shareTerms?: boolean;
  /**
   * So many levels of those terms go through device memory, from launches of their own. It needs
   * `steps: 1` and `reload: true`.
   */
  readonly storeTerms?: number;
  /** A work-item's cells along x: 1, 2, or a multiple of 4. */
  readonly lanes: number;
  /** A work-item's cells along y, in three dimensions. */
  readonly rows: number;
  /** Work-items of a group along x and y. */
  readonly group: readonly [x: number, y: number];
  /** Narrow the tiles along x, so that no two write to one sector of memory. */
  readonly alignTiles?: boolean;
  /** Take x neighbours by subgroup shuffle. `group[0]` must divide the subgroup size. */
  readonly shuffle: boolean;
  /** Load the inputs' neighbours from memory, where the cache has them, and exchange only results. */
  readonly reload: boolean;
  /** How many planes ahead of its use a load is issued. */
  readonly prefetch: number;
  /** How many planes ahead of its load a work-item's own cells are fetched into the cache. */
  readonly lookahead: number;
  /** Inputs pass through rings of planes in local memory, which are copied this many turns ahead. */
  readonly staging?: number;
  /** With `staging`: so do those of which no neighbour is read. */
  readonly stageAll?: boolean;
  /** With `staging`: cells are read from their ring at each use, and not kept in registers. */
  readonly recall?: boolean;
  /** With `staging`: subgroups in a tile's margins along y make all copies, and compute only what others read. */
  readonly producers?: boolean;
  /** Copies of the marching loop's body, which turn the shifting of planes into renaming. */
  readonly unroll: number;
  /** How many work-groups run at once on the device. The march is cut so as to fill them. */
  readonly concurrentGroups: number;
}

/**
 * For CPUs. One work-item owns a tile and marches along the grid's last axis in vector code, with the
 * planes of all fused stages in its cache.
 */
export interface TilesSchedule {
  readonly kind: 'tiles';
  /** Steps for each launch. */
  readonly steps: number;
  /** Launch the stages one by one. Then `steps` is 1. */
  readonly splitStages?: boolean;
  /** Compute each term that cells have in common once, and keep it in a ring. */
  readonly shareTerms?: boolean;
  /** The most cells of a tile along x and, in three dimensions, along y. */
  readonly tile: readonly [x: number, y: number];
  /** Rows along y that are computed together, and share loads and partial sums. By default 1. */
  readonly rows?: number;
  /** The same along z. */
  readonly planes?: number;
}

/** For small grids on GPUs. A work-group keeps a patch in local memory, and takes many steps there. */
export interface PatchesSchedule {
  readonly kind: 'patches';
  /** Steps for each launch. */
  readonly steps: number;
  /** Launch the stages one by one. Then `steps` is 1. */
  readonly splitStages?: boolean;
  /** Work-items of a group along each axis. */
  readonly group: readonly [x: number, y: number, z: number];
  /** A work-item's cells along the grid's last axis. */
  readonly cells: number;
}

export const PLAIN: PlainSchedule = { kind: 'plain' };

export type Schedule = PlainSchedule | StreamingSchedule | PatchesSchedule | TilesSchedule;
