import { suggest } from '../checks.js';
import type { Context } from '../context/context.js';
import { ArgumentError, ClosedError } from '../errors.js';
import { Library } from '../program/library.js';
import type { Program } from '../program/program.js';
import type { BuildOptions, ProgramSource } from '../program/request.js';
import type { Command } from '../queue/command.js';
import type { Kernel, LaunchOptions } from './kernel.js';

/** The kernels of several programs under one set of names, each keeping its arguments. */
export class KernelManager implements Disposable, AsyncDisposable {
  readonly #programs = new Map<string, Program>();
  readonly #kernels = new Map<string, Kernel>();
  readonly #owned: Program[] = [];
  #closed = false;

  constructor(readonly context: Context) {}

  /** The names of all loaded kernels. */
  get names(): string[] {
    return [...this.#programs.keys()];
  }

  /** Builds a source, or takes a library's program, and adds its kernels. Names must be new. */
  async load(source: ProgramSource | Library, options?: BuildOptions): Promise<Program> {
    this.#checkOpen();
    const isShared = source instanceof Library;
    if (isShared && options) {
      throw new ArgumentError('A library has its own build options. Pass them to new Library.');
    }
    const program = await (isShared
      ? source.program(this.context)
      : this.context.build(source, options));
    const taken = program.kernels.find(({ name }) => this.#programs.has(name));
    if (taken || this.#closed) {
      if (!isShared) program.close();
      this.#checkOpen();
      throw new ArgumentError(
        `A kernel named ${taken?.name} is already loaded. Rename one, or use a second manager.`,
      );
    }
    if (!isShared) this.#owned.push(program);
    for (const { name } of program.kernels) this.#programs.set(name, program);
    return program;
  }

  /** The same object each time, so that arguments set on it stay set. */
  kernel(name: string): Kernel {
    this.#checkOpen();
    const program = this.#programs.get(name);
    if (!program) {
      throw new ArgumentError(`No kernel named ${name} is loaded. ${suggest(name, this.names)}`);
    }
    const kernel = this.#kernels.get(name) ?? program.kernel(name);
    this.#kernels.set(name, kernel);
    return kernel;
  }

  /** Enqueues a kernel by name. */
  launch(name: string, options: LaunchOptions): Command {
    return this.kernel(name).launch(options);
  }

  /** Forgets the arguments of every kernel. */
  reset(): void {
    for (const kernel of this.#kernels.values()) kernel.reset();
  }

  /** Closes the programs that it built. A library's program stays open. */
  close(): void {
    this.#closed = true;
    this.#kernels.clear();
    for (const program of this.#owned) program.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.close();
  }

  #checkOpen(): void {
    if (this.#closed) throw new ClosedError('The kernel manager');
  }
}
