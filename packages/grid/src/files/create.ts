import { access } from 'node:fs/promises';
import { writerFor } from '../formats/catalogue.js';
import { type ArraySink, checkedShape, type Writer } from '../formats/format.js';
import { GridStorageError } from '../model/errors.js';
import { selectAxes } from '../model/geometry.js';
import type { GridOutput, Pending, WritableGrid } from '../model/grid.js';
import type { CreateOptions } from '../model/options.js';
import { axesOf, reorderAxes } from '../model/views.js';
import { closingOnFailure } from '../storage/bytes.js';
import { stage, type Staging } from '../storage/staging.js';
import { nothing, pending } from './pending.js';
import { hasPlaceholder, refuseUnfilled } from './placeholder.js';

/** An array's place while it is being written, and all that is needed to write to it. */
export interface Draft {
  /** The user's path. */
  readonly name: string;
  /** A path whose extension gives the format. */
  readonly format: string;
  readonly path: string;
  readonly options: CreateOptions;
}

/**
 * Starts an output file, whose extension gives the format. Nothing is seen at `path` until
 * `commit`. A bad path, or a disk that is too full, fails here.
 */
export async function createGrid(path: string, options: CreateOptions): Promise<GridOutput> {
  if (hasPlaceholder(path, 'z')) return (await import('./stack.js')).createStack(path, options);
  return createStaged(path, options, (staging) => staging.publish());
}

/** One file, whose `commit` hands it to `publish` once it is whole. */
export async function createStaged(
  path: string,
  options: CreateOptions,
  publish: (staging: Staging) => Promise<void>,
): Promise<GridOutput> {
  refuseUnfilled(path);
  const writer = await writerFor(path, options);
  const staging = await stage(path, { replacesFolder: writer.replacesFolder });
  const draft = { name: path, format: path, path: staging.path, options };
  const sink = await closingOnFailure({ close: staging.discard }, () => openDraft(writer, draft));
  return {
    ...outputOf(sink, () => publish(staging), staging.discard),
    ...(writer.joinable && { ticket: ticketFor(draft) }),
  };
}

/**
 * Lets this process write its own regions of an output that another process created. Its `commit`
 * only hands them over; the creator commits last, and that makes the output appear.
 *
 * @param ticket The creator's `ticket`.
 */
export async function joinGrid(ticket: string): Promise<GridOutput> {
  const draft = JSON.parse(ticket) as Draft;
  await access(draft.path).catch((cause: unknown) => {
    throw new GridStorageError(
      `Cannot join the writing of ${draft.name}: this process does not see ${draft.path}. ` +
        'Write to a file system that all processes share.',
      { cause },
    );
  });
  const sink = await openDraft(await writerFor(draft.format, draft.options), draft, true);
  return { ...outputOf(sink, nothing, nothing), ticket };
}

export function ticketFor({ options, ...place }: Draft): string {
  // Callers may pass a whole grid as the options.
  const { shape, type, metadata, storedType, arrayName, zarrFormat } = options;
  return JSON.stringify({
    ...place,
    options: { shape, type, metadata, storedType, arrayName, zarrFormat },
  });
}

/** Has a writer lay out the array in its own order of axes, behind a view in the caller's. */
export async function openDraft(writer: Writer, draft: Draft, joining = false): Promise<ArraySink> {
  const { name, path, options } = draft;
  const { metadata = {}, storedType = options.type } = options;
  const shape = checkedShape(name, options.shape);
  const axes = axesOf({ shape, metadata });
  const storedAxes = writer.arrange(axes, metadata);
  const order = [...storedAxes].map((letter) => axes.indexOf(letter));
  const sink = await writer.create({
    name,
    path,
    shape: order.map((axis) => shape[axis] ?? 1),
    type: storedType,
    metadata: { ...metadata, axes: storedAxes, ...selectAxes(metadata, order) },
    options,
    joining,
  });
  const { write } = reorderAxes(sink.grid, storedAxes, axes);
  return { ...sink, grid: { name, shape, type: sink.grid.type, metadata, write } };
}

/** Tracks a grid's writes, so that an output is never published with some missing. */
export function guardWrites(grid: WritableGrid): { grid: WritableGrid; end(): Promise<void> } {
  let writes: Promise<unknown> = Promise.resolve();
  let failure: { readonly error: unknown } | undefined;
  let ended = false;
  const write: WritableGrid['write'] = async (box, source, layout) => {
    if (ended) throw new Error(`${grid.name} has already been committed or aborted.`);
    const written = grid.write(box, source, layout);
    const noted = written.catch((error: unknown) => (failure ??= { error }));
    writes = writes.then(() => noted);
    await written;
  };
  const end = async (): Promise<void> => {
    ended = true;
    await writes;
    if (failure) throw failure.error;
  };
  return { grid: { ...grid, write }, end };
}

/** A sink as an output. */
export function outputOf(
  sink: ArraySink,
  publish: Pending['commit'],
  discard: Pending['abort'],
): GridOutput {
  const { grid, end } = guardWrites(sink.grid);
  return {
    ...grid,
    ...pending(grid.name, {
      async commit() {
        await end();
        await sink.finish?.();
        await sink.close();
        await publish();
      },
      async abort() {
        await end().catch(() => undefined);
        await sink.close().catch(() => undefined);
        await discard();
      },
    }),
  };
}
