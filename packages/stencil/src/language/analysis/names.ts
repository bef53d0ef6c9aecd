/** The names that a stencil defines under its keys. */
import { CompileError, parse } from '@halocline/compiler';
import type { Monitoring, StencilDefinition, UpdateDefinition } from '../file/definition.js';
import type { Site } from '../file/site.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { definedNames } from './syntax.js';
import { typeDeclarations } from './wrapper.js';

export const TAKEN = new Map([
  ...['x', 'y', 'z'].map((name) => [name, "the cell's place"] as const),
  ...['nx', 'ny', 'nz'].map((name) => [name, "the grid's size"] as const),
  ['t', 'the step'],
]);

/** False for a keyword, a type or a predefined macro. */
function isIdentifier(name: string): boolean {
  if (name.startsWith('__') || Object.values(C_TYPES).includes(name)) return false;
  try {
    const names = definedNames(parse(`${typeDeclarations('f32')}int ${name} = 0;`, {}));
    return (
      names.filter((defined) => defined.name === name).length === 1 && names.at(-1)?.name === name
    );
  } catch (error) {
    if (error instanceof CompileError) return false;
    throw error;
  }
}

/** Checks each name, and returns what kind of thing it names. */
export function kindsOfNames(definition: StencilDefinition, site: Site): Map<string, string> {
  const kinds = new Map<string, string>();
  const define = (name: string, kind: string, at: Site): void => {
    const meaning = TAKEN.get(name);
    const other = kinds.get(name);
    const hint = `Give the ${kind} another name.`;
    if (meaning) throw at.keyError(`${name} is already ${meaning}`, hint);
    if (!isIdentifier(name)) throw at.keyError(`${name} is reserved in OpenCL C`, hint);
    // No code sees both a monitor and a field.
    if (other && !(kind === 'monitor' && other === 'field')) {
      throw at.keyError(`${name} is already a ${other}`, hint);
    }
    if (!other) kinds.set(name, kind);
  };
  for (const kind of ['field', 'param', 'table', 'scalar'] as const) {
    for (const name of Object.keys(definition[`${kind}s`] ?? {})) {
      define(name, kind, site.at(`${kind}s`, name));
    }
  }

  const defineMonitors = (
    { monitors = {}, update = [] }: Monitoring & { readonly update?: UpdateDefinition },
    at: Site,
    outer: readonly string[],
  ): void => {
    const names = Object.keys(monitors);
    for (const name of names) {
      const monitorSite = at.at('monitors', name);
      if (outer.includes(name)) {
        throw monitorSite.keyError(`${name} is already a monitor of a loop around this one`);
      }
      if (kinds.get(name) !== 'monitor') define(name, 'monitor', monitorSite);
    }
    for (const [index, phase] of (typeof update === 'string' ? [] : update).entries()) {
      if (typeof phase === 'string' || 'solve' in phase) continue;
      defineMonitors(phase, at.at('update', index), [...outer, ...names]);
    }
  };
  defineMonitors(definition, site, []);
  return kinds;
}
