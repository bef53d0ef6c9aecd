/** The state of a symbolic execution, in which every value is a node of the graph. */
import type { Span, Typed } from '@halocline/compiler';
import { valueOf } from '../../ir/graph/build.js';
import type { Node, Table } from '../../ir/graph/node.js';
import type { Rule } from '../../ir/rules.js';
import type { Assumptions } from './assumptions.js';
import type { Cells } from './cells.js';
import type { Claim, Watch } from './claims.js';
import { firstFlow, join, narrowed, type Flow } from './flow.js';
import { not } from './operators.js';
import type { Footprint } from './footprint.js';
import { refuse } from './refusal.js';

/** Takes the cells of all its arguments, which keep their own types. */
export type Intrinsic = (args: Cells, span: Span, machine: Machine) => Cells;

/** What the code around a stencil's own means. */
export interface Environment {
  /** Functions that stand for something else, by name. */
  readonly intrinsics: ReadonlyMap<string, Intrinsic>;
  readonly assumptions: Assumptions;
  readonly footprint: Footprint;
  /** Called once for each program-scope variable in use. A result replaces its initializer. */
  useGlobal(variable: Typed.Variable): Table | Cells | undefined;
  /** A constant array as a table: the same object for the same contents. */
  tableOf(name: string, cells: Cells): Table;
  /** Undefined for a rule that needs no guard. */
  watch(rule: Rule): Watch | undefined;
}

/** A flow that waits to go on at its target: a statement, a function, or a label's name. */
export interface Jump {
  readonly target: object | string;
  readonly flow: Flow;
}

/** A variable or a temporary. Where it is constant, its contents are here and not in a flow. */
export interface StoredObject {
  readonly name: string;
  contents?: Cells | Table;
}

/** The most loop rounds and calls that one piece of code may be unrolled and inlined to. */
const MAX_WORK = 50_000;

export class Machine {
  /** Undefined after a jump, until a target is reached. */
  flow: Flow | undefined = firstFlow();
  jumps: Jump[] = [];
  /** How many of the loops around this point stay loops. */
  depth = 0;
  work = 0;
  /** Whether a wide loop is being run again as a loop, so that offsets need not be constant. */
  isRolling = false;
  /** The loops that have been left as loops. */
  readonly keptLoops = new Set<Typed.Loop>();
  /** The variables that are fields, with the values that they start from. */
  readonly fields = new Map<Typed.Variable, Cells>();
  readonly claims: Claim[] = [];
  /** The signed arithmetic of which only the low bits are wanted. */
  readonly wrapping = new Set<Typed.Expression>();
  /** By number. A null pointer points to object 0, and object 1 is the guard. */
  readonly objects: StoredObject[] = [{ name: 'a null pointer' }, { name: 'the guard' }];
  private readonly numbers = new Map<object, number>();

  constructor(readonly environment: Environment) {}

  /** A value that shapes the program: a constant, if params alone decide it. */
  pin(node: Node): Node {
    return this.environment.assumptions.pin(node);
  }

  /** The current flow, where there must be one. */
  get live(): Flow {
    if (!this.flow) throw new Error('Code that cannot be reached is being evaluated.');
    return this.flow;
  }

  /** The number of the object for a node of the typed tree. No recursion, so each has just one. */
  numberOf(owner: object, name: string): number {
    let number = this.numbers.get(owner);
    if (number === undefined) this.numbers.set(owner, (number = this.objects.push({ name }) - 1));
    return number;
  }

  define(variable: Typed.Variable, cells: Cells): void {
    this.live.memory.set(this.numberOf(variable, variable.name), cells);
  }

  spend(span: Span): void {
    if (++this.work <= MAX_WORK) return;
    refuse(
      span,
      `this code unrolls to more than ${MAX_WORK} loop rounds and calls, which is the limit`,
      'Read fewer cells in one stage: a wide filter can often be one stage for each axis.',
    );
  }

  /** Runs `action`, and then forgets the objects that it made. */
  scoped<Result>(action: () => Result): Result {
    const outer = new Set(this.live.memory.keys());
    const result = action();
    for (const object of this.flow?.memory.keys() ?? []) {
      if (!outer.has(object)) this.flow?.memory.delete(object);
    }
    return result;
  }

  /** Runs one action or the other. Where the condition is not constant, runs and joins both. */
  branch(condition: Node, whenTrue: () => void, whenFalse?: () => void): void {
    const known = valueOf(this.pin(condition));
    if (known !== undefined) return known ? whenTrue() : whenFalse?.();
    const start = this.live;
    this.flow = narrowed(start, condition);
    whenTrue();
    const afterTrue = this.flow;
    this.flow = narrowed(start, not(condition));
    whenFalse?.();
    this.flow = join([afterTrue, this.flow]);
  }

  jump(target: Jump['target']): void {
    this.jumps.push({ target, flow: this.live });
    this.flow = undefined;
  }

  jumpIf(condition: Node, target: Jump['target']): void {
    this.branch(condition, () => this.jump(target));
  }

  /** Joins the flows that wait for `target`, among the jumps from index `since`, with this one. */
  land(target: Jump['target'], since = 0): void {
    const recent = this.jumps.splice(since);
    const arriving = recent.filter((jump) => jump.target === target);
    for (const jump of recent) if (jump.target !== target) this.jumps.push(jump);
    this.flow = join([...arriving.map((jump) => jump.flow), this.flow]);
  }

  /** Runs a construct that jumps to `target` leave: a loop, its body, a switch or a function. */
  enclose(target: object, action: () => void): void {
    const { path } = this.live;
    const since = this.jumps.length;
    this.scoped(() => {
      action();
      this.land(target, since);
    });
    // With no flow still away, all the cells that came in are here again.
    if (this.flow && this.jumps.length === since) this.flow = { path, memory: this.flow.memory };
  }

  /** Returns a function that puts execution back to this point, to try a loop another way. */
  bookmark(): () => void {
    const { depth, jumps } = this;
    const { path } = this.live;
    const memory = new Map(this.live.memory);
    const jumpCount = jumps.length;
    const claimCount = this.claims.length;
    return () => {
      this.flow = { path, memory: new Map(memory) };
      this.jumps = jumps.slice(0, jumpCount);
      this.depth = depth;
      this.claims.length = claimCount;
    };
  }
}
