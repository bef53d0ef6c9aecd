import type { LaunchWord, WgslBinding, WgslKernel } from '@halocline/compiler';
import { UnsupportedError, type BackendArgument, type LaunchCommand } from '@halocline/core';
import { bufferGranule, roundUp, wordBytes } from '../memory/alignment.js';
import type { BoundPipeline } from '../queue/recorder.js';
import type { Timeline } from '../queue/timeline.js';
import { memoryOf, rangeOf, wordOf, type BoundRange } from './arguments.js';
import { dispatchesOf, geometryOf, measure, type Dispatch, type Geometry } from './geometry.js';
import type { Printer } from './printer.js';
import type { PendingPipeline, Shader } from './shader.js';

/** What a context lends to its kernels. */
export interface LaunchSite {
  readonly timeline: Timeline;
  readonly printer: Printer;
  /** The locks behind 64-bit atomics. Every launch leaves them open. */
  readonly locks: GPUBuffer;
}

/** All of a launch except the values of its scalars, worked out once and recorded many times. */
export class PreparedLaunch {
  readonly #pipeline: PendingPipeline;
  /** By parameter. */
  readonly #ranges = new Map<number, BoundRange>();
  readonly #dispatches: readonly { readonly groups: Dispatch['groups']; words: Uint32Array }[];
  #bound: BoundPipeline | undefined;

  constructor(
    private readonly site: LaunchSite,
    private readonly shader: Shader,
    command: LaunchCommand,
  ) {
    const { gpu } = site.timeline;
    const { wgsl } = shader;
    for (const binding of wgsl.bindings) {
      if (binding.kind === 'memory') this.#placeBinding(binding.parameters, command.args);
    }
    const geometry = geometryOf(command, wgsl, gpu.info.limits);
    this.#pipeline = shader.pipeline(overridesOf(wgsl, geometry, command.args));
    this.#dispatches = dispatchesOf(geometry, gpu.maxGroupsPerAxis).map((dispatch) => ({
      groups: dispatch.groups,
      words: Uint32Array.from(wgsl.launchWords, (word) =>
        this.#fixedWord(word, command, geometry, dispatch),
      ),
    }));
  }

  async compiled(): Promise<void> {
    await this.#pipeline.settled;
    if (this.#pipeline.result instanceof Error) throw this.#pipeline.result;
  }

  /** A step on the timeline. */
  record(args: readonly BackendArgument[]): Promise<void> | void {
    const { result, settled } = this.#pipeline;
    if (!result) return settled.then(() => this.record(args));
    if (result instanceof Error) throw result;
    const bound = (this.#bound ??= this.#bind(result));
    const { launchWords, printf } = this.shader.wgsl;
    for (const { groups, words } of this.#dispatches) {
      for (let index = 0; index < words.length; index++) {
        const word = launchWords[index]!;
        if (word.kind === 'argument') words[index] = wordOf(args[word.parameter]!, word.word);
      }
      this.site.timeline.recorder.dispatch(bound, words, groups[0], groups[1], groups[2]);
    }
    if (printf) return this.site.printer.flush(printf);
  }

  #placeBinding(parameters: readonly number[], args: readonly BackendArgument[]): void {
    const range = rangeOf(parameters, args);
    const { name, limits } = this.site.timeline.gpu.info;
    if (range.size > limits.maxBinding) {
      throw new UnsupportedError(
        `Arguments ${parameters.join(', ')} lie in one buffer and span ${range.size} bytes, but ` +
          `limits.maxBinding on ${name} is ${limits.maxBinding}. Use separate buffers.`,
      );
    }
    for (const parameter of parameters) this.#ranges.set(parameter, range);
  }

  #fixedWord(
    word: LaunchWord,
    command: LaunchCommand,
    geometry: Geometry,
    dispatch: Dispatch,
  ): number {
    switch (word.kind) {
      case 'argument':
        return 0;
      case 'dimensions':
        return command.dimensions;
      case 'geometry':
        return measure(word.quantity, word.axis, geometry, dispatch);
      case 'bufferOffset': {
        const { byteOffset } = memoryOf(command.args[word.parameter]!)!;
        return byteOffset - (this.#ranges.get(word.parameter)?.offset ?? 0);
      }
    }
  }

  #bind(pipeline: GPUComputePipeline): BoundPipeline {
    const { gpu } = this.site.timeline;
    const { wgsl, bindGroupLayout: layout } = this.shader;
    const entries = wgsl.bindings.map((binding) => ({
      binding: binding.binding,
      resource: this.#resourceOf(binding),
    }));
    const bindGroup = gpu.require(
      gpu.guard("bind a kernel's arguments", () => gpu.device.createBindGroup({ layout, entries })),
    );
    return { pipeline, bindGroup, parameters: wgsl.launchBlock };
  }

  #resourceOf(binding: WgslBinding): GPUBufferBinding {
    switch (binding.kind) {
      case 'printf':
        return { buffer: this.site.printer.buffer };
      case 'locks':
        return { buffer: this.site.locks };
      case 'launch': {
        const size = roundUp(this.shader.wgsl.launchWords.length * wordBytes, bufferGranule);
        return { buffer: this.site.timeline.recorder.stashBuffer, size };
      }
      case 'memory': {
        const { allocation, offset, size } = this.#ranges.get(binding.parameters[0]!)!;
        return { buffer: allocation.buffer, offset, size };
      }
    }
  }
}

function overridesOf(
  { overrides }: WgslKernel,
  { local }: Geometry,
  args: readonly BackendArgument[],
): Record<string, number> {
  const constants: Record<string, number> = {};
  for (const override of overrides) {
    if (override.kind === 'localSize') {
      constants[override.name] = local[override.axis];
    } else {
      const argument = args[override.parameter]!;
      const byteLength = argument.kind === 'local' ? argument.byteLength : 0;
      constants[override.name] = Math.max(1, Math.ceil(byteLength / override.elementBytes));
    }
  }
  return constants;
}
