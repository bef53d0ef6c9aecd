import type { Block, FillCommand, Triple } from '@halocline/core';
import { roundUp, wordBytes } from '../memory/alignment.js';
import { maxStashBytes } from '../queue/recorder.js';
import type { Timeline } from '../queue/timeline.js';
import { copyOnHost, packed, volumeOf } from './block.js';
import { DeviceCopies, piecesOf } from './device-copies.js';
import { StagingPool } from './staging.js';

/** Moves data to, from and within a device. Each method is a step on the timeline. */
export class Transfers {
  readonly #copies: DeviceCopies;
  readonly #uploads: StagingPool;
  readonly #downloads: StagingPool;
  /** The arrays that reads are still to fill. */
  readonly #arriving = new Set<{ readonly host: ArrayBufferView }>();
  #delivered: Promise<void> = Promise.resolve();

  constructor(private readonly timeline: Timeline) {
    this.#copies = new DeviceCopies(timeline);
    this.#uploads = new StagingPool(timeline.gpu, 'upload');
    this.#downloads = new StagingPool(timeline.gpu, 'download');
  }

  /** Resolves when all reads that are recorded so far have reached the host. */
  get delivered(): Promise<void> {
    return this.#delivered;
  }

  write(target: GPUBuffer, host: ArrayBufferView, block: Block): Promise<void> | void {
    const { size, from, to } = block;
    const mustWait = [...this.#arriving].some((read) => overlap(read.host, host));
    if (mustWait) return this.#delivered.then(() => this.write(target, host, block));
    if (volumeOf(size) > maxStashBytes) return this.#upload(target, host, block);

    // A short write rides with the batch.
    const { recorder } = this.timeline;
    const offset = recorder.stash(volumeOf(size), (bytes) =>
      copyOnHost(host, bytes, { size, from, to: packed(size) }),
    );
    this.#copies.scatter(recorder.stashBuffer, target, { size, from: packed(size, offset), to });
  }

  async read(source: GPUBuffer, host: ArrayBufferView, block: Block): Promise<void> {
    const read = { host };
    this.#arriving.add(read);
    try {
      for (const { size, from, to } of piecesOf(block)) {
        await this.#download(source, { size, from, to: packed(size) }, (bytes) =>
          copyOnHost(new Uint8Array(bytes), host, { size, from: packed(size), to }),
        );
      }
    } finally {
      this.#delivered = this.#delivered.then(() => void this.#arriving.delete(read));
    }
  }

  /** Lends all of a small buffer to `receive`, once the device has come this far. */
  inspect(source: GPUBuffer, receive: (bytes: ArrayBuffer) => void): Promise<void> {
    const size: Triple = [source.size, 1, 1];
    return this.#download(source, { size, from: packed(size), to: packed(size) }, receive);
  }

  copy(source: GPUBuffer, target: GPUBuffer, block: Block): void {
    this.#copies.copy(source, target, block);
  }

  fill(target: GPUBuffer, command: FillCommand): void {
    this.#copies.fill(target, command);
  }

  destroy(): void {
    this.#copies.destroy();
    this.#uploads.destroy();
    this.#downloads.destroy();
  }

  async #upload(target: GPUBuffer, host: ArrayBufferView, block: Block): Promise<void> {
    for (const { size, from, to } of piecesOf(block)) {
      const staging = await this.#uploads.acquire(volumeOf(size));
      try {
        const bytes = new Uint8Array(staging.getMappedRange());
        copyOnHost(host, bytes, { size, from, to: packed(size) });
        this.#copies.scatter(staging, target, { size, from: packed(size), to });
      } finally {
        staging.unmap();
        this.timeline.recorder.submit();
        void this.#uploads.recycle(staging);
      }
    }
  }

  /** Resolves when the copy is submitted. Its data follows, after that of all earlier ones. */
  async #download(
    source: GPUBuffer,
    piece: Block,
    receive: (bytes: ArrayBuffer) => void,
  ): Promise<void> {
    const { gpu, recorder } = this.timeline;
    const byteLength = roundUp(volumeOf(piece.size), wordBytes);
    const staging = await this.#downloads.acquire(byteLength);
    this.#copies.gather(source, staging, piece);
    recorder.submit();
    const turn = Promise.all([this.#downloads.map(staging), recorder.checked, this.#delivered]);
    this.#delivered = turn
      .then(() => {
        if (!gpu.fault) receive(staging.getMappedRange(0, byteLength));
      })
      .catch((error: Error) => gpu.fail(error))
      .finally(() => {
        staging.unmap();
        void this.#downloads.recycle(staging);
      });
  }
}

function overlap(first: ArrayBufferView, second: ArrayBufferView): boolean {
  return (
    first.buffer === second.buffer &&
    first.byteOffset < second.byteOffset + second.byteLength &&
    second.byteOffset < first.byteOffset + first.byteLength
  );
}
