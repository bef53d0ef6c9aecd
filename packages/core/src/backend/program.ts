import type { BuildLog } from '../errors.js';
import type { KernelSignature } from '../program/signature.js';
import type { BackendResource } from './backend.js';
import type { LaunchCommand } from './queue.js';

/** OpenCL C text, and the name that messages give it. */
export interface SourceText {
  readonly name: string;
  readonly text: string;
}

/** All that decides a build: plain data. */
export interface BuildRequest {
  /** One translation unit, in order. A preamble is the first. Lines count from 1 in each. */
  readonly sources: readonly SourceText[];
  /** Macros and their replacement text, with `DEVICE_VENDOR_*` and any `-D` among them. */
  readonly defines: Readonly<Record<string, string>>;
  /** Absolute folders to search, in order. Empty if nothing is included from any. */
  readonly includeDirectories: readonly string[];
  /** Other OpenCL build options, such as `-cl-mad-enable`. Ignore those that do not apply. */
  readonly options: readonly string[];
}

/** A program that was built before, for the same devices. */
export interface SavedProgram {
  /** One for each device of the context. */
  readonly binaries: readonly Uint8Array[];
  readonly options: readonly string[];
  /** Absent for binaries that other code made. */
  readonly kernels?: readonly KernelSignature[];
}

/** A program that is built for every device of its context. */
export interface BackendProgram extends BackendResource {
  readonly kernels: readonly KernelSignature[];
  /** One for each device of the context. */
  readonly logs: readonly BuildLog[];
  /** Throws a `BuildError` if this kernel alone cannot run on the device. */
  createKernel(name: string): BackendKernel;
  /** With the capability `binaries`: one for each device of the context. */
  binaries?(): Promise<Uint8Array[]>;
}

/** What one kernel needs and allows on one device. */
export interface KernelInfo {
  /** The most work-items in a work-group of this kernel. */
  readonly maxWorkGroupSize: number;
  /** Work-groups run best at a multiple of this size. */
  readonly preferredWorkGroupMultiple: number;
  /** Bytes of local memory that the kernel declares, without its `local` arguments. */
  readonly localMemory: number;
  /** Bytes of private memory for each work-item, or 0 if unknown. */
  readonly privateMemory: number;
}

/** A kernel. It keeps no arguments: each launch carries them all. */
export interface BackendKernel extends BackendResource {
  /** Core asks once for each device. */
  info(device: number): KernelInfo;
  /** Compiles what this launch would, if that can be done apart from any queue. Runs nothing. */
  prepare?(command: LaunchCommand): Promise<void>;
}
