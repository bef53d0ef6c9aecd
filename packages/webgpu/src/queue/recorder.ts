import { BufferUsage } from '../device/flags.js';
import type { Gpu } from '../device/gpu.js';
import { roundUp } from '../memory/alignment.js';

/** The most bytes that `stash` takes at once, which is also the largest uniform binding. */
export const maxStashBytes = 2 ** 16;
const stashCapacity = 2 ** 20;

/** After a wait the device is idle, and must start early. Then submissions grow, to spread their cost. */
const dispatchesPerSubmission = { first: 2, most: 256 };

/** A pipeline with its memory. */
export interface BoundPipeline {
  readonly pipeline: GPUComputePipeline;
  readonly bindGroup: GPUBindGroup;
  /** How parameters arrive. A `uniform` block is a dynamic binding of `Recorder.stashBuffer`. */
  readonly parameters: 'none' | 'immediate' | 'uniform';
}

/** Gathers dispatches and copies into one command buffer, and skips state that is already set. */
export class Recorder {
  /** Holds small data of the batch: uniform blocks and short writes. */
  readonly stashBuffer: GPUBuffer;
  readonly #stash = new Uint8Array(stashCapacity);
  readonly #queue: GPUQueue;
  #stashed = 0;
  #dispatches = 0;
  #dispatchesDue = dispatchesPerSubmission.first;
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  #bound: BoundPipeline | undefined;
  #immediates = new Uint32Array(0);
  #timestamps: GPUComputePassTimestampWrites | undefined;
  #checked: Promise<void> = Promise.resolve();

  constructor(private readonly gpu: Gpu) {
    const usage = BufferUsage.uniform | BufferUsage.copySource | BufferUsage.copyTarget;
    this.stashBuffer = gpu.require(gpu.allocate({ size: stashCapacity, usage }));
    this.#queue = gpu.device.queue;
  }

  /** The batch's encoder, outside any pass. It is valid until the recorder's next call. */
  encoder(): GPUCommandEncoder {
    this.#endPass();
    return (this.#encoder ??= this.gpu.device.createCommandEncoder());
  }

  /** Reserves bytes of `stashBuffer` for the next command, and lets `fill` write them. */
  stash(byteLength: number, fill: (bytes: Uint8Array) => void): number {
    if (this.#stashed + byteLength > stashCapacity) this.submit();
    const offset = this.#stashed;
    this.#stashed = roundUp(offset + byteLength, Math.max(16, this.gpu.uniformAlignment));
    fill(this.#stash.subarray(offset, offset + byteLength));
    return offset;
  }

  dispatch(bound: BoundPipeline, words: Uint32Array, x: number, y: number, z: number): void {
    const offset = bound.parameters === 'uniform' ? this.#stashWords(words) : undefined;
    const pass = this.pass();
    const isNewPipeline = bound.pipeline !== this.#bound?.pipeline;
    if (isNewPipeline) pass.setPipeline(bound.pipeline);
    if (offset !== undefined) pass.setBindGroup(0, bound.bindGroup, [offset]);
    else if (bound.bindGroup !== this.#bound?.bindGroup) pass.setBindGroup(0, bound.bindGroup);
    if (bound.parameters === 'immediate' && (isNewPipeline || !this.#holdsImmediates(words))) {
      pass.setImmediates(0, (this.#immediates = words.slice()));
    }
    this.#bound = bound;
    pass.dispatchWorkgroups(x, y, z);
    if (++this.#dispatches < this.#dispatchesDue) return;
    this.#dispatchesDue = Math.min(4 * this.#dispatchesDue, dispatchesPerSubmission.most);
    this.submit();
  }

  /** The open compute pass, or a new one. */
  pass(): GPUComputePassEncoder {
    if (this.#pass) return this.#pass;
    const timestampWrites = this.#timestamps;
    const pass = this.encoder().beginComputePass(timestampWrites && { timestampWrites });
    if (timestampWrites) {
      this.#timestamps = { querySet: timestampWrites.querySet, endOfPassWriteIndex: 1 };
    }
    return (this.#pass = pass);
  }

  /** From now on, query 0 gets the start of the first pass and query 1 the end of the last. */
  timePasses(querySet: GPUQuerySet | undefined): void {
    this.#endPass();
    this.#timestamps = querySet && {
      querySet,
      beginningOfPassWriteIndex: 0,
      endOfPassWriteIndex: 1,
    };
  }

  submit(): void {
    if (!this.#encoder) return;
    const encoder = this.encoder();
    const { failure } = this.gpu.guard('run its commands', () => {
      if (this.#stashed > 0) {
        this.#queue.writeBuffer(this.stashBuffer, 0, this.#stash, 0, this.#stashed);
      }
      this.#queue.submit([encoder.finish()]);
    });
    this.#checked = failure.then((error) => error && this.gpu.fail(error));
    this.#encoder = undefined;
    this.#stashed = 0;
    this.#dispatches = 0;
  }

  /** Submits, and resolves when the device has done all so far. A failure is in `Gpu.fault`. */
  async fence(): Promise<void> {
    this.submit();
    this.#dispatchesDue = dispatchesPerSubmission.first;
    try {
      await Promise.all([this.#checked, this.#queue.onSubmittedWorkDone()]);
    } catch (error) {
      this.gpu.fail(error as Error);
    }
  }

  /** Resolves when WebGPU has accepted or refused what was submitted. */
  get checked(): Promise<void> {
    return this.#checked;
  }

  #stashWords(words: Uint32Array): number {
    const source = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
    return this.stash(roundUp(source.length, 16), (bytes) => bytes.set(source));
  }

  #holdsImmediates(words: Uint32Array): boolean {
    return words.every((word, index) => word === this.#immediates[index]);
  }

  #endPass(): void {
    this.#pass?.end();
    this.#pass = undefined;
    this.#bound = undefined;
  }
}
