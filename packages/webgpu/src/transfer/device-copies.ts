import type { Block, FillCommand } from '@halocline/core';
import { generalUsage } from '../device/flags.js';
import { roundUp, wordBytes } from '../memory/alignment.js';
import type { Timeline } from '../queue/timeline.js';
import { coalesce, forEachRow, packed, splitBlock, volumeOf } from './block.js';
import { ByteKernels } from './byte-kernels.js';
import { pieceBytes } from './staging.js';

/** Past this many rows, one kernel is cheaper than a copy command for each. */
const maxCopiedRows = 16;

/** The parts of a block that each fit a staging buffer. */
export function piecesOf(block: Block): Iterable<Block> {
  return splitBlock(coalesce(block), pieceBytes, ({ size }) => volumeOf(size));
}

/** Records copies and fills of any shape, by WebGPU's own commands where they suffice. */
export class DeviceCopies {
  readonly #kernels: ByteKernels;
  #scratch: GPUBuffer | undefined;

  constructor(private readonly timeline: Timeline) {
    this.#kernels = new ByteKernels(timeline);
  }

  copy(source: GPUBuffer, target: GPUBuffer, block: Block): void {
    if (source !== target) {
      if (!this.#copyRows(source, target, block)) this.#kernels.copy(source, target, block);
      return;
    }
    // WebGPU never lets one command both read and write a buffer.
    const scratch = this.#scratchBuffer();
    for (const { size, from, to } of piecesOf(block)) {
      this.copy(source, scratch, { size, from, to: packed(size) });
      this.copy(scratch, target, { size, from: packed(size), to });
    }
  }

  /** Spreads a packed piece out of a staging buffer, which no kernel can bind. */
  scatter(staging: GPUBuffer, target: GPUBuffer, piece: Block): void {
    if (this.#copyRows(staging, target, piece)) return;
    const { size, from, to } = piece;
    const scratch = this.#scratchBuffer();
    this.#copyWords(staging, from.offset, scratch, volumeOf(size));
    this.#kernels.copy(scratch, target, { size, from: packed(size), to });
  }

  /** Packs a piece into the start of a staging buffer. */
  gather(source: GPUBuffer, staging: GPUBuffer, piece: Block): void {
    if (this.#copyRows(source, staging, piece)) return;
    const scratch = this.#scratchBuffer();
    this.#kernels.copy(source, scratch, piece);
    this.#copyWords(scratch, 0, staging, volumeOf(piece.size));
  }

  fill(target: GPUBuffer, { pattern, byteOffset, byteLength }: FillCommand): void {
    const isAligned = byteOffset % wordBytes === 0 && byteLength % wordBytes === 0;
    if (isAligned && pattern.every((byte) => byte === 0)) {
      this.timeline.recorder.encoder().clearBuffer(target, byteOffset, byteLength);
      return;
    }
    const repeated = Uint8Array.from({ length: 8 }, (_, index) => pattern[index % pattern.length]!);
    this.#kernels.fill(target, new Uint32Array(repeated.buffer), byteOffset, byteLength);
  }

  destroy(): void {
    this.#scratch?.destroy();
  }

  /** Records nothing, and returns false, unless the block is a few rows of whole words. */
  #copyRows(source: GPUBuffer, target: GPUBuffer, whole: Block): boolean {
    const block = coalesce(whole);
    const [width, rows, slices] = block.size;
    if (rows * slices > maxCopiedRows || width % wordBytes !== 0) return false;
    const offsets: [number, number][] = [];
    forEachRow(block, (from, to) => offsets.push([from, to]));
    if (offsets.flat().some((offset) => offset % wordBytes !== 0)) return false;
    const encoder = this.timeline.recorder.encoder();
    for (const [from, to] of offsets) encoder.copyBufferToBuffer(source, from, target, to, width);
    return true;
  }

  #copyWords(source: GPUBuffer, offset: number, target: GPUBuffer, byteLength: number): void {
    const size = roundUp(byteLength, wordBytes);
    this.timeline.recorder.encoder().copyBufferToBuffer(source, offset, target, 0, size);
  }

  #scratchBuffer(): GPUBuffer {
    const { gpu } = this.timeline;
    return (this.#scratch ??= gpu.require(gpu.allocate({ size: pieceBytes, usage: generalUsage })));
  }
}
