import type { Access, HostAccess } from '../backend/memory.js';
import { checkChoice } from '../checks.js';
import { ArgumentError } from '../errors.js';

/** Who may do what with a buffer or an image. By default everyone may read and write. */
export interface AccessOptions {
  /** What kernels may do. */
  readonly access?: Access;
  /** What `read` and `write` may do. Copies and fills on the device are always allowed. */
  readonly hostAccess?: HostAccess;
}

export type AccessFlags = Required<AccessOptions>;

export const accessOptionNames = ['access', 'hostAccess'];

const accesses: readonly Access[] = ['read', 'write', 'read-write'];

export function checkAccess(options: AccessOptions): AccessFlags {
  const { access = 'read-write', hostAccess = 'read-write' } = options;
  return {
    access: checkChoice(access, 'access', accesses),
    hostAccess: checkChoice(hostAccess, 'hostAccess', [...accesses, 'none']),
  };
}

export function requireHostAccess({ hostAccess }: AccessFlags, action: 'read' | 'write'): void {
  if (hostAccess === action || hostAccess === 'read-write') return;
  throw new ArgumentError(
    `The host cannot ${action} memory that was made with hostAccess: '${hostAccess}'.`,
  );
}
