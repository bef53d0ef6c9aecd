import { resolve } from 'node:path';
import { bytesPerCell, cellCount, formatBytes, openGrid } from '@halocline/grid';
import { checkStencil, loadStencil, StencilError, type NamedPath } from '@halocline/stencil';
import { stencilOptionsOf } from '../arguments/job.js';
import type { PageFlags, StencilFlags } from '../arguments/options.js';
import { findStencil, shippedStencils } from '../gallery.js';
import { servePage, type ServedInput } from '../page/server.js';
import { StencilFile } from '../page/stencil-file.js';
import { printNote, type Report } from '../terminal/report.js';
import { UsageError } from '../usage-error.js';

const MOST_INPUT_BYTES = 2 ** 30;

/** The tables' files, which a browser cannot open itself. */
async function tablesOf(path: string): Promise<NamedPath[]> {
  const { definition, directory } = await loadStencil(path);
  return Object.entries(definition.tables ?? {}).flatMap(([name, table]) => {
    const file = typeof table === 'string' ? table : 'file' in table && table.file;
    return file ? { name, path: resolve(directory, file) } : [];
  });
}

async function openInput({ name, path }: NamedPath, flags: StencilFlags): Promise<ServedInput> {
  const grid = await openGrid(path, { axes: flags.axes, raw: { shape: flags.shape } });
  const bytes = cellCount(grid.shape) * bytesPerCell(grid.type);
  if (bytes <= MOST_INPUT_BYTES) return { target: name, path, grid };
  await grid.close();
  throw new UsageError(
    `${path} holds ${formatBytes(bytes)}, and the page takes at most 1 GiB. Use halocline run.`,
  );
}

export async function open(
  name: string | undefined,
  flags: StencilFlags & PageFlags,
): Promise<Report> {
  const options = stencilOptionsOf(flags);
  const path = name === undefined ? undefined : await findStencil(name);
  const given = flags.in ?? [];
  let tables: NamedPath[] = [];
  if (path) {
    if (/\.cl$/i.test(path)) {
      throw new UsageError(`${name} is a hand-written kernel, which the page cannot run.`);
    }
    // The page is the place to mend a mistake in the text, but not one in the command.
    const forgive = (error: unknown): [] => {
      if (error instanceof StencilError && error.location?.file === path) return [];
      throw error;
    };
    await checkStencil(path, options).catch(forgive);
    tables = await tablesOf(path).catch(forgive);
  }
  const inputs: ServedInput[] = [];
  for (const input of given) inputs.push(await openInput(input, flags));
  for (const table of tables.filter((own) => !given.some(({ name }) => name === own.name))) {
    // The page says which table it lacks.
    inputs.push(
      ...(await openInput(table, {}).then(
        (input) => [input],
        () => [],
      )),
    );
  }

  const isShipped = path !== name && shippedStencils().some((shipped) => shipped.path === path);
  const file = path ? new StencilFile(path, isShipped) : undefined;
  const { params, shape, steps } = options;
  const url = await servePage({ file, inputs, settings: { params, shape, steps } }, flags.port);
  // Whatever is being saved appears whole or not at all.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(0));
  if (flags.browser) await (await import('open')).default(url);
  setImmediate(() => printNote('The page is at that address until you press Ctrl-C.'));
  return { data: { url }, lines: [url] };
}
