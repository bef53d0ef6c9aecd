import type { Qualifiers } from './syntax.js';

/** What a keyword adds to a declaration's specifiers. */
export type SpecifierKeyword =
  | { readonly role: 'qualifier'; readonly qualifiers: Qualifiers }
  | { readonly role: 'storage'; readonly storage: 'typedef' | 'static' | 'extern' }
  | {
      readonly role: 'kernel' | 'ignored' | 'typeWord' | 'record' | 'enum' | 'typeof' | 'attribute';
    };

function spelled(spellings: string, keyword: SpecifierKeyword): [string, SpecifierKeyword][] {
  return spellings.split(' ').map((spelling) => [spelling, keyword]);
}

function qualifier(spellings: string, qualifiers: Qualifiers): [string, SpecifierKeyword][] {
  return spelled(spellings, { role: 'qualifier', qualifiers });
}

export const SPECIFIER_KEYWORDS: ReadonlyMap<string, SpecifierKeyword> = new Map([
  ...(['global', 'local', 'constant', 'private'] as const).flatMap((space) =>
    qualifier(`${space} __${space}`, { space }),
  ),
  ...(['read_only', 'write_only', 'read_write'] as const).flatMap((access) =>
    qualifier(`${access} __${access}`, { access }),
  ),
  ...qualifier('const __const __const__', { isConst: true }),
  ...qualifier('volatile __volatile __volatile__', { isVolatile: true }),
  ...qualifier('restrict __restrict __restrict__', { isRestrict: true }),
  ...(['typedef', 'static', 'extern'] as const).flatMap((storage) =>
    spelled(storage, { role: 'storage', storage }),
  ),
  ...spelled('kernel __kernel', { role: 'kernel' }),
  ...spelled('inline __inline __inline__ register', { role: 'ignored' }),
  ...spelled('void bool char short int long float double signed unsigned', { role: 'typeWord' }),
  ...spelled('struct union', { role: 'record' }),
  ...spelled('enum', { role: 'enum' }),
  ...spelled('__typeof __typeof__', { role: 'typeof' }),
  ...spelled('__attribute __attribute__', { role: 'attribute' }),
]);

export const TYPE_QUERIES: ReadonlyMap<string, 'sizeof' | 'alignof' | 'vec_step'> = new Map([
  ['sizeof', 'sizeof'],
  ['vec_step', 'vec_step'],
  ['_Alignof', 'alignof'],
  ['__alignof', 'alignof'],
  ['__alignof__', 'alignof'],
]);

/** The words that cannot be names. */
export const KEYWORDS: ReadonlySet<string> = new Set([
  ...SPECIFIER_KEYWORDS.keys(),
  ...TYPE_QUERIES.keys(),
  ...'if else for while do switch case default break continue return goto'.split(' '),
]);

/** The short name of each valid combination of type words, sorted and without `int`. */
export const TYPE_WORD_COMBINATIONS: ReadonlyMap<string, string> = new Map([
  ['', 'int'],
  ['signed', 'int'],
  ['unsigned', 'uint'],
  ['long long', 'long'],
  ['long long signed', 'long'],
  ['long long unsigned', 'ulong'],
  ...['char', 'short', 'long'].flatMap((name): [string, string][] => [
    [name, name],
    [`${name} signed`, name],
    [`${name} unsigned`, `u${name}`],
  ]),
]);
