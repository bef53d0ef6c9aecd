import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

function userCacheDirectory(): string {
  if (process.platform === 'win32') {
    return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  }
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/**
 * Where builds and tuning results are kept: `HALOCLINE_CACHE_DIR`, or else `halocline` in the
 * user's cache folder. It may not exist yet, and is safe to delete at any time.
 */
export function cacheDirectory(): string {
  const chosen = process.env.HALOCLINE_CACHE_DIR;
  if (chosen) return resolve(chosen);
  try {
    return join(userCacheDirectory(), 'halocline');
  } catch {
    // A container may run as a user who has no home.
    return join(tmpdir(), `halocline-${process.getuid?.() ?? 'cache'}`);
  }
}
