import { GridInputError, GridStorageError } from '../model/errors.js';

/** Failures that a better path would mend. */
const pathFaults: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'part of the path is a file, not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the file system is read-only',
  ENAMETOOLONG: 'the name is too long',
  ELOOP: 'its symbolic links form a loop',
};

const storageFaults: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full. Free some space, or write to another disk',
  EDQUOT: 'the disk quota is used up. Free some space, or write to another disk',
  EFBIG: 'the file is larger than this file system or `ulimit -f` allows',
};

export function systemCodeOf(error: unknown): string | undefined {
  const { code, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall ? code : undefined;
}

/** Runs file operations, and words their failure in terms of the user's file `name`. */
export async function onFile<Result>(
  verb: 'read' | 'write',
  name: string,
  operation: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await operation();
  } catch (cause) {
    const code = systemCodeOf(cause);
    if (code === undefined) throw cause;
    const pathFault = pathFaults[code];
    const reason = pathFault ?? storageFaults[code] ?? (cause as Error).message;
    const Failure = pathFault ? GridInputError : GridStorageError;
    throw new Failure(`Cannot ${verb} ${name}: ${reason}.`, { cause });
  }
}

/** For `catch`: a file that is not there is `undefined`. */
export function unlessMissing(error: unknown): undefined {
  const code = systemCodeOf(error);
  if (code !== 'ENOENT' && code !== 'ENOTDIR') throw error;
  return undefined;
}
