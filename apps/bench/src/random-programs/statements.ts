import { Expressions, type Place } from './expressions.js';
import type { Random } from './random.js';
import { nameOf, randomType, uint, type IntegerType } from './types.js';

/** A function `result name(ulong *hash, value, pointee *)`. */
export interface Callee {
  readonly name: string;
  readonly result: IntegerType;
  readonly value: IntegerType;
  readonly pointee: IntegerType;
}

/** `struct Record`: scalars and vectors, some in arrays. */
export type Members = readonly Place[];

/** What a statement can see and do. */
interface Scope {
  readonly places: Place[];
  readonly depth: number;
  readonly inLoop: boolean;
  readonly result?: IntegerType;
  readonly label?: string;
}

/**
 * Statements, one to a line, each of which can be deleted without making the rest undefined. Side
 * effects occur only where C sequences them. What is computed is mixed into `*hash`.
 */
export class Statements {
  #names = 0;

  constructor(
    private readonly random: Random,
    private readonly members: Members,
    private readonly callees: readonly Callee[],
  ) {}

  /** Indented statements, and then a record of the variables that they declared. */
  block(outer: Scope, count: number, changes: Partial<Scope> = {}): string[] {
    const scope = { ...outer, places: [...outer.places], depth: outer.depth - 1, ...changes };
    const lines = Array.from({ length: count }, () => this.#statement(scope)).flat();
    const declared = scope.places.slice(outer.places.length);
    return [...lines, ...declared.map((place) => this.#observe(scope, place))].map(
      (line) => `  ${line}`,
    );
  }

  #statement(scope: Scope): string[] {
    const forms = [this.#variable, this.#variable, this.#effectStatement, this.#effectStatement];
    forms.push(this.#effectStatement, this.#aggregate, this.#pointer, this.#jump);
    if (scope.depth > 0) forms.push(this.#branch, this.#loop, this.#switch, this.#labelled);
    return this.random.pick(forms).call(this, scope);
  }

  #observe(scope: Scope, place: Place): string {
    const value = this.#pure(scope).access(place);
    const { lanes } = place.type;
    const parts = Array.from({ length: lanes }, (_, lane) =>
      lanes > 1 ? `${value}.s${lane.toString(16)}` : value,
    );
    const sample = parts.length > 3 ? [parts[0], this.random.pick(parts), parts.at(-1)] : parts;
    return `${sample.map((part) => `note(hash, ${part})`).join(', ')};`;
  }

  #variable(scope: Scope): string[] {
    const type = randomType(this.random);
    const hasEffects = type.lanes === 1 && this.random.chance(0.5);
    const value = hasEffects ? this.#sequenced(scope, 2) : this.#pure(scope).of(type);
    const text = this.#name('v');
    scope.places.push({ text, type, space: 'private' });
    return [`${nameOf(type)} ${text} = ${value};`];
  }

  #aggregate(scope: Scope): string[] {
    const pure = this.#pure(scope);
    const initializer = ({ type, length }: Place): string =>
      length ? `{${pure.of(type, 1)}, ${pure.of(type, 0)}}` : pure.of(type, 1);
    const name = this.#name('a');
    const kind = this.random.pick(['array', 'struct', 'union']);
    if (kind === 'array') {
      const array: Place = {
        text: name,
        type: randomType(this.random),
        space: 'private',
        length: 4,
      };
      const line = `${nameOf(array.type)} ${name}[4] = ${initializer(array)};`;
      scope.places.push(array);
      return [line];
    }
    if (kind === 'union') {
      const words = { ...uint, lanes: 4 };
      const type = randomType(this.random, 1);
      const length = 128 / type.bits;
      const body = `{ uint4 words; ${nameOf(type)} parts[${length}]; }`;
      const line = `union ${body} ${name} = {${pure.of(words, 1)}};`;
      // A pointer to a member could break the aliasing rules, so these are only ever read.
      const shared = { space: 'private', isReadOnly: true } as const;
      scope.places.push({ text: `${name}.parts[${this.random.below(length)}]`, type, ...shared });
      return [line, `${name}.parts[${pure.indexBelow(length)}] = ${pure.of(type, 1)};`];
    }
    const first = `{${this.members.map(initializer).join(', ')}}`;
    const lines = [
      `struct Record ${name}[2] = {${first}};`,
      `${name}[1] = ${name}[${pure.indexBelow(2)}];`,
      `struct Record *${name}p = &${name}[${pure.indexBelow(2)}];`,
    ];
    for (const member of this.members) {
      const owner = this.random.pick([`${name}[0].`, `${name}[1].`, `${name}p->`]);
      scope.places.push({ ...member, text: owner + member.text });
    }
    return lines;
  }

  #pointer(scope: Scope): string[] {
    const pure = this.#pure(scope);
    const target = this.#writable(scope);
    const { type, space, length } = target;
    const name = this.#name('p');
    if (length && length > 2) {
      const start = `${target.text} + ${pure.indexBelow(length / 2)}`;
      scope.places.push({ text: name, type, space, length: length / 2 });
      return [`${space} ${nameOf(type)} *${name} = ${start};`];
    }
    const other = this.random.pick(this.#writablesOf(scope, type, space));
    const address = `${pure.anyScalar(1)} ? &${pure.access(target)} : &${pure.access(other)}`;
    scope.places.push({ text: `(*${name})`, type, space });
    return [`${space} ${nameOf(type)} *${name} = ${address};`];
  }

  #effectStatement(scope: Scope): string[] {
    const target = this.#writable(scope);
    if (target.type.lanes === 1) return [`note(hash, ${this.#sequenced(scope, 2)});`];
    const pure = this.#pure(scope);
    const lanes = this.random.pick([1, 2, target.type.lanes]);
    const swizzle = this.random.chance(0.7) ? pure.swizzle(target.type, lanes, true) : '';
    const type = swizzle ? { ...target.type, lanes } : target.type;
    return [`${pure.access(target)}${swizzle} ${this.#assignment(type)} ${pure.of(type)};`];
  }

  /** A scalar whose side effects are ordered by `,`, `&&`, `||` and `?:`. */
  #sequenced(scope: Scope, depth: number): string {
    if (depth === 0 || this.random.chance(0.4)) return this.#effect(scope);
    const part = (): string =>
      this.random.chance(0.7) ? this.#sequenced(scope, depth - 1) : this.#pure(scope).anyScalar(1);
    const operator = this.random.pick([',', '&&', '||', '?']);
    return `(${part()} ${operator} ${part()}${operator === '?' ? ` : ${part()}` : ''})`;
  }

  #effect(scope: Scope): string {
    const pure = this.#pure(scope);
    if (this.callees.length > 0 && this.random.chance(0.15)) {
      const { name, value, pointee } = this.random.pick(this.callees);
      const candidates = this.#writablesOf(scope, pointee, 'private');
      if (candidates.length > 0) {
        const address = `&${pure.access(this.random.pick(candidates))}`;
        return `${name}(hash, ${pure.of(value, 1)}, ${address})`;
      }
    }
    const target = this.#writable(scope, 1);
    const place = pure.access(target);
    const { type } = target;
    if ((!type.isSigned || type.bits < 32) && this.random.chance(0.3)) {
      return this.random.pick([`(${place}++)`, `(${place}--)`, `(++${place})`, `(--${place})`]);
    }
    return `(${place} ${this.#assignment(type)} ${pure.of(type)})`;
  }

  #assignment(type: IntegerType): string {
    const safe = ['=', '=', '^=', '|=', '&=', '>>='];
    const wraps = !type.isSigned && (type.bits >= 32 || type.lanes > 1);
    if (wraps) safe.push('+=', '-=', '*=', '<<=');
    else if (type.bits < 32 && type.lanes === 1) safe.push('+=', '-=');
    return this.random.pick(safe);
  }

  #branch(scope: Scope): string[] {
    const head = [`if (${this.#condition(scope)}) {`, ...this.block(scope, 2)];
    return this.random.chance(0.5)
      ? [...head, '}']
      : [...head, '} else {', ...this.block(scope, 2), '}'];
  }

  #loop(scope: Scope): string[] {
    const counter = this.#name('i');
    const bound = 1 + this.random.below(4);
    const place: Place = { text: counter, type: uint, space: 'private', isReadOnly: true };
    const body = this.block({ ...scope, places: [...scope.places, place] }, 3, { inLoop: true });
    const extra = `(${this.#sequenced(scope, 1)} || ${counter} < 3)`;
    const test = `${counter}++ < ${bound} && ${extra}`;
    const declaration = `uint ${counter} = 0;`;
    switch (this.random.pick(['for', 'while', 'do'])) {
      case 'for': {
        const step = `${counter}++, ${this.#effect(scope)}`;
        return [`for (${declaration} ${counter} < ${bound}; ${step}) {`, ...body, '}'];
      }
      case 'while':
        return [declaration, `while (${test}) {`, ...body, '}'];
      default:
        return [declaration, 'do {', ...body, `} while (${test});`];
    }
  }

  #switch(scope: Scope): string[] {
    const labels = ['case 0', 'case 2', 'case 3'];
    labels.splice(this.random.below(4), 0, 'default');
    const cases = labels.flatMap((label) => [
      `${label}: {`,
      ...this.block(scope, 1),
      this.random.chance(0.5) ? '} break;' : '}',
    ]);
    return [
      `switch (${this.#sequenced(scope, 1)} & 3) {`,
      ...cases.map((line) => `  ${line}`),
      '}',
    ];
  }

  #labelled(scope: Scope): string[] {
    const label = this.#name('skip');
    return ['{', ...this.block(scope, 3, { label }), `} ${label}:;`];
  }

  #jump(scope: Scope): string[] {
    const jumps = scope.inLoop ? ['break', 'continue'] : [];
    if (scope.label) jumps.push(`goto ${scope.label}`);
    if (scope.result) jumps.push(`return ${this.#pure(scope).of(scope.result, 1)}`);
    if (jumps.length === 0) return this.#effectStatement(scope);
    return [`if (${this.#condition(scope)}) ${this.random.pick(jumps)};`];
  }

  #condition(scope: Scope): string {
    return `${this.#sequenced(scope, 1)} & 1`;
  }

  #writable(scope: Scope, lanes?: number): Place {
    const fits = ({ isReadOnly, type }: Place): boolean =>
      !isReadOnly && type.lanes === (lanes ?? type.lanes);
    return this.random.pick(scope.places.filter(fits));
  }

  #writablesOf(scope: Scope, type: IntegerType, space: Place['space']): Place[] {
    return scope.places.filter(
      (place) => !place.isReadOnly && place.space === space && nameOf(place.type) === nameOf(type),
    );
  }

  #pure(scope: Scope): Expressions {
    return new Expressions(this.random, [...scope.places]);
  }

  #name(prefix: string): string {
    return prefix + this.#names++;
  }
}
