import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isZarrFolder, readAttributes } from '../formats/zarr/layout.js';
import { writeDocument, writer } from '../formats/zarr/write.js';
import { GridInputError } from '../model/errors.js';
import type { GridDescription, GridFile, Pending, WritableGrid } from '../model/grid.js';
import { restoreDisplaced, stage } from '../storage/staging.js';
import { onFile } from '../storage/system-errors.js';
import { guardWrites, openDraft, ticketFor } from './create.js';
import { openGrid } from './open.js';
import { pending } from './pending.js';

/** A Zarr group in the making. */
export interface GroupOutput extends Pending {
  /** Adds an array, such as `u` or `fields/u`. With its ticket, `joinGrid` lets other processes write regions of it. */
  createArray(
    name: string,
    description: GridDescription,
  ): Promise<WritableGrid & { readonly ticket: string }>;
  /** Sets the group's attributes, which must be JSON data. */
  setAttributes(attributes: object): void;
}

/** A Zarr group to read. */
export interface Group {
  readonly attributes: Readonly<Record<string, unknown>>;
  openArray(name: string): Promise<GridFile>;
}

/**
 * Starts a Zarr group. `commit` flushes it to the disk and replaces any group at `path`, such
 * that {@link openGroup} finds the old one or the new one whenever the process is killed.
 */
export async function createGroup(path: string): Promise<GroupOutput> {
  const staging = await stage(path, { replacesFolder: isZarrFolder, durable: true });
  const endings: (() => Promise<void>)[] = [];
  let attributes = {};
  const markGroup = (...folders: string[]): Promise<void> =>
    writeDocument(path, join(staging.path, ...folders, '.zgroup'), { zarr_format: 2 });
  return {
    async createArray(name, options) {
      const parts = name.split('/');
      if (!parts.every((part) => /^[^.\\][^\\]*$/.test(part)))
        throw new RangeError(`"${name}" cannot name an array.`);
      const draft = {
        name: join(path, name),
        format: '.zarr',
        path: join(staging.path, name),
        options,
      };
      await onFile('write', path, () => mkdir(draft.path, { recursive: true }));
      for (let depth = 1; depth < parts.length; depth++) await markGroup(...parts.slice(0, depth));
      const sink = await openDraft(writer, draft);
      const { grid, end } = guardWrites(sink.grid);
      endings.push(() => end().then(sink.finish));
      return { ...grid, ticket: ticketFor(draft) };
    },
    setAttributes(value) {
      attributes = value;
    },
    ...pending(path, {
      async commit() {
        for (const end of endings) await end();
        await writeDocument(path, join(staging.path, '.zattrs'), attributes);
        await markGroup();
        await staging.publish();
      },
      async abort() {
        await Promise.allSettled(endings.map((end) => end()));
        await staging.discard();
      },
    }),
  };
}

/** Opens a Zarr group, or gives undefined if there is nothing at `path` yet, or an empty folder. */
export function openGroup(path: string): Promise<Group | undefined> {
  return onFile('read', path, async () => {
    await restoreDisplaced(path);
    if (!existsSync(path)) return undefined;
    if (!isZarrFolder(path)) {
      if ((await readdir(path).catch(() => undefined))?.length === 0) return undefined;
      throw new GridInputError(`${path} is not a Zarr group. Check the path.`);
    }
    return {
      attributes: await readAttributes(path),
      openArray: (name) => openGrid(join(path, name)),
    };
  });
}
