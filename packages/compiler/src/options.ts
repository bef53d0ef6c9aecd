import type { SourceFile } from './source/source.js';

/**
 * One text, one file, or several files that are read one after another as a single program. A
 * construct may open in one and close in a later one.
 */
export type Sources = string | SourceFile | readonly SourceFile[];

/** What an `#include` asks for. */
export interface IncludeRequest {
  /** What stands between the quotes or angle brackets. */
  readonly path: string;
  readonly isAngled: boolean;
  /** The file that holds the directive. */
  readonly from: SourceFile;
}

/** Finds an included file, or returns undefined. Files with one name count as the same file. */
export type IncludeResolver = (request: IncludeRequest) => SourceFile | undefined;

/** How sources are preprocessed and parsed. */
export interface ParseOptions {
  /** Macros, as by `-D`: `{ N: 4, 'SQUARE(x)': '((x) * (x))' }`. `true` is 1 and `false` is 0. */
  readonly defines?: Readonly<Record<string, string | number | bigint | boolean>>;
  /** Without it, every `#include` is an error. */
  readonly resolveInclude?: IncludeResolver;
  /**
   * The device's extensions, each of which becomes a macro. By default `cl_khr_fp64`, the 32-bit
   * atomics and `cl_khr_byte_addressable_store`.
   */
  readonly extensions?: readonly string[];
}

/** How a syntax tree is checked. */
export interface CheckOptions {
  /** The type of a floating literal without a suffix. By default `double`, as in C. */
  readonly floatingLiterals?: 'float' | 'double';
  /** The size of pointers and `size_t`. By default 64. */
  readonly addressBits?: 32 | 64;
}

/** All the options of the front end. */
export interface FrontEndOptions extends ParseOptions, CheckOptions {}
