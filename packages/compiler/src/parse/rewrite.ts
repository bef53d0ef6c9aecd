import type * as Syntax from './syntax.js';

/**
 * Decides what becomes of one expression. `descend` returns an expression with its children
 * rewritten; without a call to it, they are left as they are.
 */
export type ExpressionRewriter = (
  expression: Syntax.Expression,
  descend: (expression: Syntax.Expression) => Syntax.Expression,
) => Syntax.Expression;

/** A copy of a tree with each expression rewritten, from the top down and in source order. */
export function rewriteExpressions(
  tree: Syntax.Expression,
  rewriter: ExpressionRewriter,
): Syntax.Expression;
/** A copy of a program, a function or a statement, with each expression in it rewritten. */
export function rewriteExpressions<
  Tree extends Syntax.TranslationUnit | Syntax.FunctionDefinition | Syntax.Statement,
>(tree: Tree, rewriter: ExpressionRewriter): Tree;
export function rewriteExpressions(tree: object, rewriter: ExpressionRewriter): unknown {
  // The tree is plain data, so one generic copy serves every kind of node.
  const descend = <Node extends object>(node: Node): Node => {
    const copy = { ...node };
    for (const key in copy) {
      if (!LEAF_KEYS.has(key)) copy[key] = visit(copy[key]) as Node[typeof key];
    }
    return copy;
  };
  const visit = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(visit);
    return isExpression(value) ? rewriter(value, descend) : descend(value);
  };
  return visit(tree);
}

const LEAF_KEYS: ReadonlySet<string> = new Set([
  'span',
  'bytes',
  'qualifiers',
  'includes',
  'warnings',
]);

const EXPRESSION_KINDS: Readonly<Record<Syntax.Expression['kind'], true>> = {
  number: true,
  character: true,
  string: true,
  name: true,
  unary: true,
  postfix: true,
  binary: true,
  assignment: true,
  conditional: true,
  comma: true,
  statementExpression: true,
  call: true,
  index: true,
  member: true,
  cast: true,
  vector: true,
  compoundLiteral: true,
  typeQuery: true,
};

function isExpression(node: object): node is Syntax.Expression {
  return 'kind' in node && Object.hasOwn(EXPRESSION_KINDS, node.kind as string);
}
