/** The cells that are best added at once. */
export const BATCH = 16;

export interface ReducedCell {
  readonly value: string;
  /** A condition, where the cell may not be the work-item's to add. */
  readonly counts?: string;
}

/**
 * Source text that reduces values over a work-group, to some words of the kernel's `findings`. Any
 * kernel whose groups are one row of work-items can hold it.
 */
export interface Reductions {
  /** Before the kernel. */
  readonly functions: readonly string[];
  readonly localBytes: number;
  readonly begin: readonly string[];
  /** Statements that add some cells to a reduction. They branch at most once for a {@link BATCH}. */
  add(index: number, cells: readonly ReducedCell[]): string[];
  /** Every work-item must reach these. */
  readonly end: readonly string[];
  /** The words that a launch needs, all zeros at first. */
  wordsFor(groups: number): number;
}
