/** All that decides a run's answer, as text by key, so that a resumed run can name what differs. */
import { digestOf, readBytes, resolve } from '@halocline/core/internal';
import { formatPath, type KeyPath } from '../file/site.js';
import { SPACING_NAMES } from './constants.js';
import type { Context } from './context.js';

type Entry = [key: string, text: string];

function flattened(value: unknown, path: KeyPath): Entry[] {
  if (value === undefined) return [];
  if (typeof value !== 'object' || value === null)
    return [[formatPath(path), String(value).trim()]];
  return Object.entries(value).flatMap(([key, inner]) =>
    flattened(inner, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

function digest(contents: string | ArrayBufferView): string {
  const data =
    typeof contents === 'string'
      ? contents
      : new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  return `SHA-256 ${digestOf(data).slice(0, 16)}`;
}

function kernelIdentity({ stencil, site }: Context): Entry[] {
  const { kernel } = stencil.definition;
  if (!kernel) return [];
  const path = resolve(stencil.directory, kernel.file);
  let source: string;
  try {
    source = new TextDecoder('utf-8', { ignoreBOM: true }).decode(readBytes(path));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = code === 'ENOENT' ? 'there is no such file' : message;
    throw site.at('kernel', 'file').error(`cannot read ${path}: ${reason}`);
  }
  return flattened({ ...kernel, name: kernel.name ?? 'super', file: digest(source) }, ['kernel']);
}

export function identityOf(context: Context): Record<string, string> {
  const { definition } = context.stencil;
  const { tables, findings } = context.globals;
  const { functions, update, monitors, until, every, scalars, sources, probes } = definition;
  const usedSpacing = SPACING_NAMES.filter((name) => findings.used.has(name));
  const params = [...Object.keys(definition.params ?? {}), ...usedSpacing].flatMap((name) =>
    flattened(context.constants.valueOf(name), ['params', name]),
  );
  return Object.fromEntries([
    ['shape', context.domain.size.slice(0, context.domain.rank).join('x')],
    ['seed', String(context.constants.peek(context.seed))],
    ...(context.grid.order > 2 ? flattened(context.grid.order, ['order']) : []),
    // Like `steps`, the end may move on resuming.
    ...flattened({ ...definition.time, end: undefined }, ['time']),
    ...params,
    ...[...tables].flatMap(([name, { table }]) =>
      flattened(digest(table.values), ['tables', name]),
    ),
    ...context.fields.flatMap(({ name, type, definition: field }) =>
      flattened({ ...field, type: field.type === 'f16' ? field.type : type }, ['fields', name]),
    ),
    ...flattened({ functions, update, monitors, until, every, scalars, sources, probes }, []),
    ...kernelIdentity(context),
  ]);
}
