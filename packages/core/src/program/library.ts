import type { Context } from '../context/context.js';
import { openContexts } from '../context/open.js';
import type { Kernel } from '../kernel/kernel.js';
import { openOnce } from '../once.js';
import { signaturesOf } from './describe.js';
import { parseSource } from './front-end.js';
import type { AnyKernels, KernelTypes, Program } from './program.js';
import type { BuildOptions, ProgramSource } from './request.js';
import type { KernelSignature } from './signature.js';

/** Sources that belong to no device. They are built when first needed, once for each context. */
export class Library<Kernels extends KernelTypes<Kernels> = AnyKernels> {
  readonly #source: ProgramSource;
  readonly #options: BuildOptions;
  readonly #programs = new WeakMap<Context, Promise<Program<Kernels>>>();
  #kernels: readonly KernelSignature[] | undefined;

  /** Reads and builds nothing yet, so a module can make one as it loads. */
  constructor(source: ProgramSource, options: BuildOptions = {}) {
    this.#source = source;
    this.#options = options;
  }

  /**
   * Each kernel's name and parameters, through macros and typedefs. It needs no driver.
   *
   * @throws BuildError if the source is not valid OpenCL C 1.2.
   */
  get kernels(): readonly KernelSignature[] {
    this.#kernels ??= signaturesOf(parseSource(this.#source, this.#options));
    return this.#kernels;
  }

  /** The library's program in a context. It is built again if that failed or it was closed. */
  program(context: Context): Promise<Program<Kernels>> {
    return openOnce(this.#programs, context, () => context.build(this.#source, this.#options));
  }

  /** A kernel of the library's program in a context, with no arguments set. */
  async kernel<Name extends keyof Kernels & string>(
    context: Context,
    name: Name,
  ): Promise<Kernel<Kernels[Name]>> {
    return (await this.program(context)).kernel(name);
  }

  /** Builds ahead of need, side by side: by default for every context that is open. */
  async precache(contexts: Iterable<Context> = openContexts()): Promise<void> {
    await Promise.all([...contexts].map((context) => this.program(context)));
  }
}
