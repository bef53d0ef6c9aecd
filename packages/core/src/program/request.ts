import type { BuildRequest, SourceText } from '../backend/program.js';
import { checkOptions, show } from '../checks.js';
import type { DeviceInfo } from '../device/info.js';
import { ArgumentError } from '../errors.js';
import { dirname, fileURLToPath, resolve } from '../host/host.js';
import { readCommandLine } from './command-line.js';
import { spellDefines } from './defines.js';
import { withOwnHeaders } from './includes.js';
import { cleanSource, readSourceFile } from './source-file.js';

/** OpenCL C: text, text with a name for messages, or a file. */
export type Source = string | SourceText | { readonly file: string | URL } | URL;

/** One source, or several that are read one after another as a single program. */
export type ProgramSource = Source | readonly Source[];

/** How a source is built. Each option means the same on every backend. */
export interface BuildOptions {
  /** Macros. A text is OpenCL C, `true` is 1, `false` is 0, and `undefined` defines nothing. */
  readonly defines?: Readonly<Record<string, string | number | bigint | boolean | undefined>>;
  /** Text to put before the sources. It does not shift their line numbers. */
  readonly preamble?: string;
  /** Where `#include` looks, after a source file's own folder and before the working folder. */
  readonly includeDirectories?: readonly (string | URL)[];
  /** OpenCL's own build options, such as `'-cl-mad-enable -D N=4'`. */
  readonly options?: string | readonly string[];
  /** Rounds `/` and `sqrt` of floats correctly, on devices with that capability. */
  readonly correctlyRoundedDivideSqrt?: boolean;
  /** Lets the compiler trade accuracy, infinities and NaN for speed. */
  readonly fastMath?: boolean;
  /** `false` for no disk cache, or a folder to use in place of `cacheDirectory()`. */
  readonly cache?: boolean | string | URL;
  /** Gives up the build, which then rejects with the signal's reason and holds no process back. */
  readonly signal?: AbortSignal | undefined;
}

const buildOptions: readonly (keyof BuildOptions)[] = [
  'defines',
  'preamble',
  'includeDirectories',
  'options',
  'correctlyRoundedDivideSqrt',
  'fastMath',
  'cache',
  'signal',
];

const ROUNDING_OPTION = '-cl-fp32-correctly-rounded-divide-sqrt';

/** A file URL may be a string, as `import.meta.resolve` gives it. */
export function toPath(path: unknown): string {
  const isText = typeof path === 'string';
  if ((isText || path instanceof URL) && String(path).startsWith('file://')) {
    return fileURLToPath(path);
  }
  if (isText) return path;
  const given = show(path instanceof URL ? path.href : path);
  throw new ArgumentError(`Expected a path or a file URL, not ${given}.`);
}

function readSource(source: Source, name: string): SourceText & { readonly folder?: string } {
  if (typeof source === 'string') {
    if (/^[^\s;{#]+\.cl$/.test(source)) {
      throw new ArgumentError(
        `A string is source text. For a file, pass { file: ${show(source)} }.`,
      );
    }
    return { name, text: cleanSource(source) };
  }
  if (typeof source === 'object' && source !== null) {
    if (source instanceof URL || 'file' in source) {
      const path = toPath(source instanceof URL ? source : source.file);
      return { name: path, text: readSourceFile(path), folder: dirname(path) };
    }
    if (typeof source.text === 'string') {
      return { name: source.name ?? name, text: cleanSource(source.text) };
    }
  }
  throw new ArgumentError(`A source is a string, { name, text } or { file }, not ${show(source)}.`);
}

/** Reads the sources and settles the options, for some devices or for none. */
export function makeRequest(
  source: ProgramSource,
  options: BuildOptions,
  devices: readonly DeviceInfo[],
): BuildRequest {
  checkOptions(options, 'build', buildOptions);
  const list = [source].flat() as Source[];
  const read = list.map((one, index) =>
    readSource(one, list.length > 1 ? `<source ${index + 1}>` : '<source>'),
  );
  if (options.preamble) {
    read.unshift(readSource({ name: '<preamble>', text: options.preamble }, ''));
  }

  const binary = read.find(({ text }) => text.includes('\0'));
  if (binary) {
    // A driver would take the zero for the end of the text.
    throw new ArgumentError(
      `${binary.name} holds a zero byte, so it is not text. Save it as UTF-8.`,
    );
  }

  const commandLine = readCommandLine(options.options ?? []);
  const defines = [...commandLine.defines, ...Object.entries(options.defines ?? {})];
  const folders = [
    ...read.flatMap(({ folder }) => folder ?? []),
    ...[options.includeDirectories ?? []].flat().map(toPath),
    ...commandLine.includeDirectories,
    '.',
  ].map((folder) => resolve(folder));

  const flags = [...commandLine.others];
  if (options.fastMath) flags.push('-cl-fast-relaxed-math');
  if (options.correctlyRoundedDivideSqrt) flags.push(ROUNDING_OPTION);
  const canRound = devices.every((device) => device.capabilities.correctlyRoundedDivideSqrt);

  return {
    sources: read.map(({ name, text, folder }) => ({
      name,
      text: folder ? withOwnHeaders({ name, text }, folder, folders) : text,
    })),
    defines: spellDefines(defines, devices),
    includeDirectories: [...new Set(folders)],
    options: flags.filter((flag) => canRound || flag !== ROUNDING_OPTION),
  };
}
