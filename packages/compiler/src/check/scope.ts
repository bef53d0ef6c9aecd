import type { Qualifiers } from '../parse/syntax.js';
import type { RecordType, ScalarType, Type } from '../types/types.js';
import type * as Typed from './typed.js';

/** A node that the checker is still filling in. */
export type Draft<Node> = { -readonly [Key in keyof Node]: Node[Key] };

/** A type as declared. An array's qualifiers are those of its elements. */
export interface QualifiedType extends Qualifiers {
  readonly type: Type;
  /** From a typedef's `aligned` attribute. */
  readonly alignment?: number;
}

/** A function, from its first declaration on. */
export interface DeclaredFunction {
  readonly definition: Draft<Typed.FunctionDefinition>;
  /** Each function that this one calls, with its first call. */
  readonly calls: Map<DeclaredFunction, Typed.Call>;
  isDefined: boolean;
}

/** What a name stands for. A `broken` name's declaration had an error that is already reported. */
export type Entity =
  | { readonly kind: 'variable'; readonly variable: Draft<Typed.Variable> }
  | { readonly kind: 'enumerator'; readonly type: ScalarType; readonly value: Typed.ScalarValue }
  | { readonly kind: 'typedef'; readonly type: QualifiedType }
  | { readonly kind: 'function'; readonly overloads: DeclaredFunction[] }
  | { readonly kind: 'broken' };

/** What follows `struct`, `union` or `enum`. */
export type Tag = Draft<RecordType> | ScalarType;

/** The names that one block, or the program, declares. */
export class Scope {
  readonly names = new Map<string, Entity>();
  readonly tags = new Map<string, Tag>();

  constructor(readonly parent?: Scope) {}

  find(name: string): Entity | undefined {
    return this.names.get(name) ?? this.parent?.find(name);
  }

  findTag(name: string): Tag | undefined {
    return this.tags.get(name) ?? this.parent?.findTag(name);
  }

  /** The visible names of some kinds, innermost first. */
  visible(...kinds: Entity['kind'][]): string[] {
    const own = [...this.names].filter(([, { kind }]) => kinds.includes(kind));
    return [...own.map(([name]) => name), ...(this.parent?.visible(...kinds) ?? [])];
  }
}
