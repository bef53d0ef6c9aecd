import { open } from 'node:fs/promises';
import type { Pending } from '../model/grid.js';
import { stage } from '../storage/staging.js';
import { onFile } from '../storage/system-errors.js';
import { pending } from './pending.js';
import { refuseUnfilled } from './placeholder.js';

/** A file that is written from start to end, and appears whole or not at all. */
export interface FileOutput extends Pending {
  /** Adds to the file, in the order of the calls. A failure also rejects `commit`. */
  append(content: string | Uint8Array): Promise<void>;
}

/** Starts a file of any content, such as CSV. A bad path fails here. */
export async function createFile(path: string): Promise<FileOutput> {
  refuseUnfilled(path);
  const staging = await stage(path);
  const handle = await onFile('write', path, () => open(staging.path, 'a'));
  let appended = Promise.resolve();
  return {
    append(content) {
      appended = appended.then(() => onFile('write', path, () => handle.appendFile(content)));
      appended.catch(() => undefined);
      return appended;
    },
    ...pending(path, {
      async commit() {
        await appended;
        await onFile('write', path, () => handle.close());
        await staging.publish();
      },
      async abort() {
        await appended.catch(() => undefined);
        await handle.close().finally(staging.discard);
      },
    }),
  };
}
