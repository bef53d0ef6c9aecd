import {
  CompileError,
  formatDiagnostic,
  transpileKernel,
  wgslFrontEndOptions,
  type Typed,
  type WgslFeatures,
} from '@halocline/compiler';
import {
  BuildError,
  parseRequest,
  signaturesOf,
  type BackendProgram,
  type BuildLog,
  type BuildRequest,
  type KernelSignature,
} from '@halocline/core';
import { WebGpuKernel } from './kernel.js';
import type { LaunchSite } from './launch.js';

const standards = ['-cl-std=CL1.0', '-cl-std=CL1.1', '-cl-std=CL1.2'];

/** What each option lets a translation do without, where being exact would be slow. */
const relaxations = new Map<string, Partial<WgslFeatures>>([
  ['-cl-mad-enable', { unfusedFma: false }],
  ['-cl-finite-math-only', { finiteMath: true }],
  ['-cl-unsafe-math-optimizations', { unfusedFma: false, accurateExp2: true }],
  ['-cl-fast-relaxed-math', { unfusedFma: false, accurateExp2: true, finiteMath: true }],
]);

/** A checked source. Each kernel is translated when it is asked for, so each fails alone. */
export class WebGpuProgram implements BackendProgram {
  readonly kernels: readonly KernelSignature[];
  readonly logs: readonly BuildLog[];
  readonly #options: readonly string[];
  readonly #features: WgslFeatures;
  readonly #unit: Typed.Program;

  constructor(
    private readonly site: LaunchSite,
    request: BuildRequest,
    features: WgslFeatures,
  ) {
    const { options } = request;
    this.#options = options;
    this.#features = options.reduce(
      (relaxed, option) => ({ ...relaxed, ...relaxations.get(option) }),
      features,
    );

    const standard = options.findLast((option) => option.startsWith('-cl-std='));
    if (standard && !standards.includes(standard)) {
      const log = `${standard} is not supported: WebGPU takes OpenCL C up to -cl-std=CL1.2.`;
      throw new BuildError([this.#log('error', log)]);
    }
    this.#unit = this.#compile(() => parseRequest(request, wgslFrontEndOptions(features)));
    const warnings = options.includes('-w') ? [] : this.#unit.warnings;
    const log = warnings.map(formatDiagnostic).join('\n');
    if (log && options.includes('-Werror')) throw new BuildError([this.#log('error', log)]);
    this.kernels = signaturesOf(this.#unit);
    this.logs = [this.#log('success', log)];
  }

  createKernel(name: string): WebGpuKernel {
    const features = this.#features;
    return new WebGpuKernel(this.site, name, !features.finiteMath, (specialization) =>
      this.#compile(() => transpileKernel(this.#unit, name, { features, ...specialization })),
    );
  }

  release(): void {}

  #compile<Result>(stage: () => Result): Result {
    try {
      return stage();
    } catch (cause) {
      if (!(cause instanceof CompileError)) throw cause;
      throw new BuildError([this.#log('error', cause.message)], { cause });
    }
  }

  #log(status: BuildLog['status'], log: string): BuildLog {
    const device = this.site.timeline.gpu.info.name;
    return { device, status, options: this.#options.join(' '), log };
  }
}
