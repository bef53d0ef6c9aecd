import type { BackendProgram, BuildRequest } from '../backend/program.js';
import { cacheDirectory } from '../cache/directory.js';
import { makeKey, type CacheKey } from '../cache/key.js';
import { readEntry, writeEntry } from '../cache/store.js';
import { show } from '../checks.js';
import type { Context } from '../context/context.js';
import { requireCapability } from '../device/device.js';
import { ArgumentError, ClosedError } from '../errors.js';
import { withIncludeDigest } from './includes.js';
import { Program, type KernelTypes, type Provenance } from './program.js';
import { makeRequest, toPath, type BuildOptions, type ProgramSource } from './request.js';
import { decodeProgram, encodeProgram, isSavedProgram } from './saved.js';

/** Raise it when one request comes to give other binaries or signatures than before. */
const CACHE_GENERATION = 2;

interface Built extends Provenance {
  readonly held: BackendProgram;
}

function cacheKeyOf(context: Context, request: BuildRequest, directory: string): CacheKey {
  const devices = context.devices.map(({ backend, platform, name, driverVersion, extensions }) => [
    backend,
    platform,
    name,
    driverVersion,
    extensions,
  ]);
  return makeKey(directory, 'programs', [CACHE_GENERATION, devices, request]);
}

async function loadCached(context: Context, cacheKey: CacheKey): Promise<Built | undefined> {
  const entry = await readEntry(cacheKey);
  if (!entry) return undefined;
  try {
    const record = decodeProgram(entry);
    const held = await context.held.load!(record);
    return { held, options: record.options, logs: record.logs, cacheKey, fromCache: true };
  } catch {
    // The driver refuses what it once wrote, so the source is built again.
    return undefined;
  }
}

async function storeCached(cacheKey: CacheKey, { held, options }: Built): Promise<void> {
  const binaries = await held.binaries!().catch(() => undefined);
  if (!binaries?.every((binary) => binary.length > 0)) return;
  const { kernels, logs } = held;
  await writeEntry(cacheKey, encodeProgram({ binaries, options, kernels, logs }));
}

async function buildOrRecall(
  context: Context,
  request: BuildRequest,
  cacheKey: CacheKey | undefined,
  isWanted: () => boolean,
): Promise<Built> {
  const canStore = cacheKey && context.devices.every((device) => device.capabilities.binaries);
  const cached = canStore && (await loadCached(context, cacheKey));
  if (cached) return cached;
  const built = { held: await context.held.build(request), options: request.options, cacheKey };
  if (canStore && built.held.kernels.length > 0 && isWanted()) await storeCached(cacheKey, built);
  return built;
}

function adopt<Kernels extends KernelTypes<Kernels>>(
  context: Context,
  { held, ...provenance }: Built,
): Program<Kernels> {
  if (!context.closed) return new Program(context, held, provenance);
  held.release();
  throw new ClosedError('The context');
}

export async function buildProgram<Kernels extends KernelTypes<Kernels>>(
  context: Context,
  source: ProgramSource,
  options: BuildOptions,
): Promise<Program<Kernels>> {
  const { request, isComplete } = withIncludeDigest(makeRequest(source, options, context.devices));
  const { cache = true, signal } = options;
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw new ArgumentError(`signal must be an AbortSignal, not ${show(signal)}.`);
  }
  const directory = typeof cache === 'boolean' ? cacheDirectory() : toPath(cache);
  const cacheKey = cache && isComplete ? cacheKeyOf(context, request, directory) : undefined;
  const isWanted = (): boolean => !context.closed && !signal?.aborted;
  return adopt(context, await buildOrRecall(context, request, cacheKey, isWanted));
}

export async function loadProgram<Kernels extends KernelTypes<Kernels>>(
  context: Context,
  saved: Uint8Array | readonly Uint8Array[],
): Promise<Program<Kernels>> {
  const { devices } = context;
  requireCapability(devices, 'binaries', 'Loading a program');
  const parts: readonly unknown[] = Array.isArray(saved) ? saved : [saved];
  if (!parts.every((part): part is Uint8Array => part instanceof Uint8Array && part.length > 0)) {
    throw new ArgumentError(`load takes the bytes of a saved program, not ${show(saved)}.`);
  }

  if (parts.length === 1 && isSavedProgram(parts[0]!)) {
    const record = decodeProgram(parts[0]!);
    const builtFor = record.logs.map((log) => log.device).join(', ');
    const present = devices.map((device) => device.name).join(', ');
    if (builtFor !== present) {
      throw new ArgumentError(`The program was saved for ${builtFor}, not for ${present}.`);
    }
    const held = await context.held.load!(record);
    return adopt(context, { held, options: record.options, logs: record.logs });
  }

  if (parts.length !== devices.length) {
    throw new ArgumentError(`load needs a binary for each of ${devices.length} devices.`);
  }
  const held = await context.held.load!({ binaries: parts, options: [] });
  return adopt(context, { held, options: [] });
}
