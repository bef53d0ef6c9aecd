/**
 * Source text that reduces values over a work-group, to some words of the kernel's `findings`. Any
 * kernel whose groups are one row of work-items can hold it.
 */
export interface Reductions {
  /** Before the kernel. */
  readonly functions: readonly string[];
  /** What a group writes, and keeps in local memory until then. */
  readonly words: number;
  readonly begin: readonly string[];
  /** A statement that adds one cell's value to a reduction. */
  add(index: number, value: string): string;
  /** Statements that must run before any reduction has had {@link CELLS_PER_FLUSH} more cells. */
  readonly flush: readonly string[];
  /** Every work-item must reach these. */
  readonly end: readonly string[];
}

export const CELLS_PER_FLUSH = 255;
