import { fail } from '../../diagnostics/diagnostic.js';
import { closestName } from '../../diagnostics/spelling.js';
import type * as Syntax from '../../parse/syntax.js';
import { isInteger, scalarTypes, typeName, type ScalarType } from '../../types/types.js';
import type { Context } from '../context.js';
import { checkDeclaration } from '../declarations/declaration.js';
import { convert, promote, toCondition } from '../expressions/conversions.js';
import { checkIntegerConstant, checkValue, constant } from '../expressions/expression.js';
import type * as Typed from '../typed.js';
import { SwitchClauses } from './switch.js';

/** Checks the current function's body, in the scope that holds its parameters. */
export function checkBody(context: Context, body: Syntax.Block): Typed.Block {
  return new BodyChecker(context).checkBody(body);
}

class BodyChecker {
  readonly #labels = new Set<string>();
  readonly #gotos: Typed.Goto[] = [];
  #loopDepth = 0;
  #isInHeader = false;
  #innermostSwitch: SwitchClauses | undefined;

  constructor(private readonly context: Context) {}

  checkBody({ span, statements }: Syntax.Block): Typed.Block {
    this.context.checkStatements = (inner) => this.#checkAll(inner);
    const body: Typed.Block = { kind: 'block', span, statements: this.#checkAll(statements) };
    this.context.checkStatements = undefined;
    for (const jump of this.#gotos) this.context.attempt(() => this.#requireLabel(jump));
    return body;
  }

  #requireLabel({ label, span }: Typed.Goto): void {
    if (this.#labels.has(label)) return;
    const suggestion = closestName(label, this.#labels);
    fail(span, `this function has no label ${label}`, suggestion && `Did you mean ${suggestion}?`);
  }

  #checkAll(statements: readonly Syntax.Statement[]): Typed.Statement[] {
    return statements.flatMap(
      (statement) => this.context.attempt(() => this.#check(statement)) ?? [],
    );
  }

  #checkBlock(syntax: Syntax.Statement): Typed.Block {
    const statements = this.context.inNewScope(() => this.#checkAll(statementsOf(syntax)));
    return { kind: 'block', span: syntax.span, statements };
  }

  #check(syntax: Syntax.Statement): Typed.Statement | Typed.Statement[] {
    const { span } = syntax;
    if (this.#isInHeader && ['goto', 'label', 'return'].includes(syntax.kind)) {
      fail(span, `a loop's header cannot hold a ${syntax.kind}`, "Move it into the loop's body.");
    }
    switch (syntax.kind) {
      case 'declaration':
        return checkDeclaration(this.context, syntax);
      case 'block':
        return syntax.statements.length === 0 ? [] : this.#checkBlock(syntax);
      case 'expression':
        return {
          kind: 'expression',
          span,
          expression: checkValue(this.context, syntax.expression),
        };
      case 'if':
        return this.#checkIf(syntax);
      case 'for':
      case 'while':
      case 'do':
        return this.context.inNewScope(() => this.#checkLoop(syntax));
      case 'switch':
        return this.context.inNewScope(() => this.#checkSwitch(syntax));
      case 'case':
        return this.#checkNestedCase(syntax);
      case 'label':
        if (this.#labels.has(syntax.name)) {
          fail(span, `this function already has a label ${syntax.name}`);
        }
        this.#labels.add(syntax.name);
        return syntax;
      case 'goto':
        this.#gotos.push(syntax);
        return syntax;
      case 'break':
      case 'continue':
        if (this.#loopDepth > 0 || (syntax.kind === 'break' && this.#innermostSwitch)) {
          return syntax;
        }
        return fail(span, `this ${syntax.kind} is not inside a loop`);
      case 'return':
        return this.#checkReturn(syntax);
    }
  }

  /** After an error in the condition, the statements under it are still checked. */
  #checkCondition(syntax: Syntax.Expression): Typed.Expression {
    const condition = this.context.attempt(() => toCondition(checkValue(this.context, syntax)));
    return condition ?? constant(scalarTypes.bool, 0, syntax.span);
  }

  /** Follows `else if` in a loop, to keep the stack shallow. */
  #checkIf(first: Syntax.If): Typed.Statement {
    const branches: Omit<Typed.If, 'otherwise'>[] = [];
    let rest: Syntax.Statement | undefined = first;
    for (; rest?.kind === 'if'; rest = rest.otherwise) {
      const condition = this.#checkCondition(rest.condition);
      branches.push({ kind: 'if', span: rest.span, condition, then: this.#checkBlock(rest.then) });
    }
    let otherwise = rest && this.#checkBlock(rest);
    for (const branch of branches.reverse()) {
      otherwise = { kind: 'block', span: branch.span, statements: [{ ...branch, otherwise }] };
    }
    return otherwise!.statements[0]!;
  }

  #checkLoop(syntax: Syntax.For | Syntax.While): Typed.Loop {
    const { context } = this;
    const header = syntax.kind === 'for' ? syntax : undefined;
    const start = header?.start ? this.#checkAll([header.start]) : [];
    const [condition, step] = this.#inLoopHeader(() => [
      syntax.condition && this.#checkCondition(syntax.condition),
      context.attempt(() => header?.step && checkValue(context, header.step)),
    ]);
    this.#loopDepth++;
    const body = this.#checkBlock(syntax.body);
    this.#loopDepth--;
    const hint = syntax.unroll;
    const unroll =
      typeof hint === 'object'
        ? Number(checkIntegerConstant(context, hint, 'an unroll count'))
        : hint;
    return {
      kind: 'loop',
      span: syntax.span,
      start,
      condition,
      step,
      body,
      testsFirst: syntax.kind !== 'do',
      unroll,
    };
  }

  /** Compilers disagree on where a jump out of a `({ })` in a loop's header goes, so none may. */
  #inLoopHeader<Result>(check: () => Result): Result {
    const outer = [this.#loopDepth, this.#innermostSwitch, this.#isInHeader] as const;
    [this.#loopDepth, this.#innermostSwitch, this.#isInHeader] = [0, undefined, true];
    const result = check();
    [this.#loopDepth, this.#innermostSwitch, this.#isInHeader] = outer;
    return result;
  }

  #checkSwitch(syntax: Syntax.Switch): Typed.Switch {
    const value = promote(checkValue(this.context, syntax.value));
    if (!isInteger(value.type)) {
      fail(value.span, `a switch takes an integer, not ${typeName(value.type)}`);
    }
    const clauses = new SwitchClauses(this.context, value.type as ScalarType);
    const outer = this.#innermostSwitch;
    this.#innermostSwitch = clauses;
    for (const statement of statementsOf(syntax.body)) {
      if (statement.kind === 'case') this.context.attempt(() => clauses.addCase(statement));
      else clauses.addStatements(this.#checkAll([statement]));
    }
    this.#innermostSwitch = outer;
    return { kind: 'switch', span: syntax.span, value, clauses: clauses.all };
  }

  #checkNestedCase(syntax: Syntax.Case): Typed.Label {
    const clauses = this.#innermostSwitch ?? fail(syntax.span, 'this case is not inside a switch');
    // The space keeps it apart from every label that a source can have.
    const name = `case ${this.#labels.size}`;
    this.#labels.add(name);
    clauses.addNestedCase(syntax, name);
    return { kind: 'label', span: syntax.span, name };
  }

  #checkReturn({ value: syntax, span }: Syntax.Return): Typed.Statement | Typed.Statement[] {
    const { name, returnType } = this.context.currentFunction!.definition;
    const value = syntax && checkValue(this.context, syntax);
    if (returnType.kind !== 'void') {
      if (!value) return fail(span, `${name} must return a value of type ${typeName(returnType)}`);
      return { kind: 'return', span, value: convert(this.context, value, returnType) };
    }
    const plain: Typed.Return = { kind: 'return', span, value: undefined };
    if (!value) return plain;
    if (value.type.kind !== 'void') {
      fail(value.span, `${name} returns nothing`, 'Write return; with no value.');
    }
    return [{ kind: 'expression', span, expression: value }, plain];
  }
}

function statementsOf(syntax: Syntax.Statement): readonly Syntax.Statement[] {
  return syntax.kind === 'block' ? syntax.statements : [syntax];
}
