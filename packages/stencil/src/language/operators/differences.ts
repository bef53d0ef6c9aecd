/** Derivatives as sums of shifted graphs. */
import { constant, convert, operation, place, select, sizePlus } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { shifted, type Periods } from '../../ir/graph/shift.js';
import { cellsIn, inOrder } from '../../ir/graph/walk.js';
import { operatorScale } from '../../ir/passes/scales.js';
import { perAxis, range, withComponent, ZERO, type Axis, type Vector } from '../../ir/space.js';
import { int } from '../lower/cells.js';
import { add, like, multiply, subtract } from '../lower/lane-functions.js';
import { either } from '../lower/operators.js';
import { isDrawn } from '../lower/random.js';
import type { Grid } from './grid.js';
import { SCHEMES, termWeights, type Scheme } from './schemes.js';

/** How many cells from the low face and the high one an operand is itself at most one cell outside. */
type Margins = readonly [low: number, high: number];

export interface Setting {
  readonly grid: Grid;
  readonly order: number;
  /** Those of the grid. */
  readonly axes: readonly Axis[];
  spacing(axis: Axis): Node;
  areEqual(a: Node, b: Node): boolean;
  /** A graph as it would be with all its operators at order 2. */
  narrowest(node: Node): Node;
}

/** Places wrap along with the fields that stand beside them. Random numbers do so with any field. */
export function periodsOf({ fields, shape }: Grid, operands: readonly Node[]): Periods {
  const beside = inOrder(operands).some(isDrawn)
    ? fields
    : cellsIn(operands).map(({ field }) => fields[field]);
  return perAxis((axis) =>
    beside.some((field) => field?.face(axis, 0)?.rule === 'wrap') ? shape[axis] : undefined,
  );
}

/** The operators on some operands. */
export class Differences {
  /** Each offset at which the operands have been taken. */
  readonly offsets: Vector[] = [];
  /** Whether an operator has narrowed beside a wall. */
  narrows = false;
  private readonly periods: Periods;

  constructor(
    private readonly setting: Setting,
    operands: readonly Node[],
  ) {
    this.periods = periodsOf(setting.grid, operands);
  }

  shift(operand: Node, offset: Vector): Node {
    this.offsets.push(offset);
    return shifted(operand, offset, this.periods);
  }

  /** The sum of a derivative along each of some axes. */
  derivative(scheme: Scheme, operand: Node, axes: readonly Axis[]): Node {
    const groups = this.alike(axes, (axis) => !this.hasWall(operand, axis));
    return sum(
      operand,
      groups.map((group) => this.along(scheme, operand, group)),
    );
  }

  advect(operand: Node, velocities: readonly Node[]): Node {
    const terms = this.setting.axes.map((axis) => {
      const velocity = velocities[axis]!;
      if (velocity === like(velocity, 0)) return undefined;
      const slope = select(
        operation('less', like(velocity, 0), velocity),
        this.along(SCHEMES.fromLow, operand, [axis]),
        this.along(SCHEMES.fromHigh, operand, [axis]),
      );
      return multiply(velocity, slope);
    });
    return sum(
      operand,
      terms.filter((term) => term !== undefined),
    );
  }

  /** Both cells of a face work out the same flux through it, so that nothing is lost. */
  divGrad(coefficient: Node, operand: Node): Node {
    const isUniform = inOrder([coefficient]).every(
      ({ kind }) => kind !== 'read' && kind !== 'current' && kind !== 'place',
    );
    const flux = (axis: Axis, low: number): Node => {
      const [here, next] = [this.at(operand, axis, low), this.at(operand, axis, low + 1)];
      if (isUniform) return subtract(next, here);
      const mean = halfHarmonicMean(
        this.at(coefficient, axis, low),
        this.at(coefficient, axis, low + 1),
      );
      return multiply(mean, subtract(next, here));
    };
    const parts = this.alike(this.setting.axes).map((group) => {
      const outflows = group.map((axis) => subtract(flux(axis, 0), flux(axis, -1)));
      return this.scaled(outflows.reduce(add), isUniform ? 1 : 2, group[0]!, 2);
    });
    return isUniform ? multiply(coefficient, sum(operand, parts)) : sum(operand, parts);
  }

  private at(operand: Node, axis: Axis, distance: number): Node {
    return this.shift(operand, withComponent(ZERO, axis, distance));
  }

  /** Axes with one spacing share their weights. */
  private alike(axes: readonly Axis[], mayShare: (axis: Axis) => boolean = () => true): Axis[][] {
    const { spacing, areEqual } = this.setting;
    const groups: Axis[][] = [];
    for (const axis of axes) {
      const fits = ([other]: Axis[]): boolean =>
        mayShare(axis) && mayShare(other!) && areEqual(spacing(axis), spacing(other!));
      if (!groups.find(fits)?.push(axis)) groups.push([axis]);
    }
    return groups;
  }

  private along(scheme: Scheme, operand: Node, axes: readonly Axis[]): Node {
    const radius = this.setting.order / 2;
    const terms = scheme.terms(radius).map(([first, second]) => {
      const cells = axes.flatMap((axis) => [
        this.at(operand, axis, first),
        this.at(operand, axis, second),
      ]);
      if (scheme.derivative === 1) return subtract(cells[0]!, cells[1]!);
      const pairs = axes.map((_, index) => add(cells[2 * index]!, cells[2 * index + 1]!));
      return subtract(pairs.reduce(add), multiply(like(operand, cells.length), operand));
    });
    // With the first weight taken out, the first term needs no product.
    const full = termWeights(scheme, radius);
    const relative = (weight = 0): Node => like(operand, weight / full[0]!);
    let weights = full.map((weight) => relative(weight));
    const margins = this.marginsOf(operand, axes[0]!);
    for (const smaller of range(radius).slice(1).reverse()) {
      const isCramped = cramped(axes[0]!, margins, scheme.span(smaller + 1));
      if (isCramped.kind === 'constant') continue;
      const narrow = termWeights(scheme, smaller);
      weights = weights.map((wide, term) => select(isCramped, relative(narrow[term]), wide));
      this.narrows = true;
    }
    const total = terms.map((term, index) => multiply(weights[index]!, term)).reduce(add);
    return this.scaled(total, full[0]!, axes[0]!, scheme.derivative);
  }

  private scaled(value: Node, weight: number, axis: Axis, power: 1 | 2): Node {
    const step = this.setting.spacing(axis);
    const scale = operation(
      'divide',
      constant('f64', weight),
      power > 1 ? multiply(step, step) : step,
    );
    return multiply(convert(value.type, operatorScale(scale)), value);
  }

  private hasWall(operand: Node, axis: Axis): boolean {
    return this.setting.order > 2 && this.marginsOf(operand, axis).some(Number.isFinite);
  }

  private marginsOf(operand: Node, axis: Axis): Margins {
    const { grid, narrowest } = this.setting;
    const cells = cellsIn([narrowest(operand)]);
    const marginAt = (side: 0 | 1): number =>
      cells.reduce((most, { field, offset }) => {
        const layers = grid.fields[field]?.face(axis, side)?.wall ?? -Infinity;
        return Math.max(most, layers + (side ? offset[axis] : -offset[axis]));
      }, -Infinity);
    return [marginAt(0), marginAt(1)];
  }
}

const sum = (operand: Node, terms: readonly Node[]): Node =>
  terms.length > 0 ? terms.reduce(add) : like(operand, 0);

/** Holds where a span would reach more than one cell past a wall. */
function cramped(axis: Axis, [low, high]: Margins, [first, last]: readonly [number, number]): Node {
  const never = constant('bool', 0);
  return either(
    Number.isFinite(low) ? operation('lessEqual', place(axis), int(low - first - 2)) : never,
    Number.isFinite(high)
      ? operation('lessEqual', sizePlus(axis, 1 - high - last), place(axis))
      : never,
  );
}

/** With no product of the two, which would underflow for a permeability in square metres. */
function halfHarmonicMean(a: Node, b: Node): Node {
  const total = add(a, b);
  const divisor = select(operation('equal', total, like(a, 0)), like(a, 1), total);
  return multiply(a, operation('divide', b, divisor));
}
