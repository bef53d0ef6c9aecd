/** `solve`: from an equation that is linear in one field, to its linear system. */
import { constant, convert, operation, read, select, substitute } from '../../ir/graph/build.js';
import { isFloat, isOperation, operand, type Node } from '../../ir/graph/node.js';
import type { Model, Phase } from '../../ir/model.js';
import { foldBoundaries } from '../../ir/solve/fold.js';
import { linearFormOf, NotLinearError, offsetIn, type LinearForm } from '../../ir/solve/linear.js';
import type { Solve } from '../../ir/solve/system.js';
import { magnitudeOf, negative, plus } from '../../ir/solve/terms.js';
import { ZERO, type Vector } from '../../ir/space.js';
import type { SolveDefinition } from '../file/definition.js';
import type { Site } from '../file/site.js';
import { suggest } from '../file/wording.js';
import { both, not } from '../lower/operators.js';
import type { Piece } from './audit.js';
import { isInFixedLayer } from './boundary.js';
import type { Context, StatedField } from './context.js';

const DEFAULT_TOLERANCE = { f32: 1e-4, f64: 1e-8 } as const;

/** Each takes a plane of memory, and a few lines in every kernel of the solver. */
const MOST_COUPLINGS = 256;

/** A solve before its field's boundary rules are folded in, with the code that it came from. */
export interface SolveDraft extends Solve {
  readonly piece: Piece;
}

function unknownOf(context: Context, stated: string, site: Site): [StatedField, field: number] {
  const [, name = stated, component] = /^\s*(\w+)\s*(?:\[\s*(\d+)\s*\])?\s*$/.exec(stated) ?? [];
  const field = context.fields.find((each) => each.name === name);
  if (!field) {
    const names = context.fields.map((each) => each.name);
    throw site.error(`there is no field ${name}`, suggest(name, names, 'fields'));
  }
  const type = field.definition.type === 'f16' ? 'f16' : field.type;
  if (type !== 'f32' && type !== 'f64') {
    throw site.error(`${name} is of type ${type}`, 'Solve for a field of type f32 or f64.');
  }
  if (field.definition.within !== undefined) {
    throw site.error(
      `${name} lives only within the padding`,
      'Remove its within, and give the solve a where.',
    );
  }
  const index = field.indices[Number(component ?? 0)];
  if (index !== undefined && (component === undefined) === !field.components) return [field, index];
  throw site.error(
    field.components
      ? `a solve is for one of the ${field.components} components of ${name}`
      : `${name} has no components`,
    `Write for: ${name}${field.components ? '[0]' : ''}.`,
  );
}

/** The left side less the right. */
function imbalanceOf(equation: Node, real: Node['type'], site: Site): Node {
  if (isOperation(equation, 'convert') && operand(equation, 0).type === 'bool') {
    return imbalanceOf(operand(equation, 0), real, site);
  }
  if (isOperation(equation, 'select')) {
    const [ifTrue, ifFalse] = equation.operands.slice(1).map((arm) => imbalanceOf(arm, real, site));
    return select(operand(equation, 0), ifTrue!, ifFalse!);
  }
  if (!isOperation(equation, 'equal')) {
    throw site.error(
      'solve needs an equation, with == between its two sides',
      'For example, -laplace(p) == f. Put a side that has ?: or a comparison in parentheses.',
    );
  }
  const [left, right] = equation.operands.map((side) => convert(real, side));
  return operation('subtract', left!, right!);
}

function describeMisuse(node: Node, name: string): string {
  if (node.kind === 'call') return `it takes ${node.name} of ${name}`;
  if (node.kind !== 'operation') return `${name} is in a loop that is not unrolled, or in sample`;
  if (node.operator === 'multiply' || node.operator === 'fma')
    return `it multiplies ${name} by ${name}`;
  if (node.operator === 'divide') return `it divides by ${name}`;
  return node.type === 'bool' ? `a condition looks at ${name}` : `it makes an integer of ${name}`;
}

function formOf(imbalance: Node, field: number, name: string, site: Site): LinearForm {
  let form: LinearForm | undefined;
  try {
    form = linearFormOf(imbalance, (node) =>
      node.kind === 'current' && node.field === field ? node.offset : undefined,
    );
  } catch (error) {
    if (!(error instanceof NotLinearError)) throw error;
    throw site.error(
      `the equation is not linear in ${name}: ${describeMisuse(error.node, name)}`,
      `Write old(${name}) there, for its value before the solve. An inner loop can repeat that until it settles.`,
    );
  }
  if (!form || form.coefficients.size === 0) {
    throw site.error(
      `the equation does not depend on ${name}`,
      `Under for, name the field to solve for. Only old(${name}) is its known value.`,
    );
  }
  if (form.coefficients.size > MOST_COUPLINGS) {
    throw site.error(
      `the equation reads ${name} at ${form.coefficients.size} offsets, and the limit is ${MOST_COUPLINGS}`,
    );
  }
  return form;
}

function toleranceOf(
  context: Context,
  { tolerance }: SolveDefinition,
  type: 'f32' | 'f64',
  site: Site,
): Node {
  if (tolerance === undefined) return constant('f64', DEFAULT_TOLERANCE[type]);
  const value = context.constants.live(`tolerance of ${site.path.join(' ')}`, tolerance, site);
  if (context.constants.liesBetween(value, Number.MIN_VALUE, 1 - Number.EPSILON)) return value;
  throw site.error(
    `tolerance must lie between 0 and 1, and is ${context.constants.peek(value)}`,
    `It is relative to the size of the solution, and ${DEFAULT_TOLERANCE[type]} by default.`,
  );
}

/** @param onRead Hears of each read. */
export function solveOf(
  context: Context,
  stated: SolveDefinition,
  site: Site,
  onRead: (field: StatedField, offset: Vector) => void,
): SolveDraft {
  const [{ name, type }, field] = unknownOf(context, stated.for, site.at('for'));
  const cell = context.cellScope('a solve', 'in each step');
  const scope = { ...context.withFields(cell, { seesOld: true, onRead }), hasUnknown: true };
  const known = (root: Node, but?: number): Node =>
    substitute(root, (node) =>
      node.kind === 'current' && node.field !== but
        ? read(node.type, node.field, node.offset)
        : undefined,
    );
  const at = site.at('solve');
  const equation = known(context.expression(scope, stated.solve, at, 'other'), field);
  const { coefficients, rest, sum } = formOf(
    imbalanceOf(equation, context.real, at),
    field,
    name,
    at,
  );
  const where = context.expression(scope, stated.where ?? 1, site.at('where'), 'other');
  const { piece } = scope;
  piece.guard &&= known(piece.guard);
  return {
    kind: 'solve',
    piece,
    field,
    couplings: [...coefficients]
      .filter(([key]) => key !== String(ZERO))
      .map(([key, coefficient]) => ({ offset: offsetIn(key), coefficient })),
    rowSum: sum,
    rightSide: negative(rest),
    magnitude: magnitudeOf(rest),
    where: convert('bool', known(where)),
    tolerance: toleranceOf(context, stated, type as 'f32' | 'f64', site.at('tolerance')),
  };
}

/**
 * A right side may be a field that an earlier stage has worked out, such as a divergence. Its
 * rounding is then that of the stage's terms.
 */
function withEarlierTerms(magnitude: Node, earlier: ReadonlyMap<number, Node>): Node {
  return substitute(magnitude, (node) => {
    const cell = node.kind === 'call' && node.name === 'fabs' ? operand(node, 0) : undefined;
    const value = cell?.kind === 'read' && !cell.offset.some(Boolean) && earlier.get(cell.field);
    return value && value.type === node.type ? plus(node, magnitudeOf(value)) : undefined;
  });
}

/** The phases with each solve's boundary rules folded in, and its fixed layers kept. */
export function withSolvesCompleted(
  phases: readonly Phase[],
  grid: Pick<Model, 'shape' | 'fields'>,
  earlier = new Map<number, Node>(),
): Phase[] {
  return phases.map((phase): Phase => {
    if (phase.kind === 'loop')
      return { ...phase, body: withSolvesCompleted(phase.body, grid, earlier) };
    if (phase.kind === 'stage' && !phase.points) {
      for (const { field, value } of phase.updates)
        if (isFloat(value.type)) earlier.set(field, value);
    }
    if (phase.kind !== 'solve') return phase;
    const { kind, field, couplings, rowSum, rightSide, tolerance } = phase;
    const magnitude = withEarlierTerms(phase.magnitude, earlier);
    const where = both(phase.where, not(isInFixedLayer(grid.fields[field]!)));
    earlier.delete(field);
    return foldBoundaries(grid, {
      kind,
      field,
      couplings,
      rowSum,
      rightSide,
      magnitude,
      where,
      tolerance,
    });
  });
}
