/**
 * The format of `program.save()` and of the build cache: a line of JSON, each device's binary, and
 * a SHA-256 of all that. Users store these, so every later release must read version 1.
 */
import type { SavedProgram } from '../backend/program.js';
import { seal, unseal } from '../cache/checksum.js';
import { ArgumentError, type BuildLog } from '../errors.js';
import { concatBytes } from '../host/host.js';
import type { KernelSignature } from './signature.js';

const FORMAT = 'halocline-program';
const VERSION = 1;

export interface ProgramRecord extends SavedProgram {
  /** They also name the devices that it was built for. */
  readonly logs: readonly BuildLog[];
}

interface Header {
  readonly format: string;
  readonly version: number;
  readonly options: readonly string[];
  readonly kernels?: readonly KernelSignature[];
  readonly logs: readonly BuildLog[];
  readonly sizes: readonly number[];
}

export function encodeProgram({ binaries, options, kernels, logs }: ProgramRecord): Uint8Array {
  const sizes = binaries.map((binary) => binary.length);
  const header: Header = { format: FORMAT, version: VERSION, options, kernels, logs, sizes };
  return seal(concatBytes([new TextEncoder().encode(`${JSON.stringify(header)}\n`), ...binaries]));
}

/** Whether bytes start as a saved program does, rather than as a driver's binary. */
export function isSavedProgram(bytes: Uint8Array): boolean {
  const start = `{"format":"${FORMAT}"`;
  return new TextDecoder().decode(bytes.subarray(0, start.length)) === start;
}

export function decodeProgram(saved: Uint8Array): ProgramRecord {
  const bytes = unseal(saved);
  if (!bytes) throw new ArgumentError('The saved program is damaged or cut off. Build it again.');
  let position = bytes.indexOf('\n'.charCodeAt(0)) + 1;
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, position))) as Header;
  if (header.version > VERSION) {
    throw new ArgumentError('A later release of Halocline saved this program. Build it again.');
  }
  const binaries = header.sizes.map((size) => bytes.subarray(position, (position += size)));
  return { binaries, options: header.options, kernels: header.kernels, logs: header.logs };
}
