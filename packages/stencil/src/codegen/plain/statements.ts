/** Graphs as straight statements for one cell. What a leaf means is the caller's to say. */
import {
  operand,
  type Node,
  type NodeOf,
  type Table,
  type ValueType,
} from '../../ir/graph/node.js';
import { useCounts } from '../../ir/graph/walk.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { isComputation, printComputation } from '../expression.js';
import { range } from '../../ir/space.js';

export type Leaf = NodeOf<
  'place' | 'step' | 'param' | 'monitor' | 'read' | 'current' | 'gather' | 'point'
>;

/** Gives a name, a literal or text in parentheses. It may add statements of its own. */
export type LeafPrinter = (leaf: Leaf, operands: readonly string[]) => string;

/** A value that is used once and is no longer than this gets no name. */
const INLINE_LENGTH = 48;

/** Sibling loops share their variables' nodes, so each loop has its own spellings. */
interface Scope {
  readonly spellings: Map<Node, string>;
  readonly loopVariables: Map<Node, readonly string[]>;
  /** The variables of the loops that are open, by depth. */
  readonly open: ReadonlyMap<number, readonly string[]>;
  readonly uses: ReadonlyMap<Node, number>;
  readonly printLeaf: LeafPrinter;
}

export class Statements {
  readonly lines: string[] = [];
  private readonly names = new Map<string, number>();
  private definitions = new Map<string, string>();
  private margin = '';

  constructor(private readonly nameOfTable: (table: Table) => string) {}

  get isInLoop(): boolean {
    return this.margin !== '';
  }

  /** Names a value. The same text gets the same name, as long as that is in scope. */
  define(type: ValueType, text: string, name: string): string {
    const key = `${type} ${text}`;
    const known = this.definitions.get(key) ?? this.declare(C_TYPES[type], text, name);
    this.definitions.set(key, known);
    return known;
  }

  /** Adds what the roots need, and returns each as a name, a literal or text in parentheses. */
  print(roots: readonly Node[], printLeaf: LeafPrinter): string[] {
    const uses = useCounts(roots);
    const scope = { spellings: new Map(), loopVariables: new Map(), open: new Map() };
    return this.printIn({ ...scope, uses, printLeaf }, roots);
  }

  private add(line: string): void {
    this.lines.push(this.margin + line);
  }

  /** Not `const`: Clang follows such initializers anew for each use, in time exponential in a chain. */
  private declare(type: string, text: string, wanted: string): string {
    const count = this.names.get(wanted) ?? 0;
    this.names.set(wanted, count + 1);
    const name = count === 0 ? wanted : `${wanted}_v${count + 1}`;
    this.add(`${type} ${name} = ${text};`);
    return name;
  }

  /** Whatever needs no variable of a loop is computed before that loop. */
  private printIn(scope: Scope, roots: readonly Node[]): string[] {
    const openLoops = [...scope.open.keys()].reduce((mask, depth) => mask | (1 << depth), 0);
    for (const node of unprinted(roots, scope.spellings)) {
      if ((node.loops & ~openLoops) === 0) scope.spellings.set(node, this.spell(scope, node));
    }
    return roots.map((root) => scope.spellings.get(root)!);
  }

  private spell(scope: Scope, node: Node): string {
    const operands = node.operands.map((each) => scope.spellings.get(each)!);
    if (isComputation(node)) {
      const text = printComputation(node, operands, this.nameOfTable);
      if (operands.length === 0) return text;
      if (scope.uses.get(node) !== 1 || text.length > INLINE_LENGTH) {
        return this.declare(C_TYPES[node.type], text, 'value');
      }
      return node.kind === 'operation' && node.operator !== 'fma' ? `(${text})` : text;
    }
    switch (node.kind) {
      case 'loop':
        scope.loopVariables.set(node, this.printLoop(scope, node));
        return '';
      case 'loopVariable':
        return scope.open.get(node.depth)![node.index]!;
      case 'loopResult':
        return scope.loopVariables.get(operand(node, 0))![node.index]!;
      default:
        return scope.printLeaf(node, operands);
    }
  }

  private printLoop(outer: Scope, loop: NodeOf<'loop'>): string[] {
    const typeOf = (index: number): string => C_TYPES[operand(loop, index).type];
    const variables = range(loop.count).map((index) =>
      this.declare(typeOf(index), outer.spellings.get(operand(loop, index))!, 'carried'),
    );
    const scope: Scope = {
      ...outer,
      spellings: new Map(outer.spellings),
      loopVariables: new Map(outer.loopVariables),
      open: new Map(outer.open).set(loop.depth, variables),
    };

    const { margin, definitions } = this;
    this.definitions = new Map(definitions);
    this.add('for (;;) {');
    this.margin += '  ';
    this.add(`if (!${this.printIn(scope, [operand(loop, loop.count)])[0]}) break;`);
    const nextValues = this.printIn(scope, loop.operands.slice(loop.count + 1)).map((text, index) =>
      this.declare(typeOf(index), text, 'next'),
    );
    variables.forEach((variable, index) => this.add(`${variable} = ${nextValues[index]};`));
    [this.margin, this.definitions] = [margin, definitions];
    this.add('}');
    return variables;
  }
}

/** The nodes that the roots need beyond those already printed, each after its operands. */
function unprinted(roots: readonly Node[], printed: ReadonlyMap<Node, string>): Node[] {
  const order: Node[] = [];
  const seen = new Set<Node>();
  const pending = roots.toReversed().map((node) => ({ node, isReady: false }));
  for (let top = pending.pop(); top; top = pending.pop()) {
    const { node, isReady } = top;
    if (isReady) order.push(node);
    if (seen.has(node) || printed.has(node)) continue;
    seen.add(node);
    pending.push({ node, isReady: true });
    for (const next of node.operands.toReversed()) pending.push({ node: next, isReady: false });
  }
  return order;
}
