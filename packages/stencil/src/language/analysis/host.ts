/** Code that the host runs is read with `real` as `double`, whatever the fields' types. */
import { rewriteExpressions, type Syntax } from '@halocline/compiler';
import { expressionsIn } from './syntax.js';
import { PREFIX } from './wrapper.js';

type Item = Syntax.TranslationUnit['items'][number];

function namesOf(item: Item): (string | undefined)[] {
  return (item.kind === 'function' ? [item.declarator] : item.declarators).map(({ name }) => name);
}

/** Helpers for cells may mix `real` with `float`, so those that the host does not use are left out. */
function withoutUnused(unit: Syntax.TranslationUnit): Syntax.TranslationUnit {
  const used = new Set<string | undefined>();
  const isType = ({ kind, specifiers }: Item): boolean =>
    specifiers.storage === 'typedef' || (kind !== 'function' && specifiers.type.kind !== 'named');
  const items = new Set(unit.items.filter(isType));
  for (let count = -1; count < items.size;) {
    count = items.size;
    for (const expression of expressionsIn({ ...unit, items: [...items] })) {
      if (expression.kind === 'name') used.add(expression.name);
    }
    for (const item of unit.items) {
      if (namesOf(item).some((name) => used.has(name) || name?.startsWith(PREFIX))) {
        items.add(item);
      }
    }
  }
  return { ...unit, items: unit.items.filter((item) => items.has(item)) };
}

/** `1e-4f` is how OpenCL's users write any number, and no wish for a scalar to drift. */
export function forHost(unit: Syntax.TranslationUnit): Syntax.TranslationUnit {
  return rewriteExpressions(withoutUnused(unit), (expression, descend) => {
    if (expression.kind !== 'number') return descend(expression);
    const isSingle = /^(0x.*p.*|[\d.]*[.e][\de+-]*)f$/i.test(expression.text);
    return isSingle ? { ...expression, text: expression.text.slice(0, -1) } : expression;
  });
}
