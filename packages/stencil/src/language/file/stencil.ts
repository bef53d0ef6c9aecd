/** The ways to get a stencil: from text, or from an object. */
import { basename, dirname, extname, resolve } from '@halocline/core/internal';
import type { StencilDefinition } from './definition.js';
import { checkKeys, refuseOptions } from './options.js';
import { Site, StencilError } from './site.js';
import { validate } from './validate.js';
import { readYaml } from './yaml.js';

/** A definition whose keys and values are well formed. Its code is checked when it is analysed. */
export interface Stencil {
  readonly name: string;
  readonly definition: StencilDefinition;
  /** What the paths of tables and kernels are relative to. */
  readonly directory: string;
}

const MAX_FILE_BYTES = 2 ** 20;

const sites = new WeakMap<StencilDefinition, Site>();

/** The place of the whole definition, for messages. */
export function siteOf({ name, definition }: Stencil): Site {
  return sites.get(definition) ?? new Site(name);
}

/**
 * Checks a definition. Errors are placed by their keys, such as `stencil.fields.u.init:1:5`.
 *
 * @throws {@link StencilError}
 */
export function defineStencil(
  definition: StencilDefinition,
  options: { name?: string; directory?: string } = {},
): Stencil {
  checkKeys(options, 'defineStencil', ['name', 'directory']);
  const { name = 'stencil', directory = '.' } = options;
  return { name, definition: validate(definition, new Site(name)), directory: resolve(directory) };
}

/**
 * Reads the text of a stencil file.
 *
 * @param path What messages call the text, and what its paths are relative to.
 * @throws {@link StencilError}
 */
export function parseStencil(text: string, path = 'stencil.yaml'): Stencil {
  refuseOptions(path, 'parseStencil', 'Its second argument is a path.');
  refuseIfTooLong(text.length, path);
  const { data, sourceMap } = readYaml({ name: path, text: cleaned(text) });
  const site = new Site(path, sourceMap);
  const definition = validate(data, site);
  sites.set(definition, site);
  return { name: basename(path, extname(path)), definition, directory: resolve(dirname(path)) };
}

/** Undoes what editors and web pages do: a byte order mark, CRLF, and spaces that do not break. */
function cleaned(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00A0', ' ');
}

export function refuseIfTooLong(length: number, path: string): void {
  if (length <= MAX_FILE_BYTES) return;
  throw new StencilError(
    `${path} is larger than 1 MiB, the limit for a stencil file. Keep data in files of its own.`,
  );
}

/**
 * The stencil for a bare chunk kernel: the kernel `super` on a field `u` of zeros, in a wind
 * channel whose inflow at low x rises with z.
 *
 * @throws {@link StencilError}
 */
export function windChannel(file: string, halo: number): Stencil {
  const inflow = { value: '(real)z / nz' };
  return defineStencil(
    {
      fields: { u: { boundary: { 'x-': inflow, 'x+': 'outflow', y: 'wrap', z: 'nearest' } } },
      kernel: { file, name: 'super', halo },
    },
    { name: basename(file, extname(file)) },
  );
}
