import type { DeviceTimes, Placement, Triple } from '@halocline/core';

declare const kind: unique symbol;

/** One reference to an OpenCL object, given up by `release` or when the handle is collected. */
export interface Handle<Kind extends string = string> {
  readonly [kind]: Kind;
}

type Context = Handle<'context'>;
type Queue = Handle<'queue'>;
type Memory = Handle<'memory'>;
type Program = Handle<'program'>;
type Kernel = Handle<'kernel'>;
type Event = Handle<'event'>;

type Enqueue<Operands extends unknown[]> = (
  queue: Queue,
  withEvent: boolean,
  ...operands: Operands
) => Event | undefined;

/** The caller keeps the host's array alive until the event has ended. */
type Transfer<Place extends unknown[]> = (
  queue: Queue,
  inBackground: boolean,
  memory: Memory,
  host: ArrayBufferView,
  ...place: Place
) => Event | Promise<Event>;

/**
 * What `native/` exports. Platforms and devices are their addresses. A failed call throws an error
 * whose message is the OpenCL function's name, with its `status`.
 */
export interface Binding {
  initialize(isMainThread: boolean): void;
  skipExitHandlers(code: number): void;
  /** Returns why none of the libraries loads, if so. */
  loadDriver(libraries: readonly string[]): string | undefined;
  release(handle: Handle): void;
  addressOf(handle: Handle): bigint;

  startDrivers(): Promise<void>;
  listDevices(): bigint[];
  createContext(platform: bigint, devices: readonly bigint[]): Promise<Context>;
  retainContext(address: bigint): Context;
  createQueue(context: Context, device: bigint, profiling: boolean): Queue;
  retainQueue(address: bigint): Queue;
  flush(queue: Queue): void;

  platformInfo(platform: bigint, name: number): Buffer;
  deviceInfo(device: bigint, name: number): Buffer;
  contextInfo(context: Context, name: number): Buffer;
  queueInfo(queue: Queue, name: number): Buffer;
  programInfo(program: Program, name: number): Buffer;
  buildInfo(program: Program, device: bigint, name: number): Buffer;
  kernelInfo(kernel: Kernel, name: number): Buffer;
  argumentInfo(kernel: Kernel, index: number, name: number): Buffer;
  workGroupInfo(kernel: Kernel, device: bigint, name: number): Buffer;

  createBuffer(
    context: Context,
    flags: number,
    size: number,
    host?: ArrayBufferView,
    inHugePages?: boolean,
  ): Memory;
  createSubBuffer(parent: Memory, offset: number, size: number): Memory;
  allocatePinned(
    context: Context,
    idleQueue: Queue,
    size: number,
  ): { memory: ArrayBuffer; handle: Handle<'pinned'> };
  detach(memory: ArrayBuffer): void;
  createImage(
    context: Context,
    flags: number,
    order: number,
    type: number,
    dimensions: number,
    size: Triple,
    pixels: ArrayBufferView,
  ): Memory;
  createSampler(
    context: Context,
    normalized: boolean,
    addressing: number,
    filter: number,
  ): Handle<'sampler'>;

  programFromSource(context: Context, source: string): Program;
  programFromBinaries(
    context: Context,
    devices: readonly bigint[],
    binaries: readonly Uint8Array[],
  ): Program;
  buildProgram(program: Program, options: string): Promise<void>;
  programBinaries(program: Program, deviceCount: number): Promise<Buffer[]>;
  createKernel(program: Program, name: string): Kernel;
  setValue(kernel: Kernel, index: number, bytes: ArrayBuffer | Uint8Array, size: number): void;
  setLocal(kernel: Kernel, index: number, size: number): void;
  setMemory(kernel: Kernel, index: number, memory: Memory | undefined): void;
  setSampler(kernel: Kernel, index: number, sampler: Handle<'sampler'>): void;

  launch: Enqueue<[kernel: Kernel, dimensions: number, geometry: ArrayBuffer]>;
  fill: Enqueue<[buffer: Memory, pattern: Uint8Array, offset: number, size: number]>;
  copy: Enqueue<[source: Memory, target: Memory, size: Triple, from: Placement, to: Placement]>;
  copyImage: Enqueue<[source: Memory, target: Memory, from: Triple, to: Triple, size: Triple]>;
  barrier: Enqueue<[after: readonly Event[]]>;
  write: Transfer<[size: Triple, from: Placement, to: Placement, after: readonly Event[]]>;
  read: Transfer<[size: Triple, from: Placement, to: Placement, after: readonly Event[]]>;
  writeImage: Transfer<[origin: Triple, size: Triple]>;
  readImage: Transfer<[origin: Triple, size: Triple]>;

  /** Positive while the command is under way, 0 once it has ended, and else its error code. */
  eventStatus(event: Event): number;
  eventTimes(event: Event): DeviceTimes;
  waitForEvent(event: Event): Promise<void>;
}
