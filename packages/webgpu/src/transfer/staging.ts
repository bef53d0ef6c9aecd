import { BufferUsage, MapMode } from '../device/flags.js';
import type { Gpu } from '../device/gpu.js';

/** A transfer moves in pieces of this size, so that the host and the device copy side by side. */
export const pieceBytes = 2 ** 23;

const smallestBytes = 2 ** 11;

/** The buffers of one size. */
interface Shelf {
  readonly idle: GPUBuffer[];
  /** How many more may be made. */
  spare: number;
  /** The timeline runs one step at a time, so at most one caller waits. */
  wake?: () => void;
}

/**
 * Mappable buffers for one direction. They are reused, because making one costs several times more
 * than filling it. Those for uploads are handed out mapped.
 */
export class StagingPool {
  readonly #shelves = new Map<number, Shelf>();
  readonly #buffers: GPUBuffer[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly direction: 'upload' | 'download',
  ) {}

  /** A buffer of at least `byteLength` bytes, which is at most `pieceBytes`. */
  async acquire(byteLength: number): Promise<GPUBuffer> {
    let size = smallestBytes;
    while (size < byteLength) size *= 4;
    const shelf = this.#shelf(size);
    while (shelf.idle.length === 0 && shelf.spare === 0) {
      await new Promise<void>((resolve) => (shelf.wake = resolve));
    }
    if (this.gpu.fault) throw this.gpu.fault;
    return shelf.idle.pop() ?? this.#create(size, shelf);
  }

  /** Takes back an unmapped buffer whose commands are submitted. */
  async recycle(buffer: GPUBuffer): Promise<void> {
    if (this.direction === 'upload') await this.map(buffer);
    const shelf = this.#shelf(buffer.size);
    shelf.idle.push(buffer);
    shelf.wake?.();
  }

  /** Resolves when the device is done with the buffer. A failure is in `Gpu.fault`. */
  async map(buffer: GPUBuffer): Promise<void> {
    try {
      await buffer.mapAsync(this.direction === 'upload' ? MapMode.write : MapMode.read);
    } catch (error) {
      this.gpu.fail(error as Error);
    }
  }

  destroy(): void {
    for (const buffer of this.#buffers) buffer.destroy();
  }

  #shelf(size: number): Shelf {
    const spare = Math.min(256, Math.max(8, pieceBytes / size));
    const shelf = this.#shelves.get(size) ?? { idle: [], spare };
    this.#shelves.set(size, shelf);
    return shelf;
  }

  async #create(size: number, shelf: Shelf): Promise<GPUBuffer> {
    const isUpload = this.direction === 'upload';
    const usage = isUpload
      ? BufferUsage.mapWrite | BufferUsage.copySource
      : BufferUsage.mapRead | BufferUsage.copyTarget;
    const { value, failure } = this.gpu.allocate({ size, usage, mappedAtCreation: isUpload });
    const error = await failure;
    if (error) throw error;
    shelf.spare--;
    this.#buffers.push(value);
    return value;
  }
}
