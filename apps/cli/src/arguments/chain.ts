import { existsSync } from 'node:fs';
import { parse } from 'node:path';
import type { NamedPath } from '@halocline/stencil';
import { findStencil } from '../gallery.js';
import { UsageError } from '../usage-error.js';
import * as values from './values.js';

/** The paths of `run`'s stencils, and its inputs with any `STENCIL.NAME=` taken from their paths. */
export async function chainOf(
  names: readonly string[],
  given: readonly NamedPath[] = [],
): Promise<{ stencils: string[]; inputs: NamedPath[] }> {
  const stray = names.slice(1).find((name) => !/^(|\.ya?ml|\.json|\.cl)$/i.test(parse(name).ext));
  if (stray) {
    throw new UsageError(
      `${stray} is no stencil. Give each file after its own flag, such as --in. Quote a pattern that has a *.`,
    );
  }
  const stencils: string[] = [];
  for (const name of names) stencils.push(await findStencil(name));
  const prefixes = stencils.flatMap((path, index) => [parse(path).name, String(index + 1)]);
  const inputs = given.map((input) => {
    const [, prefix = '', name, path = ''] = /^([^=]+)\.(\w+)=(.+)$/s.exec(input.path) ?? [];
    const isNamed = !input.name && prefixes.includes(prefix) && !existsSync(input.path);
    return isNamed ? { name: `${prefix}.${name}`, path: values.path(path) } : input;
  });
  return { stencils, inputs };
}
