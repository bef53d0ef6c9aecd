import type { WgslKernel } from '@halocline/compiler';
import {
  UnsupportedError,
  type BackendKernel,
  type KernelInfo,
  type LaunchCommand,
} from '@halocline/core';
import type { Step } from '../queue/timeline.js';
import { countStorageBindings, memoryOf, specialize, type Specialization } from './arguments.js';
import { PreparedLaunch, type LaunchSite } from './launch.js';
import { Shader } from './shader.js';

/** Enough for any loop that cycles through buffers, and a bound for one that never repeats. */
const maxPreparedLaunches = 512;

const assumedSubgroupSize = 32;

/** A kernel, translated anew for each way that its buffers alias. Its launches are cached. */
export class WebGpuKernel implements BackendKernel {
  readonly #general: WgslKernel;
  readonly #shaders = new Map<string, Shader>();
  readonly #launches = new Map<string, PreparedLaunch>();

  constructor(
    private readonly site: LaunchSite,
    private readonly name: string,
    private readonly strictMath: boolean,
    private readonly translate: (specialization?: Specialization) => WgslKernel,
  ) {
    this.#general = translate();
  }

  info(): KernelInfo {
    const { limits, subgroupSize } = this.site.timeline.gpu.info;
    return {
      maxWorkGroupSize: limits.maxWorkGroupSize,
      preferredWorkGroupMultiple: subgroupSize ?? assumedSubgroupSize,
      localMemory: this.#general.localMemoryBytes,
      privateMemory: 0,
    };
  }

  /** Starts compiling at once if need be, so that several kernels compile side by side. */
  planLaunch(command: LaunchCommand): Step {
    const launch = this.#launchOf(command);
    const { args } = command;
    return () => launch.record(args);
  }

  prepare(command: LaunchCommand): Promise<void> {
    return this.#launchOf(command).compiled();
  }

  /** WebGPU frees pipelines and bind groups when they are collected. */
  release(): void {
    this.#launches.clear();
    this.#shaders.clear();
  }

  #launchOf(command: LaunchCommand): PreparedLaunch {
    const key = launchKey(command);
    const known = this.#launches.get(key);
    if (known) return known;
    const { maxBufferArguments } = this.site.timeline.gpu.info.limits;
    const shader = this.#shader(specialize(this.#general, command.args, maxBufferArguments));
    const launch = new PreparedLaunch(this.site, shader, command);
    if (this.#launches.size >= maxPreparedLaunches) this.#launches.clear();
    this.#launches.set(key, launch);
    return launch;
  }

  #shader(specialization: Specialization): Shader {
    const key = JSON.stringify(specialization);
    const known = this.#shaders.get(key);
    if (known) return known;

    const { gpu } = this.site.timeline;
    const isGeneral = specialization.aliases.length + specialization.nullBuffers.length === 0;
    const wgsl = isGeneral ? this.#general : this.translate(specialization);
    const bindings = countStorageBindings(wgsl);
    const { maxBufferArguments } = gpu.info.limits;
    if (bindings > maxBufferArguments) {
      throw new UnsupportedError(
        `Kernel ${this.name} uses ${bindings} separate buffers, but limits.maxBufferArguments on ` +
          `${gpu.info.name} is ${maxBufferArguments}. Sub-buffers of one buffer count as one.`,
      );
    }
    const shader = new Shader(gpu, this.name, wgsl, this.strictMath);
    this.#shaders.set(key, shader);
    return shader;
  }
}

/** Everything that a `PreparedLaunch` depends on. */
function launchKey({ dimensions, global, offset, local, args }: LaunchCommand): string {
  let key = `${dimensions}`;
  for (let axis = 0; axis < dimensions; axis++) {
    key += ` ${global[axis]}+${offset[axis]}/${local?.[axis] ?? 0}`;
  }
  for (const argument of args) {
    if (argument.kind === 'local') key += ` ${argument.byteLength}`;
    else if (argument.kind !== 'value') key += ` ${memoryOf(argument)?.id ?? '-'}`;
  }
  return key;
}
