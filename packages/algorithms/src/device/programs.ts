import type { Context, Kernel, Program, Queue } from '@halocline/core';
import type { Source } from '../headers/headers.js';
import { GROUP_MACRO } from '../headers/work-group.js';
import { tuningFor, type Tuning } from './tuning.js';

/** All that a program is made from. */
export interface Blueprint {
  /** For messages. */
  readonly name: string;
  readonly defines: Readonly<Record<string, string | number | boolean>>;
  /** A smaller work-group than the device's usual one. */
  readonly group?: number;
  /** Headers, and then functions that were written for this call. */
  readonly headers?: readonly Source[];
  readonly generated?: string;
  readonly code: string;
  /** The user's own text. It comes last, so that its macros cannot change ours. */
  readonly user?: readonly Source[];
  /** Without doubles, `0.5` is a `float`, as it always is on WebGPU. */
  readonly hasDoubles: boolean;
  readonly options?: readonly string[];
}

/** Beyond these, the least recently used is left to the garbage collector. */
const MOST_PROGRAMS = 512;

const ENABLE_DOUBLES =
  '#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n';

const programs = new WeakMap<Context, Map<string, Promise<Program>>>();

const kernels = new WeakMap<Program, Record<string, Kernel>>();

/** The same object each time, since it remembers what has passed its checks. */
export function kernelOf(program: Program, name: string): Kernel {
  if (!kernels.has(program)) kernels.set(program, {});
  return (kernels.get(program)![name] ??= program.kernel(name));
}

/** Renames our functions, so that a user's preamble can have a `merge` of its own. */
function withPrefixes(text: string): string {
  const names = new Set([...text.matchAll(/^\w+ (?!user_)(\w+)\(/gm)].map(([, name]) => name));
  return text.replace(/\w+/g, (word) => (names.has(word) ? `halocline_${word}` : word));
}

function sourcesOf(blueprint: Blueprint, tuning: Tuning): Source[] {
  const { team, isSerial } = tuning;
  const { group = tuning.group } = blueprint;
  const { name, headers = [], generated = '', code, user = [] } = blueprint;
  const defines = {
    GROUP: `${group}u`,
    TEAM: `${team}u`,
    IS_SERIAL: isSerial,
    KERNEL: `kernel __attribute__((reqd_work_group_size(${group}, 1, 1)))`,
    BARRIER: 'barrier(CLK_LOCAL_MEM_FENCE)',
    ...blueprint.defines,
  };
  const text = [
    ...Object.entries(defines).map(
      ([macro, value]) => `#define ${macro} ${typeof value === 'boolean' ? Number(value) : value}`,
    ),
    generated,
    code,
  ].join('\n');
  const undefines = [...text.matchAll(/^#define (\w+)/gm)].map(([, macro]) => `#undef ${macro}\n`);
  const own = `${ENABLE_DOUBLES}${GROUP_MACRO}${withPrefixes(text)}\n${undefines.join('')}`;
  return [...headers, { name: `<halocline ${name}>`, text: own }, ...user];
}

function build(context: Context, tuning: Tuning, blueprint: Blueprint): Promise<Program> {
  const { user = [], hasDoubles } = blueprint;
  const namesDoubles = user.some(
    ({ name, text }) => name.startsWith('<') && text.includes('double'),
  );
  // Nobody reads this program's warnings, and drivers count them on the user's terminal.
  const options = ['-w', ...(blueprint.options ?? [])];
  if (!hasDoubles && !namesDoubles) options.push('-cl-single-precision-constant');
  return context.build(sourcesOf(blueprint, tuning), { options });
}

/**
 * Built once for each context and key. Core's disk cache spares later processes the build. The key is
 * all that `describe` depends on: writing a source takes longer than many a kernel runs.
 */
export function programFor(
  { context, device }: Queue,
  key: readonly unknown[],
  describe: () => Blueprint,
): Promise<Program> {
  const cache = programs.get(context) ?? new Map<string, Promise<Program>>();
  programs.set(context, cache);
  const text = JSON.stringify([context.devices.indexOf(device), key]);
  let program = cache.get(text);
  if (!program) {
    program = build(context, tuningFor(device), describe());
    program.catch(() => cache.delete(text));
  }
  cache.delete(text);
  cache.set(text, program);
  if (cache.size > MOST_PROGRAMS) cache.delete(cache.keys().next().value!);
  return program;
}
