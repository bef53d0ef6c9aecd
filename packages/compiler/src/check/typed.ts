/**
 * The typed tree: what the checker makes, and what metadata, back ends and analyses take.
 *
 * Names are resolved to objects, every expression has a type, and every conversion that C implies
 * is a node. Nothing is folded except literals, enumerators, `sizeof` and its kin: ask
 * `evaluateConstant`. Reading an object leaves no node: an lvalue (`variable`, `string`,
 * `compoundLiteral`, `dereference`, and `index`, `member` or `swizzle` of one) is read wherever it
 * is not assigned to, decayed or has its address taken.
 */
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { ArithmeticOperator, BinaryOperator, LogicalOperator } from '../parse/syntax.js';
import type { SourceFile, Span } from '../source/source.js';
import type { AddressSpace, ImageAccess, Member, ScalarType, Type } from '../types/types.js';

/** A checked program. */
export interface Program {
  /** Every function that has a body, in source order. None is recursive. */
  readonly functions: readonly FunctionDefinition[];
  /** Program-scope variables, in source order: all `constant`, with constant initializers. */
  readonly globals: readonly Declaration[];
  /** The expressions whose values have gone into types and labels, such as arrays' sizes. */
  readonly integerConstants: readonly Expression[];
  readonly includes: readonly SourceFile[];
  readonly warnings: readonly Diagnostic[];
}

/** A kernel or another function, with its body. */
export interface FunctionDefinition {
  /** Unique in the program, except among functions marked `overloadable`. */
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  readonly isKernel: boolean;
  readonly returnType: Type;
  readonly parameters: readonly Variable[];
  readonly body: Block;
  /** The functions that the body calls directly. */
  readonly callees: ReadonlySet<FunctionDefinition>;
  readonly requiredWorkGroupSize: readonly [number, number, number] | undefined;
  readonly workGroupSizeHint: readonly [number, number, number] | undefined;
}

/** One object for each declared variable or parameter. Names repeat; identity does not. */
export interface Variable {
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  readonly type: Type;
  readonly scope: 'program' | 'parameter' | 'block';
  /** Where the variable itself lives. In a block: `private`, `local` or `constant`. */
  readonly space: AddressSpace;
  readonly isConst: boolean;
  readonly isVolatile: boolean;
  readonly isRestrict: boolean;
  /** Set for images only. */
  readonly access: ImageAccess | undefined;
  /** Whether it is assigned, in whole or part, anywhere after its declaration. */
  readonly isAssigned: boolean;
  /** Whether a pointer into it is ever made, by `&` or by an array's decay. Indexing makes none. */
  readonly isAddressTaken: boolean;
  /** The initializer of a `const` or `constant` variable, for constant evaluation. */
  readonly constantInitializer: Expression | undefined;
}

// Expressions

/** Any expression. */
export type Expression =
  | Constant
  | StringLiteral
  | VariableReference
  | CompoundLiteral
  | Dereference
  | Index
  | MemberAccess
  | Swizzle
  | AddressOf
  | Unary
  | Binary
  | Logical
  | PointerOffset
  | PointerDifference
  | Conditional
  | Assignment
  | CompoundAssignment
  | Increment
  | Comma
  | StatementExpression
  | Conversion
  | VectorLiteral
  | Aggregate
  | Call
  | BuiltinCall;

/** What every expression has. */
export interface ExpressionNode<Kind extends string> {
  readonly kind: Kind;
  readonly type: Type;
  readonly span: Span;
}

/** A `bigint` for `long` and `ulong`, and else a `number` that the type holds exactly. */
export type ScalarValue = number | bigint;

/** A literal, an enumerator, or the result of `sizeof` and its kin. */
export interface Constant extends ExpressionNode<'constant'> {
  readonly type: ScalarType;
  readonly value: ScalarValue;
}

/** An array of `char` in the constant space. `bytes` leaves out the closing zero; `type` has it. */
export interface StringLiteral extends ExpressionNode<'string'> {
  readonly bytes: readonly number[];
}

/** A use of a variable or a parameter. */
export interface VariableReference extends ExpressionNode<'variable'> {
  readonly variable: Variable;
}

/** `(struct Point){1, 2}`: an unnamed variable, initialised whenever this is evaluated. */
export interface CompoundLiteral extends ExpressionNode<'compoundLiteral'> {
  readonly variable: Variable;
  readonly initializer: Expression;
}

/** `*pointer`. */
export interface Dereference extends ExpressionNode<'dereference'> {
  readonly pointer: Expression;
}

/** `base` is a pointer, an array (not decayed) or a vector; `index` is a promoted integer. */
export interface Index extends ExpressionNode<'index'> {
  readonly base: Expression;
  readonly index: Expression;
}

/** `base` is a record: `p->x` is a member of a dereference. */
export interface MemberAccess extends ExpressionNode<'member'> {
  readonly base: Expression;
  readonly member: Member;
}

/** One lane gives a scalar. `.hi` and `.odd` of three lanes name lane 3, which holds anything. */
export interface Swizzle extends ExpressionNode<'swizzle'> {
  readonly base: Expression;
  readonly lanes: readonly number[];
}

/** `&operand`, or for `decay` an array turned into a pointer to its first element. */
export interface AddressOf extends ExpressionNode<'addressOf' | 'decay'> {
  readonly operand: Expression;
}

/**
 * `-` and `~` keep their promoted operand's type. `!` takes a `bool` and gives an `int`, or takes
 * a vector and gives a mask: signed lanes of the same size, -1 for true.
 */
export interface Unary extends ExpressionNode<'unary'> {
  readonly operator: '-' | '~' | '!';
  readonly operand: Expression;
}

/**
 * Both operands have the same type, in shifts too, whose count is taken modulo the lane's bits.
 * Scalars are promoted to `int` at least; vectors are not. A comparison gives an `int` (0 or 1),
 * or for vectors a mask, and may be of two pointers. `&&` and `||` appear here for vectors only,
 * evaluate both sides, and give a mask.
 */
export interface Binary extends ExpressionNode<'binary'> {
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

/** `&&` or `||` of two `bool`s. It gives an `int`, and evaluates `right` only if need be. */
export interface Logical extends ExpressionNode<'logical'> {
  readonly operator: LogicalOperator;
  readonly left: Expression;
  readonly right: Expression;
}

/** `offset` is a promoted integer that counts elements. */
export interface PointerOffset extends ExpressionNode<'pointerOffset'> {
  readonly operator: '+' | '-';
  readonly pointer: Expression;
  readonly offset: Expression;
}

/** The number of elements from `right` to `left`. */
export interface PointerDifference extends ExpressionNode<'pointerDifference'> {
  readonly left: Expression;
  readonly right: Expression;
}

/**
 * Both arms have the result's type. A `bool` condition evaluates one arm; an integer vector
 * evaluates both and picks each lane by its top bit.
 */
export interface Conditional extends ExpressionNode<'conditional'> {
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

/** `value` has the target's type. */
export interface Assignment extends ExpressionNode<'assignment'> {
  readonly target: Expression;
  readonly value: Expression;
}

/**
 * `target = (type)((operationType)target operator value)`, with `target` evaluated once. `value`
 * has `operationType`, unless that is a pointer: then `value` is a promoted integer.
 */
export interface CompoundAssignment extends ExpressionNode<'compoundAssignment'> {
  readonly operator: ArithmeticOperator;
  readonly target: Expression;
  readonly value: Expression;
  readonly operationType: Type;
}

/** Of a number, a vector or a pointer. */
export interface Increment extends ExpressionNode<'increment'> {
  readonly operator: '++' | '--';
  readonly isPrefix: boolean;
  readonly target: Expression;
}

/** Evaluates each operand in turn, and gives the last. */
export interface Comma extends ExpressionNode<'comma'> {
  readonly operands: readonly Expression[];
}

/** GNU's `({ ... })`: statements, and then a value unless the type is `void`. */
export interface StatementExpression extends ExpressionNode<'statementExpression'> {
  readonly statements: readonly Statement[];
  readonly value: Expression | undefined;
}

/**
 * - `numeric`: scalar to scalar, by C's rules; to `bool` is `!= 0`. An explicit cast stays in the
 *   tree even when it changes nothing.
 * - `splat`: a scalar of the lane's type to a vector.
 * - `reinterpret`: `as_type`, between numeric types of one size.
 * - `pointer`: to another pointer in the same address space.
 * - `nullPointer`: a constant zero to a pointer or an event. The operand can be ignored.
 * - `pointerToInteger` (to `bool` too) and `integerToPointer`.
 * - `sampler`: a `uint` of `CLK_` flags to a sampler.
 * - `void`: the value is dropped.
 */
export interface Conversion extends ExpressionNode<'conversion'> {
  readonly conversion:
    | 'numeric'
    | 'splat'
    | 'reinterpret'
    | 'pointer'
    | 'nullPointer'
    | 'pointerToInteger'
    | 'integerToPointer'
    | 'sampler'
    | 'void';
  readonly operand: Expression;
  /** False where the source has a cast. */
  readonly isImplicit: boolean;
}

/** Scalars and vectors of the lane's type, whose lanes add up to the width. */
export interface VectorLiteral extends ExpressionNode<'vector'> {
  readonly parts: readonly Expression[];
}

/**
 * An array or record in braces; only ever an initializer or part of one. Designators and omitted
 * braces are resolved. What has no entry is zero, and a union has at most one.
 */
export interface Aggregate extends ExpressionNode<'aggregate'> {
  /** By rising index: of the element, or into the record's `members`. */
  readonly entries: readonly { readonly index: number; readonly value: Expression }[];
}

/** Each argument has its parameter's type. */
export interface Call extends ExpressionNode<'call'> {
  readonly callee: FunctionDefinition;
  readonly args: readonly Expression[];
}

/** To nearest even, towards zero, towards +∞, towards −∞. */
export type Rounding = 'rte' | 'rtz' | 'rtp' | 'rtn';

/**
 * A call of a built-in function. The arguments' types name the overload. A scalar that stands for
 * a vector, as in `fmin(v, 0.0f)`, is splatted. `printf`'s scalar integers are promoted, and its
 * floats stay as they are.
 */
export interface BuiltinCall extends ExpressionNode<'builtin'> {
  /**
   * The function's name, less what the types and the fields below say: `convert`, `vload`,
   * `vstore`, `vload_half`, `vloada_half`, `vstore_half`, `vstorea_half`. `atom_*` is `atomic_*`.
   */
  readonly name: string;
  readonly args: readonly Expression[];
  readonly rounding?: Rounding;
  readonly saturates?: boolean;
}

// Statements

/** Any statement. */
export type Statement =
  Declaration | Block | ExpressionStatement | If | Loop | Switch | Label | Goto | Jump | Return;

/** What every statement has. */
export interface StatementNode<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

/** The initializer has the variable's type. A string for an array is an `aggregate`. */
export interface Declaration extends StatementNode<'declaration'> {
  readonly variable: Variable;
  readonly initializer: Expression | undefined;
}

/** Statements that share a scope. */
export interface Block extends StatementNode<'block'> {
  readonly statements: readonly Statement[];
}

/** An expression whose value is dropped. */
export interface ExpressionStatement extends StatementNode<'expression'> {
  readonly expression: Expression;
}

/** Here and in loops, the condition is a `bool`. */
export interface If extends StatementNode<'if'> {
  readonly condition: Expression;
  readonly then: Block;
  readonly otherwise: Block | undefined;
}

/** `for`, `while` or `do`. `continue` goes to `step`, then to `condition`. */
export interface Loop extends StatementNode<'loop'> {
  /** Runs once; what it declares is visible in the loop only. */
  readonly start: readonly Statement[];
  readonly condition: Expression | undefined;
  readonly step: Expression | undefined;
  readonly body: Block;
  /** False for `do`. */
  readonly testsFirst: boolean;
  /** The source's hint: a count, where 1 means "do not". */
  readonly unroll: 'full' | number | undefined;
}

/**
 * Clauses fall through in order, and share one scope. A `case` inside a nested statement becomes a
 * label there, and a clause at the front that holds a `goto`.
 */
export interface Switch extends StatementNode<'switch'> {
  /** A promoted integer. */
  readonly value: Expression;
  readonly clauses: readonly SwitchClause[];
}

/** Statements before the first `case` form a clause that no value selects. */
export interface SwitchClause {
  /** Of the switch value's type. */
  readonly values: readonly ScalarValue[];
  readonly isDefault: boolean;
  readonly statements: readonly Statement[];
}

/** Marks a place among a block's statements. Its name is unique in the function. */
export interface Label extends StatementNode<'label'> {
  readonly name: string;
}

/** A jump to a label of the same function. */
export interface Goto extends StatementNode<'goto'> {
  readonly label: string;
}

/** `break` or `continue`. */
export type Jump = StatementNode<'break' | 'continue'>;

/** The value has the function's return type. */
export interface Return extends StatementNode<'return'> {
  readonly value: Expression | undefined;
}
