import type { Instance, PointerAnalysis } from '../lower/analysis/pointers.js';
import type { View } from '../lower/analysis/views.js';
import type { Region, Register } from '../lower/ir.js';
import type { Code } from './code.js';
import type { PrintfTable } from './contract.js';
import type { Launch } from './launch.js';
import type { Structs } from './structs.js';
import type { Writer } from './writer.js';

/** A region as a WGSL variable. */
export interface Storage extends View {
  readonly region: Region;
  readonly name: string;
  /** The high word of an address in it. */
  readonly number: number;
  /** In cells. Undefined if the launch decides. A region of one cell is no array. */
  readonly length: number | undefined;
}

/** What all the functions of a module share while they are printed. */
export interface ModuleContext {
  readonly pointers: PointerAnalysis;
  readonly storages: ReadonlyMap<Region, Storage>;
  readonly functionNames: ReadonlyMap<Instance, string>;
  readonly launch: Launch;
  readonly structs: Structs;
  readonly printfCalls: PrintfTable['calls'][number][];
  /** The regions that some printed statement reads or writes. */
  readonly touched: Set<Region>;
  /** The address spaces in which 64-bit atomics are used. */
  readonly lockedSpaces: Set<'global' | 'local'>;
}

/** The state of one function while it is printed. */
export interface Context {
  readonly module: ModuleContext;
  readonly instance: Instance;
  readonly isEntry: boolean;
  readonly out: Writer;
  readonly values: Map<Register, Code>;
  readonly assigned: ReadonlySet<Register>;
  readonly everRead: ReadonlySet<Register>;
}
