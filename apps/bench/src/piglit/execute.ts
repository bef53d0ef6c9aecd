import {
  BuildError,
  localMemory,
  scalarArrays,
  UnsupportedError,
  type Argument,
  type ChannelType,
  type Context,
  type KernelParameter,
  type Pixels,
  type Program,
  type TypedArray,
} from '@halocline/core';
import { compare } from './compare.js';
import { reinterpret } from './numbers.js';
import type { Contents, TestArgument } from './test-argument.js';
import type { KernelTest, TestFile } from './test-file.js';

/** From best to worst. A file gets the worst verdict of its tests. */
export const verdicts = ['skip', 'pass', 'loose', 'refused', 'wrong', 'crash'] as const;

/**
 * `loose` lacks a NaN or an infinity, which piglit does not check. `refused` is a clear error for
 * the user's source or launch. `crash` is any other error, a dead process, or a hang.
 */
export type Verdict = (typeof verdicts)[number];

export interface Outcome {
  readonly verdict: Verdict;
  readonly detail: string;
}

/** A kernel's argument, and how to fetch and free what it holds. */
interface Bound {
  readonly value: Argument;
  readonly read?: () => PromiseLike<TypedArray>;
  readonly close?: () => void;
}

const passed: Outcome = { verdict: 'pass', detail: '' };

/** Builds a file and runs all its tests through the public API. */
export async function executeFile(context: Context, file: TestFile): Promise<Outcome> {
  if (!isMeantFor(context, file)) return { verdict: 'skip', detail: 'It is for another device.' };
  let program: Program;
  try {
    program = await context.build(
      { file: file.path },
      { options: file.buildOptions, cache: false },
    );
  } catch (error) {
    return file.expectsBuildFailure && error instanceof BuildError ? passed : outcomeOf(error);
  }
  try {
    if (file.expectsBuildFailure) return { verdict: 'wrong', detail: 'The build did not fail.' };
    if (file.tests.length === 0) {
      for (const { name } of program.kernels) program.kernel(name);
      return passed;
    }
    let worst: Outcome = { verdict: 'skip', detail: 'The work-groups are too large.' };
    for (const test of file.tests) {
      const { verdict, detail } = await executeTest(context, program, test).catch(outcomeOf);
      if (verdicts.indexOf(verdict) <= verdicts.indexOf(worst.verdict)) continue;
      worst = { verdict, detail: detail && `${test.name}: ${detail}` };
    }
    return worst;
  } catch (error) {
    return outcomeOf(error);
  } finally {
    program.close();
  }
}

/** A file that needs a missing extension still runs: it must then be refused with a clear error. */
function isMeantFor({ device }: Context, { requires }: TestFile): boolean {
  const version = device.languageVersion.major * 10 + device.languageVersion.minor;
  return version >= requires.minVersion && requires.device.test(device.name);
}

function outcomeOf(error: unknown): Outcome {
  // Dawn's complaint about our translation is no diagnostic of the user's source.
  const isDiagnostic = error instanceof BuildError && !error.message.includes('WebGPU refused');
  if (isDiagnostic || error instanceof UnsupportedError) {
    return { verdict: 'refused', detail: error.message };
  }
  return { verdict: 'crash', detail: (error as Error).stack ?? String(error) };
}

async function executeTest(context: Context, program: Program, test: KernelTest): Promise<Outcome> {
  const { global, local, offset } = test;
  const groupSize = local?.reduce((product, size) => product * size) ?? 1;
  if (groupSize > context.device.limits.maxWorkGroupSize) return { verdict: 'skip', detail: '' };

  const { parameters } = program.kernels.find(({ name }) => name === test.kernel)!;
  const bound: Bound[] = [];
  try {
    for (const input of test.inputs) {
      bound[input.index] = bind(context, input, parameters[input.index]!);
    }
    for (const output of test.outputs) {
      bound[output.index] ??= bind(context, blank(output), parameters[output.index]!);
    }
    const args = bound.map(({ value }) => value);
    await program.kernel(test.kernel).launch({ global, local, offset, args });
    return await checkOutputs(test, bound);
  } finally {
    bound.forEach(({ close }) => close?.());
  }
}

async function checkOutputs(test: KernelTest, bound: readonly Bound[]): Promise<Outcome> {
  let outcome = passed;
  for (const output of test.outputs) {
    if (output.kind === 'sampler') continue;
    const mismatch = compare(output.contents, await bound[output.index]!.read!());
    if (test.expectsMismatch) {
      if (!mismatch) return { verdict: 'wrong', detail: 'The test was meant to fail.' };
    } else if (mismatch && outcome.verdict !== 'wrong') {
      const detail = `argument ${output.index}${mismatch.detail}`;
      outcome = { verdict: mismatch.severity, detail };
    }
  }
  return outcome;
}

function blank(output: TestArgument): TestArgument {
  if (output.kind === 'sampler') return output;
  const values = new scalarArrays[output.contents.scalar](output.contents.values.length);
  return { ...output, contents: { ...output.contents, values } };
}

function bind(context: Context, argument: TestArgument, parameter: KernelParameter): Bound {
  if (argument.kind === 'sampler') {
    const sampler = context.sampler(argument.sampler);
    return { value: sampler, close: () => sampler.close() };
  }
  const { contents } = argument;
  switch (argument.kind) {
    case 'null': {
      const isLocal = parameter.addressSpace === 'local';
      return { value: isLocal ? localMemory(Math.max(8, contents.values.byteLength)) : null };
    }
    case 'value': {
      const lanes = [...asParameter(contents, parameter)];
      const { type } = parameter;
      return { value: type.kind === 'vector' ? lanes.slice(0, type.width) : lanes[0]! };
    }
    case 'buffer': {
      const buffer = context.buffer(asParameter(contents, parameter));
      return { value: buffer, read: () => buffer.read(), close: () => buffer.close() };
    }
    case 'image': {
      const { size, format } = argument;
      const image = context.image({ size, format, data: contents.values as Pixels<ChannelType> });
      return { value: image, read: () => image.read(), close: () => image.close() };
    }
  }
}

/** piglit passes bytes, whatever the kernel declares, while our API checks types. */
function asParameter({ values }: Contents, { type }: KernelParameter): TypedArray {
  return reinterpret(values, 'scalar' in type ? type.scalar : 'uchar');
}
