import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join, parse } from 'node:path';
import { galleryFolder } from './installation.js';
import { UsageError } from './usage-error.js';

/** A stencil, or a hand-written chunk kernel, that ships with the program. */
export interface Shipped {
  readonly name: string;
  readonly path: string;
}

export function shippedStencils(): Shipped[] {
  const folder = galleryFolder();
  return readdirSync(folder)
    .filter((file) => ['.yaml', '.cl'].includes(extname(file)))
    .map((file) => ({ name: parse(file).name, path: join(folder, file) }))
    .sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1));
}

/** The comment on a shipped file's first line. */
export function summaryOf({ path }: Shipped): string {
  return (
    /^(?:#|\/\/) *(?!yaml-language-server)(\w.*?)\.?\s*$/m.exec(readFileSync(path, 'utf8'))?.[1] ??
    ''
  );
}

/** The shipped stencil of a name, which may have its extension. */
export async function shippedNamed(text: string, failure: string): Promise<Shipped> {
  const shipped = shippedStencils();
  const wanted = text.toLowerCase();
  const found = shipped.find(({ name, path }) =>
    [name, name + extname(path)].some((it) => it.toLowerCase() === wanted),
  );
  if (found) return found;
  const { closestName } = await import('@halocline/compiler/internal');
  const names = shipped.map(({ name }) => name);
  const containing = names.filter((name) => wanted.length > 2 && name.includes(wanted));
  const closest = containing.join(' or ') || closestName(parse(text).name, names);
  throw new UsageError(
    `${failure} ${closest ? `Did you mean ${closest}?` : '`halocline list` shows the shipped stencils.'}`,
  );
}

/** The path of a stencil: the user's own file, if there is one, before a shipped one. */
export async function findStencil(text: string): Promise<string> {
  const isPath = /[\\/]/.test(text);
  const isFile = (path: string): boolean => !!statSync(path, { throwIfNoEntry: false })?.isFile();
  if (isPath || isFile(text)) return text;
  // After `init life`, `run life` must not pass over the copy that the user has edited.
  const own = [`${text}.yaml`, `${text}.yml`].find(isFile);
  return own ?? (await shippedNamed(text, `${text} is neither a file nor a shipped stencil.`)).path;
}
