import { CompileError, fail, type Diagnostic } from '../diagnostics/diagnostic.js';
import { LIMITS } from '../limits.js';
import type { CheckOptions } from '../options.js';
import type * as Syntax from '../parse/syntax.js';
import type { Span } from '../source/source.js';
import { integerOfSize, scalarTypes, type PointerType, type ScalarType } from '../types/types.js';
import { Scope, type DeclaredFunction, type Entity, type QualifiedType } from './scope.js';
import type * as Typed from './typed.js';

/** Ends the checking of a statement whose fault is only a consequence of an earlier error. */
export class FollowOnError extends Error {}

/** What the checker knows at one place in the program. */
export class Context {
  readonly programScope = new Scope();
  scope = this.programScope;
  /** The function whose body is being checked. */
  currentFunction: DeclaredFunction | undefined;
  /** Checks statements as part of that body. */
  checkStatements: ((statements: readonly Syntax.Statement[]) => Typed.Statement[]) | undefined;
  readonly functions: DeclaredFunction[] = [];
  readonly globals: Typed.Declaration[] = [];
  readonly integerConstants: Typed.Expression[] = [];
  /** The `extern` variables that have no definition yet, each with its first use. */
  readonly externs = new Map<Typed.Variable, Span | undefined>();
  readonly errors: Diagnostic[] = [];
  readonly warnings: Diagnostic[] = [];
  /** The type of `1.0`. */
  readonly literalType: ScalarType;
  /** `size_t`. */
  readonly sizeType: ScalarType;

  constructor({ floatingLiterals = 'double', addressBits = 64 }: CheckOptions) {
    this.literalType = scalarTypes[floatingLiterals];
    this.sizeType = integerOfSize(addressBits / 8, 'unsigned');
  }

  pointerTo({
    type,
    space = 'private',
    isConst = false,
    isVolatile = false,
  }: QualifiedType): PointerType {
    const { size } = this.sizeType;
    return { kind: 'pointer', target: type, space, isConst, isVolatile, size, alignment: size };
  }

  declare(name: string, entity: Entity, span: Span): void {
    const earlier = this.scope.names.get(name);
    if (earlier && earlier.kind !== 'broken') {
      fail(span, `${name} is already declared in this scope`, 'Give one of the two another name.');
    }
    this.scope.names.set(name, entity);
  }

  inNewScope<Result>(action: () => Result): Result {
    const outer = this.scope;
    this.scope = new Scope(outer);
    try {
      return action();
    } finally {
      this.scope = outer;
    }
  }

  warn(span: Span, message: string): void {
    this.warnings.push({ severity: 'warning', span, message });
  }

  /** Runs one check. A failure is noted and gives undefined, so that checking goes on. */
  attempt<Result>(action: () => Result): Result | undefined {
    if (this.errors.length >= LIMITS.reportedErrors) return undefined;
    try {
      return action();
    } catch (error) {
      if (error instanceof CompileError) this.errors.push(...error.diagnostics);
      else if (!(error instanceof FollowOnError)) throw error;
      return undefined;
    }
  }
}
