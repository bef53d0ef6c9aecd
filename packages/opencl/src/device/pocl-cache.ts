import { accessSync, constants, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isMainThread } from 'node:worker_threads';

function canBeWritten(folder: string): boolean {
  if (!existsSync(folder) && dirname(folder) !== folder) return canBeWritten(dirname(folder));
  try {
    // The dot fails where a file stands in the folder's place.
    accessSync(`${folder}/.`, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * PoCL offers no device if it cannot make its cache folder, as in a container with no home. Call
 * this before the driver loads. It gives PoCL a private folder for the life of the process.
 *
 * @returns What to tell the user, if that cannot be done.
 */
export function providePoclCache(): string | undefined {
  const { POCL_CACHE_DIR: chosen, XDG_CACHE_HOME: caches, HOME: home } = process.env;
  const folder = chosen || join(caches || (home ? join(home, '.cache') : '/tmp'), 'pocl', 'kcache');
  if (process.platform === 'win32' || canBeWritten(folder)) return undefined;
  // A worker's environment is a copy, which drivers do not see.
  if (chosen || !isMainThread || !canBeWritten(tmpdir())) {
    return `PoCL cannot write its cache folder, ${folder}. Set POCL_CACHE_DIR to one that it can.`;
  }
  const own = mkdtempSync(join(tmpdir(), 'halocline-pocl-'));
  process.env.POCL_CACHE_DIR = own;
  process.once('exit', () => rmSync(own, { recursive: true, force: true }));
  return undefined;
}
