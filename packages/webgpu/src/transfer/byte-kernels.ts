import type { Block, Placement, Triple } from '@halocline/core';
import { computeStage } from '../device/flags.js';
import { roundDown, roundUp, wordBytes } from '../memory/alignment.js';
import type { Timeline } from '../queue/timeline.js';
import { longerSpan, packed, spanOf, splitBlock } from './block.js';

const groupSize = 256;
const groupsPerLine = 1024;

// One invocation writes one word of one row of the destination.
const code = `
  struct Job {
    size: vec4u,    // bytes in a row, rows, slices, and the most words that a row touches
    origin: vec4u,  // offset, row pitch and slice pitch; for a fill, the pattern's two words
    place: vec4u,   // the same for the destination
  }
  @group(0) @binding(0) var<uniform> job: Job;
  @group(0) @binding(1) var<storage, read_write> destination: array<atomic<u32>>;
  @group(0) @binding(2) var<storage, read> source: array<u32>;

  struct Part {
    row: vec4u,  // its dot product with a placement is the row's offset
    word: u32,
    column: u32, // of the first byte to write, within the row
    before: u32, // bytes of the word that precede the row
    count: u32,  // bytes to write
  }

  fn locate(id: vec3u) -> Part {
    let index = id.x + id.y * ${groupSize * groupsPerLine};
    let line = index / job.size.w;
    let row = vec4u(1, line % job.size.y, line / job.size.y, 0);
    let start = dot(row, job.place);
    let word = start / 4 + index % job.size.w;
    let first = max(start, word * 4);
    let end = min(start + job.size.x, word * 4 + 4);
    let count = select(0, end - first, row.z < job.size.z && first < end);
    return Part(row, word, first - start, first % 4, count);
  }

  fn store(part: Part, bytes: u32) {
    if (part.count == 4) {
      atomicStore(&destination[part.word], bytes);
      return;
    }
    // Another row may own the rest of this word.
    let mask = ((1u << (8 * part.count)) - 1) << (8 * part.before);
    atomicAnd(&destination[part.word], ~mask);
    atomicOr(&destination[part.word], bytes & mask);
  }

  @compute @workgroup_size(${groupSize})
  fn copy(@builtin(global_invocation_id) id: vec3u) {
    let part = locate(id);
    if (part.count == 0) { return; }
    let address = dot(part.row, job.origin) + part.column;
    let skipped = address % 4;
    var bytes = source[address / 4] >> (8 * skipped);
    if (skipped + part.count > 4) { bytes |= source[address / 4 + 1] << (32 - 8 * skipped); }
    store(part, bytes << (8 * part.before));
  }

  @compute @workgroup_size(${groupSize})
  fn fill(@builtin(global_invocation_id) id: vec3u) {
    let part = locate(id);
    if (part.count > 0) { store(part, job.origin[part.word % 2]); }
  }`;

const jobBytes = 48;

type EntryPoint = 'copy' | 'fill';

interface Kernel {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
}

/** A binding that holds a block, and the block's placement within it. */
interface Window {
  readonly resource: GPUBufferBinding;
  readonly words: readonly number[];
}

/** What WebGPU's own commands cannot do: fills, strided copies, and bytes that split a word. */
export class ByteKernels {
  readonly #kernels: Partial<Record<EntryPoint, Kernel>> = {};
  readonly #alignment: number;
  readonly #maxSpan: number;

  constructor(private readonly timeline: Timeline) {
    const { storageAlignment, info } = timeline.gpu;
    this.#alignment = Math.max(8, storageAlignment);
    this.#maxSpan = Math.min(2 ** 30, info.limits.maxBinding - 2 * this.#alignment);
  }

  /** The buffers must differ. */
  copy(source: GPUBuffer, target: GPUBuffer, block: Block): void {
    for (const { size, from, to } of splitBlock(block, this.#maxSpan, longerSpan)) {
      const origin = this.#window(source, size, from);
      this.#dispatch('copy', size, origin.words, this.#window(target, size, to), origin.resource);
    }
  }

  /** `pattern` is what the first 8 bytes of the buffer would hold, were they filled too. */
  fill(target: GPUBuffer, pattern: Uint32Array, byteOffset: number, byteLength: number): void {
    const run: Triple = [byteLength, 1, 1];
    const block = { size: run, from: packed(run), to: packed(run, byteOffset) };
    for (const { size, to } of splitBlock(block, this.#maxSpan, (part) => part.size[0])) {
      this.#dispatch('fill', size, [...pattern, 0, 0], this.#window(target, size, to));
    }
  }

  #window(buffer: GPUBuffer, size: Triple, place: Placement): Window {
    const offset = roundDown(place.offset, this.#alignment);
    const end = roundUp(place.offset + spanOf(size, place), wordBytes);
    return {
      resource: { buffer, offset, size: end - offset },
      words: [place.offset - offset, place.rowPitch, place.slicePitch, 0],
    };
  }

  #dispatch(
    entryPoint: EntryPoint,
    size: Triple,
    origin: readonly number[],
    target: Window,
    source?: GPUBufferBinding,
  ): void {
    const { gpu, recorder } = this.timeline;
    const { pipeline, layout } = (this.#kernels[entryPoint] ??= this.#compile(entryPoint));
    const job = { buffer: recorder.stashBuffer, size: jobBytes };
    const resources = source ? [job, target.resource, source] : [job, target.resource];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const bindGroup = gpu.device.createBindGroup({ layout, entries });

    const wordsPerRow = Math.ceil((size[0] + wordBytes - 1) / wordBytes);
    const groups = Math.ceil((wordsPerRow * size[1] * size[2]) / groupSize);
    recorder.dispatch(
      { pipeline, bindGroup, parameters: 'uniform' },
      Uint32Array.of(...size, wordsPerRow, ...origin, ...target.words),
      Math.min(groups, groupsPerLine),
      Math.ceil(groups / groupsPerLine),
      1,
    );
  }

  #compile(entryPoint: EntryPoint): Kernel {
    const { device } = this.timeline.gpu;
    const buffers: GPUBufferBindingLayout[] = [
      { type: 'uniform', hasDynamicOffset: true },
      { type: 'storage' },
    ];
    if (entryPoint === 'copy') buffers.push({ type: 'read-only-storage' });
    const layout = device.createBindGroupLayout({
      entries: buffers.map((buffer, binding) => ({ binding, visibility: computeStage, buffer })),
    });
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ code }), entryPoint },
    });
    return { pipeline, layout };
  }
}
