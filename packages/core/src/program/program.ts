import type { AnyArguments, ArgumentTypes } from '../arguments/types.js';
import type { BackendProgram } from '../backend/program.js';
import type { CacheKey } from '../cache/key.js';
import { suggest } from '../checks.js';
import type { Context } from '../context/context.js';
import { Resource } from '../context/resource.js';
import { requireCapability } from '../device/device.js';
import { ArgumentError, type BuildLog } from '../errors.js';
import { BuiltKernel } from '../kernel/built-kernel.js';
import { Kernel } from '../kernel/kernel.js';
import { encodeProgram } from './saved.js';
import type { KernelSignature } from './signature.js';

/** What the type parameter of a program must be: each kernel's name, with its arguments. */
export type KernelTypes<Kernels> = { readonly [Name in keyof Kernels]: ArgumentTypes };

/** The kernels of a program whose types are not declared. */
export type AnyKernels = Readonly<Record<string, AnyArguments>>;

/** How a program came to be. */
export interface Provenance {
  readonly options: readonly string[];
  /** Those of the first build, for a program that was loaded. */
  readonly logs?: readonly BuildLog[];
  readonly cacheKey?: CacheKey;
  readonly fromCache?: boolean;
}

/** OpenCL C that is built for every device of a context. Closing it closes its kernels. */
export class Program<
  Kernels extends KernelTypes<Kernels> = AnyKernels,
> extends Resource<BackendProgram> {
  /** Each kernel's name and parameters. */
  readonly kernels: readonly KernelSignature[];
  /** The status, options and log of each device's build. */
  readonly logs: readonly BuildLog[];
  /** Whether it came from the disk cache, with no compiling. */
  readonly fromCache: boolean;
  readonly #provenance: Provenance;
  readonly #built = new Map<string, BuiltKernel>();

  /** @internal */
  constructor(context: Context, held: BackendProgram, provenance: Provenance) {
    super(context, 'program', held);
    this.kernels = held.kernels;
    this.logs = provenance.logs ?? held.logs;
    this.fromCache = provenance.fromCache ?? false;
    this.#provenance = provenance;
  }

  /** A kernel with no arguments set. Each call gives a new one, at little cost. */
  kernel<Name extends keyof Kernels & string>(name: Name): Kernel<Kernels[Name]> {
    const program = this.held;
    let built = this.#built.get(name);
    if (!built) {
      const signature = this.kernels.find((kernel) => kernel.name === name);
      if (!signature) {
        const names = this.kernels.map((kernel) => kernel.name);
        throw new ArgumentError(
          `The program has no kernel ${name}. ${suggest(String(name), names)}`,
        );
      }
      const { cacheKey } = this.#provenance;
      built = new BuiltKernel(this, program.createKernel(name), signature, cacheKey);
      this.#built.set(name, built);
    }
    return new Kernel(built);
  }

  /** The driver's own binary for each device. It needs the capability `binaries`. */
  async binaries(): Promise<Uint8Array[]> {
    requireCapability(this.context.devices, 'binaries', "A program's binary");
    const { held } = this;
    return this.context.builds.track(() => held.binaries!());
  }

  /**
   * The binaries with the kernels' parameters, which not every driver can recover, for
   * `context.load` on the same devices. It needs the capability `binaries`.
   */
  async save(): Promise<Uint8Array> {
    const { kernels, logs } = this;
    const { options } = this.#provenance;
    return encodeProgram({ binaries: await this.binaries(), options, kernels, logs });
  }
}
