/**
 * The lowered tree: what lies between the typed tree and WGSL.
 *
 * It keeps OpenCL's types, but not C's grammar. Expressions change nothing, so a later step may
 * repeat, move or drop one within its statement; the few with an effect stand alone in a `declare`
 * or an `evaluate`. A variable is a {@link Register} unless a pointer can reach it, and else a
 * {@link Region}. Images are pointers, and samplers and events are `uint`s.
 */
import type { ScalarValue } from '../check/typed.js';
import type { BinaryOperator, LogicalOperator } from '../parse/syntax.js';
import type { Span } from '../source/source.js';
import type { AddressSpace, Member, Type } from '../types/types.js';

/** A kernel with everything that it calls. */
export interface Kernel {
  /** Has no parameters: it declares them from `argument` and `address` expressions. */
  readonly entry: Procedure;
  readonly requiredLocalSize: readonly [number, number, number] | undefined;
}

export interface Procedure {
  readonly name: string;
  readonly span: Span;
  readonly parameters: readonly Register[];
  readonly returnType: Type;
  readonly body: Body;
  /** The private regions that live as long as one call. */
  readonly regions: readonly Region[];
  /** A call can be left inside an expression only if this is false. */
  readonly hasEffects: boolean;
}

/** A variable that has no address. */
export interface Register {
  readonly name: string;
  readonly type: Type;
}

/** A stretch of memory that pointers can point into. */
export interface Region {
  readonly name: string;
  readonly space: AddressSpace;
  /** In bytes. Undefined if the launch decides. */
  readonly size: number | undefined;
  /** The kernel parameters that supply it. */
  readonly parameters?: readonly number[];
  /** The bytes that a `constant` variable or a string starts with. */
  readonly contents?: Uint8Array;
}

export type WorkItemQuantity =
  | 'globalId'
  | 'localId'
  | 'groupId'
  | 'globalSize'
  | 'localSize'
  | 'groupCount'
  | 'globalOffset'
  | 'dimensions'
  | 'subgroupLane'
  | 'subgroupSize';

export type AtomicOperation =
  'add' | 'sub' | 'min' | 'max' | 'and' | 'or' | 'xor' | 'xchg' | 'cmpxchg';

export type SharedSpace = 'local' | 'global';

/** How memory is reached through a pointer. */
export interface Access {
  /** The bytes that the address is known to be a multiple of. */
  readonly alignment: number;
  readonly isVolatile: boolean;
}

interface Node<Kind extends string, Operands extends readonly Expression[]> {
  readonly kind: Kind;
  readonly type: Type;
  readonly operands: Operands;
}

type None = readonly [];
type One = readonly [Expression];
type Two = readonly [Expression, Expression];
type Many = readonly Expression[];

export type Expression =
  | Constant
  | Read
  | Argument
  | Unary
  | Binary
  | Logical
  | Select
  | Convert
  | Vector
  | Swizzle
  | Struct
  | MemberRead
  | Address
  | Offset
  | Difference
  | Load
  | Call
  | Native
  | WorkItem
  | Atomic
  | Shuffle
  | Print;

/** A scalar, or the null pointer. */
export interface Constant extends Node<'constant', None> {
  readonly value: ScalarValue;
}

export interface Read extends Node<'read', None> {
  readonly register: Register;
}

/** A kernel's scalar, vector or struct argument. */
export interface Argument extends Node<'argument', None> {
  readonly parameter: number;
  readonly name: string;
}

/** `!` is of a `bool`. */
export interface Unary extends Node<'unary', One> {
  readonly operator: '-' | '~' | '!';
}

/** Both operands have one type. A comparison gives a `bool`, or for vectors a mask. */
export interface Binary extends Node<'binary', Two> {
  readonly operator: Exclude<BinaryOperator, LogicalOperator>;
}

/** Of two `bool`s. */
export interface Logical extends Node<'logical', Two> {
  readonly operator: LogicalOperator;
}

/** A condition (a `bool`, or a mask read by its top bits), the value if true, and if false. */
export type Select = Node<'select', readonly [Expression, Expression, Expression]>;

/** `convert` is C's cast, lane by lane, also between pointers and integers. */
export type Convert = Node<'convert' | 'reinterpret', One>;

/** Scalars and vectors side by side, or one scalar for every lane. */
export type Vector = Node<'vector', Many>;

export interface Swizzle extends Node<'swizzle', One> {
  readonly lanes: readonly number[];
}

/** A plain struct, from a value for each of its members. */
export type Struct = Node<'struct', Many>;

/** A member of a plain struct. */
export interface MemberRead extends Node<'member', One> {
  readonly member: Member;
}

/** A pointer to the start of a region. */
export interface Address extends Node<'address', None> {
  readonly region: Region;
  /** A parameter that shares the region with others, and starts where the launch says. */
  readonly displaced?: { readonly parameter: number; readonly name: string };
}

/** A pointer moved by an integer times `stride` bytes. The stride may be negative. */
export interface Offset extends Node<'offset', Two> {
  readonly stride: number;
}

/** The distance from the second pointer to the first, in steps of `stride` bytes. */
export interface Difference extends Node<'difference', Two> {
  readonly stride: number;
}

/** Never of a pointer type: memory holds pointers as integers. */
export interface Load extends Node<'load', One>, Access {}

export interface Call extends Node<'call', Many> {
  readonly callee: Procedure;
}

/** A WGSL built-in function, applied lane by lane. */
export interface Native extends Node<'native', Many> {
  readonly name: string;
}

/** A `uint`. */
export interface WorkItem extends Node<'workItem', None> {
  readonly quantity: WorkItemQuantity;
  readonly axis: 0 | 1 | 2;
}

/** A pointer to an integer of 32 or 64 bits, then the operation's values. Gives the old value. */
export interface Atomic extends Node<'atomic', readonly [Expression, ...Expression[]]> {
  readonly operation: AtomicOperation;
}

/** A value and a `uint`: the value as another work-item of the subgroup holds it. */
export interface Shuffle extends Node<'shuffle', Two> {
  readonly mode: 'index' | 'up' | 'down' | 'xor';
}

/** `printf`. Each operand is an `int`, a `long` or a `float`, a vector of those, or a pointer. */
export interface Print extends Node<'print', Many> {
  readonly format: string;
}

/** Statements that run one after another. */
export type Body = readonly Statement[];

export type Statement =
  | Declare
  | Assign
  | Store
  | { readonly kind: 'clear'; readonly region: Region }
  | { readonly kind: 'evaluate'; readonly value: Expression }
  | { readonly kind: 'barrier' | 'fence'; readonly spaces: readonly SharedSpace[] }
  | { readonly kind: 'block'; readonly body: Body }
  | If
  | Loop
  | Switch
  | { readonly kind: 'break' | 'continue' }
  | { readonly kind: 'return'; readonly value: Expression | undefined }
  | { readonly kind: 'label' | 'goto'; readonly label: string };

export interface Declare {
  readonly kind: 'declare';
  readonly register: Register;
  readonly value: Expression | undefined;
}

export interface Assign {
  readonly kind: 'assign';
  readonly register: Register;
  /** The way into a plain struct, if only a part of it changes. */
  readonly members?: readonly Member[];
  /** Set if only this lane of a vector changes. */
  readonly lane?: number;
  readonly value: Expression;
}

export interface Store extends Access {
  readonly kind: 'store';
  readonly pointer: Expression;
  /** What the pointer points to. It is the value's type, unless `lane` is set. */
  readonly type: Type;
  readonly lane?: number;
  readonly value: Expression;
}

export interface If {
  readonly kind: 'if';
  readonly condition: Expression;
  readonly then: Body;
  readonly otherwise: Body;
}

/** Runs `body` and `step` in turn. A test at the top is an `if` with a `break` in the body. */
export interface Loop {
  readonly kind: 'loop';
  readonly body: Body;
  /** Where `continue` goes. It holds no jump. */
  readonly step: Body;
  /** Tested after `step`. */
  readonly until: Expression | undefined;
  /** The most rounds that the source asks to have written out. */
  readonly unroll?: number;
}

/** The value is an `int` or a `uint`. Cases fall through until `structureJumps` has run. */
export interface Switch {
  readonly kind: 'switch';
  readonly value: Expression;
  readonly cases: readonly Case[];
}

export interface Case {
  readonly values: readonly number[];
  readonly isDefault: boolean;
  readonly body: Body;
}
