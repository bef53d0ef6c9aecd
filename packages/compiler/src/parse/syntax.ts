/**
 * The syntax tree: what the parser makes and the checker takes.
 *
 * It says what was written, after preprocessing, and nothing about what it means: names are
 * strings and any expression may be called. It is plain data, so a caller may rewrite it before
 * checking. Parentheses leave no node. Code that came from a macro's body has the span of the
 * macro's use; code from a macro's argument keeps its own.
 */
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { SourceFile, Span } from '../source/source.js';
import type { AddressSpace, ImageAccess } from '../types/types.js';

/** What every node has. */
export interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

/** All of a program's sources, parsed. */
export interface TranslationUnit {
  readonly items: readonly (Declaration | FunctionDefinition)[];
  /** The files that `#include` brought in, each once, in order of first use. */
  readonly includes: readonly SourceFile[];
  readonly warnings: readonly Diagnostic[];
}

// Expressions

/** Any expression. */
export type Expression =
  | NumberLiteral
  | CharacterLiteral
  | StringLiteral
  | Name
  | Unary
  | Postfix
  | Binary
  | Assignment
  | Conditional
  | Comma
  | StatementExpression
  | Call
  | Index
  | MemberAccess
  | Cast
  | VectorLiteral
  | CompoundLiteral
  | TypeQuery;

/** The operators that have a form with `=`. */
export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>';
/** The operators that compare. */
export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=';
/** The operators that join conditions. */
export type LogicalOperator = '&&' | '||';
/** Every operator between two operands, but for `=` and the comma. */
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | LogicalOperator;

/** An integer or floating literal, as spelled: `0x10u`, `1.5f`. */
export interface NumberLiteral extends Node<'number'> {
  readonly text: string;
}

/** `'a'`, as the `int` that it stands for. */
export interface CharacterLiteral extends Node<'character'> {
  readonly value: number;
}

/** Adjacent strings joined, in UTF-8, without the closing zero. */
export interface StringLiteral extends Node<'string'> {
  readonly bytes: readonly number[];
}

/** A variable, an enumerator or a function. */
export interface Name extends Node<'name'> {
  readonly name: string;
}

/** An operator before its operand. */
export interface Unary extends Node<'unary'> {
  readonly operator: '+' | '-' | '~' | '!' | '*' | '&' | '++' | '--';
  readonly operand: Expression;
}

/** `operand++` or `operand--`. */
export interface Postfix extends Node<'postfix'> {
  readonly operator: '++' | '--';
  readonly operand: Expression;
}

/** `left operator right`. */
export interface Binary extends Node<'binary'> {
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

/** `target = value`, or `target += value` and its kin. */
export interface Assignment extends Node<'assignment'> {
  /** `+` for `+=`, and so on; undefined for `=`. */
  readonly operator: ArithmeticOperator | undefined;
  readonly target: Expression;
  readonly value: Expression;
}

/** `condition ? whenTrue : whenFalse`. */
export interface Conditional extends Node<'conditional'> {
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
  /** GNU's `a ?: b`. Then `whenTrue` repeats the condition, which is evaluated once. */
  readonly omitsMiddle?: boolean;
}

/** GNU's `({ ... })`, whose value is that of its last statement. */
export interface StatementExpression extends Node<'statementExpression'> {
  readonly body: Block;
}

/** Two or more expressions, separated by commas. */
export interface Comma extends Node<'comma'> {
  readonly operands: readonly Expression[];
}

/** `callee(args)`. */
export interface Call extends Node<'call'> {
  readonly callee: Expression;
  readonly args: readonly Expression[];
}

/** `base[index]`. */
export interface Index extends Node<'index'> {
  readonly base: Expression;
  readonly index: Expression;
}

/** `base.name`, `base->name`, or a swizzle. */
export interface MemberAccess extends Node<'member'> {
  readonly base: Expression;
  readonly name: string;
  readonly isArrow: boolean;
}

/** `(type)operand`. */
export interface Cast extends Node<'cast'> {
  readonly type: TypeName;
  readonly operand: Expression;
}

/** `(float4)(a, b)`: a vector type in parentheses, then a list in parentheses. */
export interface VectorLiteral extends Node<'vector'> {
  readonly type: TypeName;
  readonly parts: readonly Expression[];
}

/** `(struct Point){1, 2}`. */
export interface CompoundLiteral extends Node<'compoundLiteral'> {
  readonly type: TypeName;
  readonly initializer: InitializerList;
}

/** `sizeof` and its kin, of a type or an expression. */
export interface TypeQuery extends Node<'typeQuery'> {
  readonly operator: 'sizeof' | 'alignof' | 'vec_step';
  readonly operand: Expression | TypeName;
}

// Statements

/** Any statement. */
export type Statement =
  | Declaration
  | Block
  | ExpressionStatement
  | If
  | For
  | While
  | Switch
  | Case
  | Label
  | Goto
  | Jump
  | Return;

/** Also stands for the empty statement. */
export interface Block extends Node<'block'> {
  readonly statements: readonly Statement[];
}

/** `expression;`. */
export interface ExpressionStatement extends Node<'expression'> {
  readonly expression: Expression;
}

/** `if (condition) then else otherwise`. */
export interface If extends Node<'if'> {
  readonly condition: Expression;
  readonly then: Statement;
  readonly otherwise: Statement | undefined;
}

/** From `#pragma unroll` or `opencl_unroll_hint`: `full`, or a count, where 1 means "do not". */
export type UnrollHint = 'full' | Expression | undefined;

/** `for (start; condition; step) body`. */
export interface For extends Node<'for'> {
  readonly start: Declaration | ExpressionStatement | undefined;
  readonly condition: Expression | undefined;
  readonly step: Expression | undefined;
  readonly body: Statement;
  readonly unroll: UnrollHint;
}

/** `while (condition) body`, or `do body while (condition);`. */
export interface While extends Node<'while' | 'do'> {
  readonly condition: Expression;
  readonly body: Statement;
  readonly unroll: UnrollHint;
}

/** `switch (value) body`. The cases stand among the body's statements. */
export interface Switch extends Node<'switch'> {
  readonly value: Expression;
  readonly body: Statement;
}

/** `case value:`, or `default:` with no value. It marks a place among a block's statements. */
export interface Case extends Node<'case'> {
  readonly value: Expression | undefined;
  /** The end of GNU's `case value ... last:`. */
  readonly last?: Expression | undefined;
}

/** `name:`. It marks a place among a block's statements. */
export interface Label extends Node<'label'> {
  readonly name: string;
}

/** `goto label;`. */
export interface Goto extends Node<'goto'> {
  readonly label: string;
}

/** `break;` or `continue;`. */
export type Jump = Node<'break' | 'continue'>;

/** `return value;`. */
export interface Return extends Node<'return'> {
  readonly value: Expression | undefined;
}

// Declarations

/** Variables, typedefs or prototypes that share their specifiers: `const int a = 1, *b;`. */
export interface Declaration extends Node<'declaration'> {
  readonly specifiers: Specifiers;
  readonly declarators: readonly InitializedDeclarator[];
}

/** A function with its body. The declarator's last derivation has the parameters. */
export interface FunctionDefinition extends Node<'function'> {
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
  readonly body: Block;
}

/** A type as a cast or a parameter spells it. Only a parameter's declarator may have a name. */
export interface TypeName extends Node<'typeName'> {
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
}

/** Those that are written on a type or a pointer. */
export interface Qualifiers {
  readonly space?: AddressSpace;
  readonly access?: ImageAccess;
  readonly isConst?: boolean;
  readonly isVolatile?: boolean;
  readonly isRestrict?: boolean;
}

/** The part of a declaration that all its declarators share. */
export interface Specifiers {
  readonly span: Span;
  readonly type: NamedType | RecordSpecifier | EnumSpecifier | TypeOf;
  readonly qualifiers: Qualifiers;
  readonly storage: 'typedef' | 'static' | 'extern' | undefined;
  readonly isKernel: boolean;
  readonly attributes: readonly Attribute[];
}

/** A typedef's name, or a built-in type in its short spelling: `uint` for `unsigned int`. */
export interface NamedType extends Node<'named'> {
  readonly name: string;
}

/** `struct tag { members }`, or the same for a union. */
export interface RecordSpecifier extends Node<'struct' | 'union'> {
  readonly tag: string | undefined;
  /** Undefined where the record is only referred to. */
  readonly members: readonly Declaration[] | undefined;
  readonly attributes: readonly Attribute[];
}

/** `enum tag { enumerators }`. */
export interface EnumSpecifier extends Node<'enum'> {
  readonly tag: string | undefined;
  readonly enumerators: readonly Enumerator[] | undefined;
}

/** `name` or `name = value`, in an enum. */
export interface Enumerator {
  readonly span: Span;
  readonly name: string;
  readonly value: Expression | undefined;
}

/** `__typeof__(operand)`. */
export interface TypeOf extends Node<'typeof'> {
  readonly operand: Expression | TypeName;
}

/** One entry of `__attribute__((...))`, its name without surrounding underscores. */
export interface Attribute {
  readonly span: Span;
  readonly name: string;
  readonly args: readonly (Expression | TypeName)[];
}

/** A name with the `*`, `[]` and `()` around it. */
export interface Declarator {
  /** Of the name, where there is one. */
  readonly span: Span;
  readonly name: string | undefined;
  /** In the order they wrap the specifiers' type: `*a[2][3]` is pointer, array 3, array 2. */
  readonly derivations: readonly Derivation[];
  readonly attributes: readonly Attribute[];
}

/** A declarator, and what follows its `=`. */
export interface InitializedDeclarator extends Declarator {
  readonly initializer: Initializer | undefined;
}

/** One `*`, `[length]` or `(parameters)` of a declarator. */
export type Derivation =
  | { readonly kind: 'pointer'; readonly qualifiers: Qualifiers }
  | { readonly kind: 'array'; readonly length: Expression | undefined }
  | { readonly kind: 'function'; readonly parameters: readonly TypeName[] };

/** A variable's first value, or that of a part of it. */
export type Initializer = Expression | InitializerList;

/** `{ items }`. */
export interface InitializerList extends Node<'list'> {
  readonly items: readonly InitializerItem[];
}

/** One value in braces, after any designators: `[2].x = value`. */
export interface InitializerItem {
  readonly designators: readonly Designator[];
  readonly value: Initializer;
}

/** `.name` or `[index]`. */
export type Designator =
  | (Node<'memberDesignator'> & { readonly name: string })
  | (Node<'indexDesignator'> & { readonly index: Expression });
