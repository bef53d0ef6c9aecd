/** Offers keys and their values from the stencil's schema, and in code, the names that it knows. */
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import type { Schema } from '@halocline/stencil/internal';
import type { Outline } from '../engine/messages.js';
import type { Language } from '../engine/worker.js';
import { placeOf } from './place.js';

function schemasAt(root: Schema, path: readonly string[]): Schema[] {
  const choicesOf = (schema: Schema | false | undefined): Schema[] => {
    if (!schema) return [];
    if (schema.$ref) return choicesOf(root.definitions?.[schema.$ref.split('/').at(-1)!]);
    return schema.anyOf?.flatMap(choicesOf) ?? [schema];
  };
  return path.reduce(
    (schemas, key) =>
      schemas.flatMap(({ items, properties, additionalProperties }) =>
        choicesOf(key === '-' ? items : (properties?.[key] ?? additionalProperties)),
      ),
    [root],
  );
}

function namesInCode(text: string, language: Language, outline?: Outline): Completion[] {
  const named = (
    labels: readonly string[] = [],
    type: string,
    detail = '',
    boost = 0,
  ): Completion[] => labels.map((label) => ({ label, type, detail, boost }));
  const code = text.replace(/(^|\s)#\s.*|\/\/.*/gm, '');
  const declared = code.matchAll(
    /(?:\b(?:real\d*|u?int\d*|float\d*|bool)|#define) +(\w+)|(\w+): *\{ *(?:sum|min|max|next|init):/g,
  );
  return [
    ...named(outline?.fields, 'class', 'field', 3),
    ...named(Object.keys(outline?.params ?? {}), 'constant', 'param', 3),
    ...named(outline?.tables, 'constant', 'table', 3),
    ...named(
      [...declared].map(([, name, key]) => name ?? key!),
      'variable',
      '',
      2,
    ),
    ...named(language.variables, 'variable', '', 1),
    ...named(language.functions, 'function'),
    ...named(language.keywords, 'keyword'),
  ];
}

export function complete(
  context: CompletionContext,
  language: Language,
  outline: Outline | undefined,
): CompletionResult | null {
  const word = context.matchBefore(/[A-Za-z_]\w*|\d\w*/);
  if (word ? /^\d/.test(word.text) : !context.explicit) return null;
  const from = word?.from ?? context.pos;
  const place = placeOf(context.state.sliceDoc(0, from));
  if (!place) return null;
  const schemas = schemasAt(language.schema, place.path);
  const keys = schemas
    .flatMap(({ properties = {} }) => (place.mayBeKey ? Object.entries(properties) : []))
    .map(([label, { description }]) => ({
      ...{ label, apply: `${label}: `, type: 'property', boost: 4 },
      ...(description && { info: description }),
    }));
  const isValue = !place.mayBeKey || place.path.at(-1) === '-';
  const words = schemas.flatMap((schema) => (isValue && schema.enum) || []);
  const takesCode = isValue && schemas.some((schema) => schema.type === 'string' && !schema.enum);
  const options = [
    ...keys,
    ...words.map((label) => ({ label, type: 'enum' })),
    ...(takesCode ? namesInCode(context.state.doc.toString(), language, outline) : []),
  ];
  const unique = options.filter(
    ({ label }, index) => options.findIndex((it) => it.label === label) === index,
  );
  return { from, options: unique, validFor: /^\w+$/ };
}
