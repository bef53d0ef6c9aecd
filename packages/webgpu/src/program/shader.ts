import type { WgslBinding, WgslKernel } from '@halocline/compiler';
import { BuildError, OutOfMemoryError } from '@halocline/core';
import { computeStage } from '../device/flags.js';
import type { Gpu, Guarded } from '../device/gpu.js';
import { wordBytes } from '../memory/alignment.js';

/** Dawn prints WGSL's warnings on the terminal. On the first line, this keeps line numbers. */
const withoutWarnings = 'diagnostic(off, chromium.unreachable_code); ';

/** A pipeline that Dawn compiles on another thread. */
export interface PendingPipeline {
  /** Resolves, and never rejects, when `result` is set. */
  readonly settled: Promise<void>;
  result?: GPUComputePipeline | Error;
}

/** One translation of a kernel on the device, with a pipeline for each set of overrides. */
export class Shader {
  readonly bindGroupLayout: GPUBindGroupLayout;
  readonly #layout: GPUPipelineLayout;
  readonly #module: Guarded<GPUShaderModule>;
  readonly #pipelines = new Map<string, PendingPipeline>();

  constructor(
    private readonly gpu: Gpu,
    private readonly name: string,
    readonly wgsl: WgslKernel,
    strictMath: boolean,
  ) {
    const { device } = gpu;
    // Without strictMath, Dawn compiles for Metal with fast math. Bindings that lack it ignore it.
    const descriptor = { label: name, code: withoutWarnings + wgsl.code, strictMath };
    this.#module = gpu.guard(`compile the WGSL of kernel ${name}`, () =>
      device.createShaderModule(descriptor),
    );
    this.bindGroupLayout = device.createBindGroupLayout({
      entries: wgsl.bindings.map(layoutEntryOf),
    });
    this.#layout = device.createPipelineLayout({
      bindGroupLayouts: [this.bindGroupLayout],
      immediateSize: wgsl.launchBlock === 'immediate' ? wgsl.launchWords.length * wordBytes : 0,
    });
  }

  pipeline(constants: Record<string, number>): PendingPipeline {
    const key = Object.values(constants).join();
    const known = this.#pipelines.get(key);
    if (known) return known;
    const settle = (result: GPUComputePipeline | Error): void => void (pending.result = result);
    const pending: PendingPipeline = { settled: this.#compile(constants).then(settle, settle) };
    this.#pipelines.set(key, pending);
    return pending;
  }

  async #compile(constants: Record<string, number>): Promise<GPUComputePipeline> {
    try {
      const failure = await this.#module.failure;
      if (failure) throw failure;
      return await this.gpu.device.createComputePipelineAsync({
        label: this.name,
        layout: this.#layout,
        compute: { module: this.#module.value, entryPoint: this.wgsl.entryPoint, constants },
      });
    } catch (cause) {
      if (cause instanceof OutOfMemoryError) throw cause;
      const log =
        `WebGPU refused the translation of kernel ${this.name}, which ` +
        `\`transpileKernel\` shows.\n${(cause as Error).message}`;
      const device = this.gpu.info.name;
      throw new BuildError([{ device, status: 'error', options: '', log }], { cause });
    }
  }
}

function layoutEntryOf(binding: WgslBinding): GPUBindGroupLayoutEntry {
  const entry = { binding: binding.binding, visibility: computeStage };
  if (binding.kind === 'launch') {
    return { ...entry, buffer: { type: 'uniform', hasDynamicOffset: true } };
  }
  const isReadOnly = binding.kind === 'memory' && binding.access === 'read';
  return { ...entry, buffer: { type: isReadOnly ? 'read-only-storage' : 'storage' } };
}
