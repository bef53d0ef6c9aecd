import { ADDRESS_SIZED_TYPES, NAMED_TYPES } from '../types/named-types.js';

/** What the parser must know of a name: `(T)(a, b)` reads differently for each. */
export type NameRole = 'vectorType' | 'type' | 'value';

/** Tracks which names are types, scope by scope. */
export class TypeNames {
  readonly #roles = new Map<string, NameRole>();
  /** For each open scope, the roles that it hides. */
  readonly #hidden: [string, NameRole][][] = [[]];

  constructor() {
    for (const [name, { kind }] of NAMED_TYPES) {
      this.#roles.set(name, kind === 'vector' ? 'vectorType' : 'type');
    }
    for (const name of ADDRESS_SIZED_TYPES.keys()) this.#roles.set(name, 'type');
  }

  roleOf(name: string): NameRole {
    return this.#roles.get(name) ?? 'value';
  }

  declare(name: string, role: NameRole): void {
    const earlier = this.roleOf(name);
    if (earlier === role) return;
    this.#hidden.at(-1)!.push([name, earlier]);
    this.#roles.set(name, role);
  }

  openScope(): void {
    this.#hidden.push([]);
  }

  closeScope(): void {
    for (const [name, role] of this.#hidden.pop()!.reverse()) this.#roles.set(name, role);
  }

  visibleTypes(): string[] {
    return [...this.#roles.keys()].filter((name) => this.roleOf(name) !== 'value');
  }
}
