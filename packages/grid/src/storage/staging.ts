import { createHash } from 'node:crypto';
import { renameSync, rmSync, type Stats } from 'node:fs';
import * as files from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { threadId } from 'node:worker_threads';
import { GridInputError } from '../model/errors.js';
import { onFile, systemCodeOf, unlessMissing } from './system-errors.js';

/** A hidden file or folder beside an output's path, which one rename turns into the output. */
export interface Staging {
  readonly path: string;
  publish(): Promise<void>;
  discard(): Promise<void>;
}

export type FolderTest = (folder: string) => boolean | Promise<boolean>;

export interface StagingOptions {
  /** Makes it a folder. One that is at the path already is replaced only if it is empty, or passes. */
  readonly replacesFolder?: FolderTest | undefined;
  /** Flushes to the disk before publishing, so that the result also outlives a power cut. */
  readonly durable?: boolean;
}

/** The staging paths of this process, by the output that each is to become. */
const unfinished = new Map<string, string>();
/** What was at the paths that {@link withdraw} has cleared. */
const withdrawn = new Map<string, Stats>();
const sweptFolders = new Set<string>();
let stagingCount = 0;

function discardUnfinished(): void {
  for (const path of unfinished.values()) rmSync(path, { recursive: true, force: true });
}

function stagingPrefix(): string {
  return `.halocline-${createHash('sha256').update(hostname()).digest('hex').slice(0, 8)}-`;
}

/** Starts an output. Every fault of the path shows here, before any work is done for it. */
export function stage(name: string, options: StagingOptions = {}): Promise<Staging> {
  return onFile('write', name, async () => {
    const target = await resolveTarget(name);
    const existing = await files.stat(target).catch(unlessMissing);
    if (existing) await requireReplaceable(name, target, existing, options.replacesFolder);
    const replaced = existing ?? withdrawn.get(target);
    const folder = dirname(target);
    await sweep(folder);
    if (unfinished.has(target)) {
      throw new GridInputError(`${name} is named for two outputs. Give each its own path.`);
    }
    const path = join(folder, `${stagingPrefix()}${process.pid}-${threadId}-${stagingCount++}`);
    if (unfinished.size === 0) process.on('exit', discardUnfinished);
    unfinished.set(target, path);

    const forget = (): void => {
      if (unfinished.get(target) === path) unfinished.delete(target);
      if (unfinished.size === 0) process.off('exit', discardUnfinished);
    };
    const discard = (): Promise<void> => remove(path).finally(forget);
    try {
      // A killed process may have had our process id.
      await remove(path);
      await (options.replacesFolder ? files.mkdir(path) : files.writeFile(path, ''));
      if (replaced) await copyAccess(replaced, path);
    } catch (error) {
      forget();
      throw error;
    }
    const publish = async (): Promise<void> => {
      if (options.durable) await flushTree(path);
      await (options.replacesFolder ? replaceFolder(path, target) : files.rename(path, target));
      forget();
      if (options.durable) await flush(folder);
    };
    return { path, discard, publish: () => onFile('write', name, publish) };
  });
}

/** A private file stays private, also while it is written. */
async function copyAccess({ mode, uid, gid }: Stats, path: string): Promise<void> {
  const keepsGroup = await files
    .chown(path, uid, gid)
    .catch(() => files.chown(path, -1, gid))
    .then(
      () => true,
      () => false,
    );
  const kept = mode & (keepsGroup ? 0o2777 : 0o707);
  // Some file systems have no modes to set.
  await files.chmod(path, kept | 0o600).catch(() => undefined);
}

/** Removes an earlier output. One that later takes its path gets its permissions. */
export function withdraw(name: string): Promise<void> {
  return onFile('write', name, async () => {
    const stats = await files.stat(name).catch(unlessMissing);
    await remove(name);
    if (stats) withdrawn.set(await resolveTarget(name), stats);
  });
}

function remove(path: string): Promise<void> {
  return files.rm(path, { recursive: true, force: true });
}

/** The absolute path to replace: for a symbolic link, what it points to. */
async function resolveTarget(name: string): Promise<string> {
  const existing = await files.realpath(name).catch(unlessMissing);
  if (existing) return existing;
  const folder = await files.realpath(dirname(name)).catch(unlessMissing);
  if (folder) return join(folder, basename(name));
  throw new GridInputError(
    `Cannot write ${name}: the folder ${dirname(name)} does not exist. Create it first.`,
  );
}

async function requireReplaceable(
  name: string,
  target: string,
  stats: Stats,
  replacesFolder: FolderTest | undefined,
): Promise<void> {
  const refusal = (reason: string): Error =>
    new GridInputError(`Cannot write ${name}: ${reason}. Choose another path.`);
  if (!replacesFolder) {
    if (!stats.isFile())
      throw refusal(`it is a ${stats.isDirectory() ? 'folder' : 'special file'}`);
  } else {
    if (!stats.isDirectory()) throw refusal('it is a file, and this output is a folder');
    const entries = await files.readdir(target);
    if (entries.length > 0 && !(await replacesFolder(target))) {
      throw refusal('it is a folder with other contents, which would be lost');
    }
  }
  await files.access(target, files.constants.W_OK);
}

/** Removes what killed processes of this machine left in a folder. */
async function sweep(folder: string): Promise<void> {
  if (sweptFolders.has(folder)) return;
  sweptFolders.add(folder);
  const prefix = stagingPrefix();
  for (const entry of await files.readdir(folder).catch(() => [])) {
    if (entry.startsWith(prefix) && hasEnded(parseInt(entry.slice(prefix.length), 10))) {
      await remove(join(folder, entry)).catch(() => undefined);
    }
  }
}

function hasEnded(processId: number): boolean {
  try {
    // Signal 0 sends nothing: it only asks whether the process is there.
    process.kill(processId, 0);
    return false;
  } catch (error) {
    return systemCodeOf(error) === 'ESRCH';
  }
}

function displacedPath(target: string): string {
  return join(dirname(target), `.${basename(target)}.previous`);
}

/**
 * A rename cannot replace a folder, so the old one steps aside first. If the process is killed
 * between the two renames, {@link restoreDisplaced} brings the old one back.
 */
async function replaceFolder(staged: string, target: string): Promise<void> {
  const displaced = displacedPath(target);
  if (await files.stat(target).catch(unlessMissing)) {
    await remove(displaced);
    renameSync(target, displaced);
  }
  renameSync(staged, target);
  // Out of the way at once, so that a half-removed folder is never taken for a whole one.
  await files.rename(displaced, staged).catch(unlessMissing);
  await remove(staged);
}

/** Undoes a replacement of the folder at `path` that was cut short, if there was one. */
export async function restoreDisplaced(path: string): Promise<void> {
  const target = resolve(path);
  if (await files.stat(target).catch(unlessMissing)) return;
  const link = await files.readlink(target).catch(() => undefined);
  const folder = link === undefined ? target : resolve(dirname(target), link);
  await files.rename(displacedPath(folder), folder).catch(() => undefined);
}

async function flush(path: string): Promise<void> {
  // Windows cannot open a folder, and flushes only what is open for writing.
  const onWindows = process.platform === 'win32';
  if (onWindows && (await files.stat(path)).isDirectory()) return;
  await using handle = await files.open(path, onWindows ? 'r+' : 'r');
  await handle.sync();
}

async function flushTree(root: string): Promise<void> {
  for (const entry of await files.readdir(root, { recursive: true }))
    await flush(join(root, entry));
  await flush(root);
}
