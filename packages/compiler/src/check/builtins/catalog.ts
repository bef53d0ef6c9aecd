import { ADDRESS_SIZED_TYPES, NAMED_TYPES } from '../../types/named-types.js';
import { isNumeric, scalarTypes } from '../../types/types.js';
import type { Rounding } from '../typed.js';
import { FAMILIES, LOADS_AND_STORES, type Family } from './signatures.js';

/** What the name of a built-in function says. */
export type Builtin =
  | OverloadedBuiltin
  | {
      readonly kind: 'convert';
      readonly target: string;
      readonly saturates: boolean;
      readonly rounding: Rounding | undefined;
    }
  | { readonly kind: 'reinterpret'; readonly target: string }
  | { readonly kind: 'shuffle' | 'shuffle2' | 'printf' };

export interface OverloadedBuiltin {
  readonly kind: 'overloaded';
  /** As the typed tree has it. */
  readonly name: string;
  readonly family: Family;
  /** Set where the name gives the width. */
  readonly width?: number;
  readonly rounding?: Rounding | undefined;
}

function byName(families: readonly Family[]): Map<string, OverloadedBuiltin> {
  return new Map(
    families.flatMap((family) =>
      family.names.split(' ').map((name) => [name, { kind: 'overloaded', name, family }] as const),
    ),
  );
}

const overloaded = byName(FAMILIES);
const loadsAndStores = byName(LOADS_AND_STORES);

const CONVERT = /^convert_([a-z]+\d*)(_sat)?(?:_(rt[ezpn]))?$/;
const LOAD_OR_STORE = /^(v(?:load|store)(?:a?_half)?)(2|3|4|8|16)?(?:_(rt[ezpn]))?$/;

export function findBuiltin(name: string): Builtin | undefined {
  if (name === 'shuffle' || name === 'shuffle2' || name === 'printf') return { kind: name };
  if (name.startsWith('as_') && namesNumber(name.slice(3))) {
    return { kind: 'reinterpret', target: name.slice(3) };
  }
  return (
    overloaded.get(name.startsWith('atom_') ? `atomic_${name.slice(5)}` : name) ??
    findConversion(name) ??
    findLoadOrStore(name)
  );
}

function namesNumber(name: string): boolean {
  const type = NAMED_TYPES.get(name);
  return type ? isNumeric(type) && type !== scalarTypes.bool : ADDRESS_SIZED_TYPES.has(name);
}

function findConversion(name: string): Builtin | undefined {
  const [, target, saturation, rounding] = CONVERT.exec(name) ?? [];
  if (!target || !namesNumber(target)) return undefined;
  return {
    kind: 'convert',
    target,
    saturates: saturation !== undefined,
    rounding: rounding as Rounding | undefined,
  };
}

function findLoadOrStore(name: string): Builtin | undefined {
  const [, stem, width, rounding] = LOAD_OR_STORE.exec(name) ?? [];
  const builtin = loadsAndStores.get(stem ?? '');
  const isHalf = name.includes('_half');
  if (!builtin || (!width && !isHalf) || (rounding && !(isHalf && name.startsWith('vstore')))) {
    return undefined;
  }
  return { ...builtin, width: Number(width ?? 1), rounding: rounding as Rounding | undefined };
}

/** Names to suggest for a misspelled call. */
export function builtinNames(): string[] {
  const numbers = [...NAMED_TYPES.keys()].filter(namesNumber);
  const generated = numbers.flatMap((type) => [`convert_${type}`, `as_${type}`]);
  return [
    ...overloaded.keys(),
    ...generated,
    'vload4',
    'vstore4',
    'vload_half',
    'vstore_half',
    'shuffle',
    'printf',
  ];
}
