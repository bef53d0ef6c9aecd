/** Checks data against the schema, and says in the author's terms what is wrong. */
import type { StencilDefinition } from './definition.js';
import { stencilSchema, type Schema } from './schema.js';
import { formatPath, type Site } from './site.js';
import { adviceFor } from './synonyms.js';
import { listOf, QUOTE_HINT, suggest } from './wording.js';

type Mapping = Readonly<Record<string, unknown>>;

/** Far more than inner loops need; it stops an object that contains itself. */
const MAX_DEPTH = 32;

/** A copy of the data with each word, such as a rule's name, in its standard spelling. */
export function validate(data: unknown, site: Site): StencilDefinition {
  const definition = conform(data, stencilSchema, site) as StencilDefinition;
  if (definition.update === undefined && !definition.kernel) {
    throw site.error(
      'the stencil has no update',
      'Add update, with OpenCL C statements for one cell.',
    );
  }
  if (definition.update !== undefined && definition.kernel) {
    throw site.at('kernel').keyError('kernel stands in place of update', 'Remove one of the two.');
  }
  return definition;
}

/** YAML 1.2 takes `10_000` for text. */
function withoutSeparators(value: unknown): unknown {
  const isGrouped = typeof value === 'string' && /^-?\d+(_\d{3})+(\.\d*)?$/.test(value);
  return isGrouped ? Number(value.replaceAll('_', '')) : value;
}

function conform(written: unknown, schema: Schema, site: Site): unknown {
  const value = withoutSeparators(written);
  if (site.path.length > MAX_DEPTH) throw site.error(`keys nest more than ${MAX_DEPTH} deep`);
  const choices = choicesOf(schema);
  const fitting = choices.filter((choice) => hasKind(value, choice));
  const [first] = fitting;
  if (!first) {
    const kinds = listOf([...new Set(choices.map(expected))], 'or');
    const takesCode = choices.some(({ type, title }) => type === 'string' && title);
    throw site.error(
      `${nameOf(site)} must be ${kinds}, not ${found(value)}`,
      takesCode && value && typeof value === 'object' ? QUOTE_HINT : schema.description,
    );
  }
  if (typeof value === 'number') return conformNumber(value, first, site);
  if (typeof value === 'string') return first.enum ? conformWord(value, first.enum, site) : value;
  if (Array.isArray(value)) return conformList(value, first, site);
  const mapping = (value ?? {}) as Mapping;
  return first.properties
    ? conformRecord(mapping, fitting, site)
    : conformNames(mapping, first, site);
}

function choicesOf(schema: Schema): Schema[] {
  const target = schema.$ref && stencilSchema.definitions?.[schema.$ref.replace(/.*\//, '')];
  if (target) return choicesOf(target);
  return schema.anyOf?.flatMap(choicesOf) ?? [schema];
}

/** A key with nothing after it counts as an empty mapping, where that would be complete. */
function hasKind(value: unknown, { type, required }: Schema): boolean {
  if (value === null) return type === 'object' && !required?.length;
  if (Array.isArray(value)) return type === 'array';
  return typeof value === (type === 'integer' ? 'number' : type);
}

function nameOf(site: Site): string {
  return formatPath(site.path) || 'a stencil';
}

function expected(schema: Schema): string {
  if (schema.enum) return `a name such as ${schema.enum[0]}`;
  if (schema.type === 'string') return schema.title ?? 'text';
  if (schema.type === 'integer') return 'a whole number';
  if (schema.type === 'number') return 'a number';
  return schema.type === 'array' ? 'a list' : 'a mapping of keys to values';
}

function found(value: unknown): string {
  if (value === null || value === undefined) return 'empty';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? 'text' : String(value);
}

function conformNumber(value: number, schema: Schema, site: Site): number {
  const { type, minimum = -Infinity, maximum = Infinity, exclusiveMinimum } = schema;
  const refuse = (demand: string): never => {
    throw site.error(`${nameOf(site)} must be ${demand}, not ${value}`);
  };
  if (type === 'integer' && !Number.isInteger(value)) refuse('a whole number');
  if (value < minimum) refuse(`at least ${minimum}`);
  if (value > maximum) refuse(`at most ${maximum}`);
  if (exclusiveMinimum !== undefined && !(value > exclusiveMinimum)) {
    refuse(`more than ${exclusiveMinimum}`);
  }
  return value;
}

function standardSpelling(word: string): string {
  return word.trim().toLowerCase().replace(/[_ ]/g, '-');
}

function conformWord(value: string, words: readonly string[], site: Site): string {
  const word = standardSpelling(value);
  if (words.includes(word)) return word;
  const otherwise = isInBoundary(site) ? ' For an expression, write { value: "..." }.' : '';
  throw site.error(
    `${nameOf(site)} cannot be ${JSON.stringify(value)}`,
    adviceFor(word, words) ?? suggest(word, words, 'choices') + otherwise,
  );
}

function conformList(items: readonly unknown[], schema: Schema, site: Site): unknown[] {
  const { minItems = 0, maxItems = Infinity } = schema;
  if (items.length < minItems) throw site.error(`${nameOf(site)} is empty`);
  if (items.length > maxItems) {
    throw site.error(`${nameOf(site)} has ${items.length} entries, but at most ${maxItems} fit`);
  }
  return items.map((item, index) => conform(item, schema.items ?? {}, site.at(index)));
}

function entriesOf(mapping: Mapping): [string, unknown][] {
  return Object.entries(mapping).filter(([, value]) => value !== undefined);
}

function conformNames(mapping: Mapping, schema: Schema, site: Site): Mapping {
  const entries = entriesOf(mapping);
  if (entries.length < (schema.minProperties ?? 0)) throw site.error(`${nameOf(site)} is empty`);
  const pattern = new RegExp(schema.propertyNames?.pattern ?? '');
  return Object.fromEntries(
    entries.map(([name, value]) => {
      if (!pattern.test(name)) {
        const hint = isWord(name)
          ? 'A name has letters, digits and _, and does not start with a digit.'
          : QUOTE_HINT;
        throw site.at(name).keyError(`${JSON.stringify(name)} cannot be a name`, hint);
      }
      return [name, conform(value, schema.additionalProperties || {}, site.at(name))];
    }),
  );
}

function isInBoundary({ path }: Site): boolean {
  return path[0] === 'fields' && path[2] === 'boundary';
}

/** False for the piece of an unquoted expression that YAML took for a key. */
function isWord(key: string): boolean {
  return /^\p{L}[\p{L}\d_+-]*$|^\d+\p{L}+$/u.test(key);
}

function keysOf(schema: Schema): string[] {
  return Object.keys(schema.properties ?? {});
}

/** Each key narrows the forms that the mapping may have. */
function conformRecord(mapping: Mapping, forms: readonly Schema[], site: Site): Mapping {
  const known = [...new Set(forms.flatMap(keysOf))];
  const given = new Map<string, unknown>();
  let possible = forms;
  for (const [written, value] of entriesOf(mapping)) {
    const key = isInBoundary(site) ? standardSpelling(written) : written;
    const keySite = site.at(written);
    if (!known.includes(key)) {
      const hint = isWord(key)
        ? (adviceFor(key, known) ?? suggest(key, known, 'keys here'))
        : QUOTE_HINT;
      throw keySite.keyError(`${nameOf(site)} has no key ${JSON.stringify(written)}`, hint);
    }
    if (given.has(key)) throw keySite.keyError(`${key} is given twice`, 'Remove one of the two.');
    possible = possible.filter((form) => keysOf(form).includes(key));
    if (possible.length === 0) {
      throw keySite.keyError(`${key} cannot stand beside ${listOf([...given.keys()], 'and')}`);
    }
    given.set(key, value);
  }
  const missing = possible.map(({ required = [] }) => required.find((key) => !given.has(key)));
  const form = possible[missing.indexOf(undefined)];
  if (!form) {
    throw site.error(`${nameOf(site)} needs ${listOf([...new Set(missing)] as string[], 'or')}`);
  }
  return Object.fromEntries(
    [...given].map(([key, value]) => [
      key,
      conform(value, form.properties?.[key] ?? {}, site.at(key)),
    ]),
  );
}
