import {
  ArgumentError,
  BuildError,
  UnsupportedError,
  type BackendKernel,
  type BackendProgram,
  type BuildLog,
  type BuildRequest,
  type KernelSignature,
  type SavedProgram,
} from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { CL } from '../addon/constants.js';
import { asWork } from '../addon/exit.js';
import { attempt, codeOf, translate } from '../addon/failure.js';
import { asNumber, asText } from '../addon/info.js';
import { addon } from '../addon/load.js';
import type { OpenCLDevice } from '../device/device.js';
import { Held } from '../held.js';
import type { Submitter } from '../queue/submitter.js';
import { IncludeFolders } from './include-folders.js';
import { OpenCLKernel } from './kernel.js';
import { analyzeSource, readSignatures, type Analysis } from './signatures.js';
import { joinOptions, joinSources } from './source.js';
import { supportFor } from './support.js';

type NativeProgram = Handle<'program'>;

/** What a program needs of its context. */
export interface ProgramHost {
  readonly native: Handle<'context'>;
  readonly devices: readonly OpenCLDevice[];
  readonly submitter: Submitter;
}

interface BuildPlan {
  readonly options: string;
  /** Runs while the driver builds. */
  readonly analyze: () => Analysis;
  /** Makes what the driver says fit to show. */
  readonly tidy: (text: string) => string;
}

const faultsOfInput = ['CL_BUILD_PROGRAM_FAILURE', 'CL_INVALID_BUILD_OPTIONS', 'CL_INVALID_BINARY'];

class OpenCLProgram extends Held<'program'> implements BackendProgram {
  constructor(
    native: NativeProgram,
    private readonly host: ProgramHost,
    readonly kernels: readonly KernelSignature[],
    readonly logs: readonly BuildLog[],
  ) {
    super(native, host.submitter);
  }

  createKernel(name: string): BackendKernel {
    const signature = this.kernels.find((kernel) => kernel.name === name)!;
    return attempt(`create the kernel ${name}`, () => {
      const native = addon.createKernel(this.native, name);
      return new OpenCLKernel(native, signature, this.host.devices, this.submitter);
    });
  }

  async binaries(): Promise<Uint8Array[]> {
    try {
      return await asWork(addon.programBinaries(this.native, this.host.devices.length));
    } catch (error) {
      throw translate(error, "read a program's binaries");
    }
  }
}

function readLogs(
  host: ProgramHost,
  program: NativeProgram,
  { options, tidy }: BuildPlan,
): BuildLog[] {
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
function buildError(logs: readonly BuildLog[], code: string): BuildError {
  const isBlamed = logs.some(({ status }) => status === 'error');
  return new BuildError(
    logs.map((entry) => {
      if (isBlamed && entry.status === 'success') return entry;
      return { ...entry, status: 'error', log: entry.log || `${code}, with ${entry.options}` };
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
    const building = asWork(addon.buildProgram(program, plan.options));
    const analysis = plan.analyze();
    await building.catch((error: unknown) => {
      const code = codeOf(error) ?? '';
      throw faultsOfInput.includes(code) ? buildError(readLogs(host, program, plan), code) : error;
    });
    const kernels = readSignatures(program, host.devices[0]!, analysis);
    if (kernels) return new OpenCLProgram(program, host, kernels, readLogs(host, program, plan));
    throw new UnsupportedError(
      "The driver cannot tell this program's parameters. Load what program.save() returns, " +
        'which holds them.',
    );
  } catch (error) {
    addon.release(program);
    throw translate(error, 'build a program');
  }
}

async function compile(
  host: ProgramHost,
  request: BuildRequest,
  support?: string,
): Promise<BackendProgram> {
  const source = joinSources(request, support);
  const program = attempt('create a program', () => addon.programFromSource(host.native, source));
  using folders = new IncludeFolders(request.includeDirectories);
  return await complete(host, program, {
    options: joinOptions(request.options, folders.options),
    analyze: () => analyzeSource(request, host.devices[0]!),
    tidy: (text) => folders.restoreNames(text),
  });
}

export async function buildProgram(
  host: ProgramHost,
  request: BuildRequest,
): Promise<BackendProgram> {
  const support = supportFor(request, host.devices[0]!);
  if (!support) return compile(host, request);
  try {
    return await compile(host, request, support);
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    // The source may bring functions of these names itself.
    return compile(host, request).catch(() => Promise.reject(error));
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
  const analysis = { kernels: saved.kernels ?? [], mayDiffer: false };
  return complete(host, program, {
    options: joinOptions(saved.options, []),
    analyze: () => analysis,
    tidy: (text) => text,
  });
}
