import {
  ArgumentError,
  BuildError,
  UnsupportedError,
  type BackendProgram,
  type BuildLog,
  type BuildRequest,
  type SavedProgram,
} from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { CL } from '../addon/constants.js';
import { asWork } from '../addon/exit.js';
import { attempt, codeOf, translate } from '../addon/failure.js';
import { asNumber, asText } from '../addon/info.js';
import { addon } from '../addon/load.js';
import { analyzeSource, withDiagnostics, type Analysis } from './analysis.js';
import { IncludeFolders } from './include-folders.js';
import { OpenCLProgram, type ProgramHost } from './program.js';
import { readSignatures } from './signatures.js';
import { JoinedSource } from './source.js';
import { supportFor } from './support.js';

type NativeProgram = Handle<'program'>;

interface BuildPlan {
  readonly options: string;
  readonly analysis: Analysis;
  readonly folders?: IncludeFolders;
  readonly source?: JoinedSource;
}

const ARGUMENT_INFO = '-cl-kernel-arg-info';

const faultsOfInput = ['CL_BUILD_PROGRAM_FAILURE', 'CL_INVALID_BUILD_OPTIONS', 'CL_INVALID_BINARY'];

/** NVIDIA says this of every kernel. */
const logNoise = /^.*is a kernel, so overriding noinline attribute.*\n?/gm;

function readLogs(
  host: ProgramHost,
  program: NativeProgram,
  { options, folders, source }: BuildPlan,
): BuildLog[] {
  const tidy = (text: string): string => {
    const located = source?.relocate(text) ?? text;
    return (folders?.restoreNames(located) ?? located).replace(logNoise, '').trim();
  };
  return host.devices.map(({ handle, info }) => ({
    device: info.name,
    status: asNumber(addon.buildInfo(program, handle, CL.PROGRAM_BUILD_STATUS))
      ? 'error'
      : 'success',
    options: tidy(options),
    log: tidy(asText(addon.buildInfo(program, handle, CL.PROGRAM_BUILD_LOG))),
  }));
}

/** A driver that refuses the options or a binary may leave its logs empty and their status good. */
function buildError(logs: readonly BuildLog[], code: string, analysis: Analysis): BuildError {
  const isBlamed = logs.some(({ status }) => status === 'error');
  return new BuildError(
    logs.map((entry) => {
      if (isBlamed && entry.status === 'success') return entry;
      const log = withDiagnostics(entry.log, analysis) || `${code}, with ${entry.options}`;
      return { ...entry, status: 'error', log };
    }),
  );
}

/** Builds a new program, and releases it if that fails. */
async function complete(
  host: ProgramHost,
  program: NativeProgram,
  plan: BuildPlan,
): Promise<BackendProgram> {
  try {
    await asWork(addon.buildProgram(program, plan.options)).catch((error: unknown) => {
      const code = codeOf(error) ?? '';
      if (!faultsOfInput.includes(code)) throw error;
      throw buildError(readLogs(host, program, plan), code, plan.analysis);
    });
    const kernels = readSignatures(program, host.devices[0]!, plan.analysis);
    if (kernels) return new OpenCLProgram(program, host, kernels, readLogs(host, program, plan));
    throw new UnsupportedError(
      "The driver cannot tell the parameters of this program's kernels. For a binary, load what " +
        'program.save() returns, which holds them.',
    );
  } catch (error) {
    addon.release(program);
    throw translate(error, 'build a program');
  }
}

/**
 * The driver is asked to record parameters only where the front end is unsure of them, since
 * NVIDIA's then writes PTX that its own assembler may refuse.
 */
async function compile(
  host: ProgramHost,
  source: JoinedSource,
  plan: BuildPlan,
): Promise<BackendProgram> {
  const compileWith = (options: string): Promise<BackendProgram> => {
    const program = attempt('create a program', () =>
      addon.programFromSource(host.native, source.text),
    );
    return complete(host, program, { ...plan, options, source });
  };
  const recording = `${plan.options} ${ARGUMENT_INFO}`;
  const { mayDiffer } = plan.analysis;
  try {
    return await compileWith(mayDiffer ? recording : plan.options);
  } catch (error) {
    const isOtherWayBetter = mayDiffer
      ? error instanceof BuildError && error.message.includes('ptxas')
      : error instanceof UnsupportedError;
    if (!isOtherWayBetter) throw error;
    return compileWith(mayDiffer ? plan.options : recording);
  }
}

export async function buildProgram(
  host: ProgramHost,
  request: BuildRequest,
): Promise<BackendProgram> {
  const device = host.devices[0]!;
  using folders = new IncludeFolders(request.includeDirectories);
  const options = [...folders.options, ...request.options].join(' ');
  const plan = { options, folders, analysis: analyzeSource(request, device) };
  const support = supportFor(request, device);
  try {
    return await compile(host, new JoinedSource(request, support), plan);
  } catch (error) {
    if (!support || !(error instanceof BuildError)) throw error;
    // The source may bring functions of the support's names itself.
    return await compile(host, new JoinedSource(request), plan).catch(() => Promise.reject(error));
  }
}

export async function loadProgram(host: ProgramHost, saved: SavedProgram): Promise<BackendProgram> {
  const devices = host.devices.map(({ handle }) => handle);
  let program: NativeProgram;
  try {
    program = addon.programFromBinaries(host.native, devices, saved.binaries);
  } catch (error) {
    if (codeOf(error) !== 'CL_INVALID_BINARY') throw translate(error, 'load a program');
    throw new ArgumentError('The binary is not one for this device and driver. Build it again.');
  }
  const options = [...saved.options, ...(saved.kernels ? [] : [ARGUMENT_INFO])].join(' ');
  const analysis = { kernels: saved.kernels ?? [], mayDiffer: !saved.kernels };
  return complete(host, program, { options, analysis });
}
