import type { ReadableGrid, WritableGrid } from '@halocline/grid';
import type { Region } from '../ir/space.js';
import type { Moment, Order } from '../plan/orders.js';
import type { Findings } from './findings.js';
import type { DeviceKernels } from './kernels/device-kernels.js';

/** Grids by field index. Each has three axes and the model's shape, padding included. */
export type Sources = ReadonlyMap<number, ReadableGrid>;
export type Targets = ReadonlyMap<number, WritableGrid>;

/** The partitions that one device computes. They differ in where their cells rest and how halos travel. */
export interface Partitions {
  readonly kernels: DeviceKernels;
  /** Sets every field of each member, from its source or else by its `init`. */
  load(sources: readonly Sources[], moment: Moment): Promise<void>;
  /** Builds what the orders need. The result queues them, and may resolve before they end. */
  prepare(orders: readonly Order[]): Promise<(findings: Findings) => Promise<void>>;
  /** Waits for all that is queued. */
  settle(): Promise<void>;
  /** @param targets For each member. */
  store(targets: readonly Targets[], within?: Region): Promise<void>;
  /** Changes some cells of some fields of a lone member. */
  write(sources: Sources, within: Region): Promise<void>;
  close(): Promise<void>;
}
