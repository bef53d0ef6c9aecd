import { fail } from '../../diagnostics/diagnostic.js';
import { convertScalar } from '../../fold/scalar.js';
import type * as Syntax from '../../parse/syntax.js';
import type { ScalarType } from '../../types/types.js';
import type { Context } from '../context.js';
import { checkIntegerConstant } from '../expressions/expression.js';
import type * as Typed from '../typed.js';

/** WGSL has no ranges, so each case is written out. */
const LONGEST_RANGE = 256;

interface OpenClause {
  readonly values: Typed.ScalarValue[];
  isDefault: boolean;
  readonly statements: Typed.Statement[];
}

/** Sorts the statements of one switch into clauses. */
export class SwitchClauses {
  readonly #clauses: OpenClause[] = [];
  /** One for each case that stands inside a nested statement. */
  readonly #jumps: OpenClause[] = [];
  readonly #seen = new Set<Typed.ScalarValue | 'default'>();

  constructor(
    private readonly context: Context,
    private readonly type: ScalarType,
  ) {}

  get all(): readonly Typed.SwitchClause[] {
    return [...this.#jumps, ...this.#clauses];
  }

  addCase(syntax: Syntax.Case): void {
    const last = this.#clauses.at(-1);
    this.#select(last?.statements.length === 0 ? last : open(this.#clauses), syntax);
  }

  addNestedCase(syntax: Syntax.Case, label: string): void {
    const clause = open(this.#jumps);
    this.#select(clause, syntax);
    clause.statements.push({ kind: 'goto', span: syntax.span, label });
  }

  addStatements(statements: readonly Typed.Statement[]): void {
    for (const statement of statements) {
      (this.#clauses.at(-1) ?? open(this.#clauses)).statements.push(statement);
    }
  }

  #select(clause: OpenClause, syntax: Syntax.Case): void {
    for (const value of this.#valuesOf(syntax)) {
      if (this.#seen.has(value)) {
        fail(syntax.span, `this switch already has a ${syntax.value ? 'case ' : ''}${value}`);
      }
      this.#seen.add(value);
      if (value === 'default') clause.isDefault = true;
      else clause.values.push(value);
    }
  }

  #valuesOf({ value, last, span }: Syntax.Case): (Typed.ScalarValue | 'default')[] {
    if (!value) return ['default'];
    const first = checkIntegerConstant(this.context, value, 'a case');
    const length = last
      ? Number(checkIntegerConstant(this.context, last, 'a case') - first) + 1
      : 1;
    if (length < 1) fail(span, 'this range of cases is empty', 'Put the lower end first.');
    if (length > LONGEST_RANGE) {
      fail(span, `a range has at most ${LONGEST_RANGE} cases`, 'Test for it with if.');
    }
    return Array.from({ length }, (_, index) => convertScalar(first + BigInt(index), this.type));
  }
}

function open(clauses: OpenClause[]): OpenClause {
  const clause = { values: [], isDefault: false, statements: [] };
  clauses.push(clause);
  return clause;
}
