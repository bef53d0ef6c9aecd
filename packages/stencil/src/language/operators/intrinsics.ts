/** What lowering makes of a call of an operator. */
import type { Span } from '@halocline/compiler';
import { convert, operation, substitute } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { shifted } from '../../ir/graph/shift.js';
import { cellsIn, inOrder, nodesOf } from '../../ir/graph/walk.js';
import {
  AXES,
  AXIS_NAMES,
  perAxis,
  withComponent,
  ZERO,
  type Axis,
  type Vector,
} from '../../ir/space.js';
import { offsetOf } from '../analysis/offsets.js';
import type { Globals, Scope } from '../analysis/scope.js';
import { MAX_REACH } from '../file/schema.js';
import { counted } from '../file/wording.js';
import { cellAt, type Cells } from '../lower/cells.js';
import { claim } from '../lower/claims.js';
import { conditionsOf } from '../lower/flow.js';
import { like } from '../lower/lane-functions.js';
import type { Intrinsic, Machine } from '../lower/machine.js';
import { NotConstantError, refuse } from '../lower/refusal.js';
import { DERIVATIVES, OPERATOR, OPERATORS } from './calls.js';
import { describeOperator } from './describe.js';
import { Differences, periodsOf } from './differences.js';
import type { Grid } from './grid.js';
import { sample } from './sample.js';
import { SCHEMES } from './schemes.js';

interface Call {
  readonly name: string;
  readonly span: Span;
  readonly machine: Machine;
}

type Build = (differences: Differences, operands: Cells) => Node;

/** The operators in one piece of code. */
class Operators {
  /** Each result as it would be at order 2, which decides the layers that are `fixed`. */
  private readonly narrow = new Map<Node, Node>();

  constructor(
    private readonly globals: Globals,
    private readonly grid: Grid,
    private readonly scope: Scope,
  ) {}

  lower(call: Call, args: Cells): Cells {
    const { name, machine, span } = call;
    if (name === 'shift') {
      const stated = args.slice(-AXES.length).map((arg) => machine.pin(arg));
      const offset = perAxis((axis) => offsetOf(cellAt(stated, axis), 'E', span));
      return args.slice(0, -AXES.length).map((lane) => {
        const promoted = lane.type === 'bool' ? convert('i32', lane) : lane;
        return this.apply(call, [promoted], (on, [operand]) => on.shift(operand!, offset));
      });
    }
    const reals = args.map((arg) => convert(this.globals.real, arg));
    if (name === 'sample') return [this.sample(call, reals)];
    const [first, ...others] = reals as [Node, ...Node[]];
    if (name === 'div_grad') return [this.apply(call, reals, (on, [k, e]) => on.divGrad(k!, e!))];
    if (name === 'advect') return [this.apply(call, [first], (on, [e]) => on.advect(e!, others))];
    const { scheme = SCHEMES.second, axis } = DERIVATIVES.get(name) ?? {};
    const axes = axis === undefined ? this.axes : this.along(call, axis);
    return [this.apply(call, reals, (on, [e]) => on.derivative(scheme, e!, axes))];
  }

  /** Last axes of one cell do not count. */
  private get axes(): Axis[] {
    const { rank, size } = this.globals.domain;
    return AXES.slice(0, rank).filter((axis) => axis === 0 || size.slice(axis).some((n) => n > 1));
  }

  private along({ name, span }: Call, axis: Axis): Axis[] {
    const { domain } = this.globals;
    if (this.axes.includes(axis)) return [axis];
    if (domain.takesAnyRank || axis < domain.rank) return [];
    return refuse(
      span,
      `${name} is along ${AXIS_NAMES[axis]}, but the grid has ${counted(domain.rank, 'axis', 'axes')}`,
      'To have it count as 0 there, add rank: any.',
    );
  }

  private readonly narrowest = (root: Node): Node =>
    this.narrow.size === 0 ? root : substitute(root, (node) => this.narrow.get(node));

  private apply(call: Call, operands: Cells, build: Build): Node {
    const { grid, globals, axes, narrowest } = this;
    const { name, span, machine } = call;
    if (operands.some(({ loops }) => loops !== 0)) {
      throw new NotConstantError(
        span,
        `${name} cannot take what changes in a loop that is not unrolled`,
        'Give the loop a constant bound, or apply it after the loop.',
      );
    }
    machine.spend(span);
    const setting = {
      grid,
      axes,
      narrowest,
      spacing: (axis: Axis) =>
        grid.spacing(axis) ??
        refuse(
          span,
          `${name} needs the spacing d${AXIS_NAMES[axis]}, but that name is no param`,
          'Rename what has it.',
        ),
      areEqual: (a: Node, b: Node) =>
        machine.environment.assumptions.holds(operation('equal', a, b)),
    };
    const differences = new Differences({ ...setting, order: grid.order }, operands);
    const result = build(differences, operands);
    if (inOrder([result]).length > MOST_NODES) {
      refuse(
        span,
        `${name} makes this expression too large to build`,
        'Store its operand in a field, in an earlier stage.',
      );
    }
    const narrow = operands.map(narrowest);
    const narrowResult = build(new Differences({ ...setting, order: 2 }, narrow), narrow);
    if (narrowResult !== result) this.narrow.set(result, narrowResult);

    const reads = cellsIn([narrowResult]);
    this.noteReads(span, reads);
    // A higher order may need a rule for a face that order 2 does not look at.
    const sides = cellsIn([result]).flatMap(({ field, offset }) =>
      AXES.map((axis) => ({ field, offset: withComponent(ZERO, axis, Math.sign(offset[axis])) })),
    );
    this.noteReads(span, sides);
    this.shiftClaims(call, operands, differences.offsets);
    if (name !== 'shift')
      globals.findings.operators.add(describeOperator(name, grid.order, differences.narrows));
    return result;
  }

  private noteReads(span: Span, reads: readonly { field: number; offset: Vector }[]): void {
    const { domain } = this.globals;
    const distinct = new Map(reads.map((cell) => [`${cell.field} ${cell.offset}`, cell]));
    for (const { field: index, offset } of distinct.values()) {
      const field = this.grid.fields[index];
      if (!field || !offset.some(Boolean)) continue;
      const lacking = AXES.find((axis) => !field.face(axis, 0) && !field.face(axis, 1));
      if (lacking && offset.slice(lacking).some(Boolean)) domain.doubtRank(lacking);
      if (offset.some((cells) => Math.abs(cells) > MAX_REACH)) {
        refuse(span, `this reads more than ${MAX_REACH} cells away, which is the limit`);
      }
      this.scope.read?.(field.stated, field.component, offset, span);
    }
  }

  /** An index that follows from the cell's place must be in range wherever its operand is taken. */
  private shiftClaims({ machine }: Call, operands: Cells, offsets: readonly Vector[]): void {
    const parts = new Set(inOrder(operands));
    const claims = machine.claims.filter(
      ({ rule, value }) =>
        rule.kind === 'index' &&
        parts.has(value) &&
        cellsIn([value]).length === 0 &&
        nodesOf('place', [value]).length > 0,
    );
    const periods = periodsOf(this.grid, operands);
    const { path } = machine.live;
    const around = new Set(conditionsOf(path));
    for (const offset of new Map(offsets.map((each) => [String(each), each])).values()) {
      for (const { rule, value, condition } of offset.some(Boolean) ? claims : []) {
        // The branches around the operator are taken at this cell, and those in its operand at the other.
        const inner = substitute(condition, (node) =>
          around.has(node) ? like(node, 1) : undefined,
        );
        const [where, index] = [inner, value].map((each) => shifted(each, offset, periods));
        machine.branch(where!, () => claim(machine, rule, index!));
      }
    }
  }

  private sample({ span, machine }: Call, [own, ...places]: Cells): Node {
    const [cell, other] = cellsIn([own!]);
    const field = this.grid.fields[cell!.field]!;
    if (other || own!.loops !== 0) {
      throw new NotConstantError(
        span,
        'sample needs a constant component',
        'Sample each, and then choose.',
      );
    }
    const { axes } = this;
    const sides = axes.flatMap((axis) =>
      [-1, 1].map((side) => ({ field: cell!.field, offset: withComponent(ZERO, axis, side) })),
    );
    this.noteReads(span, sides);
    const { value, limits } = sample(this.grid, field, own!, places.slice(0, axes.length));
    const { name } = this.globals.fields[field.stated]!;
    for (const { reach, isNear } of limits)
      claim(machine, { kind: 'reach', span, name, reach }, isNear);
    if (field.reach === undefined) this.globals.findings.unbounded.add(name);
    this.narrow.set(value, own!);
    return value;
  }
}

/** Operators that nest multiply their operands' sizes. */
const MOST_NODES = 200_000;

export function operatorIntrinsics(globals: Globals, scope: Scope): [string, Intrinsic][] {
  const operators = globals.grid && new Operators(globals, globals.grid, scope);
  return [...OPERATORS.keys()].map((name) => [
    OPERATOR + name,
    (args, span, machine) =>
      operators?.lower({ name, span, machine }, args) ??
      refuse(span, `${name} cannot be used in ${scope.description}`),
  ]);
}
