/**
 * A solve transposes to a solve. With `A p = b` and the cotangent λ of `p`, the multiplier μ has
 * `Aᵀ μ = λ`, and all else takes its share of `μ · (b - A p)`.
 */
import {
  call,
  constant,
  convert,
  operation,
  place,
  read,
  select,
  sizePlus,
} from '../graph/build.js';
import type { Node } from '../graph/node.js';
import { shifted } from '../graph/shift.js';
import { cellsIn } from '../graph/walk.js';
import {
  labelOf,
  valueTypeOf,
  type FaceRule,
  type Faces,
  type Stage,
  type Update,
} from '../model.js';
import type { Solve } from '../solve/system.js';
import { absolute, isAbsent, negative, plus, product, ROUNDOFF } from '../solve/terms.js';
import { AXES, perAxis, ZERO, type Vector } from '../space.js';
import type { Extension } from './extension.js';
import { allOf } from './shares.js';
import type { Transpose, Transposer } from './transpose.js';

/** Units of roundoff, of the coefficients' sizes, within which a column's sum is that of its row. */
const CANCELLED = 8;

export interface SolveTranspose {
  readonly transpose: Transpose;
  /** The field in which it expects the solution. */
  readonly solution: number;
}

/** Looks at graphs from a neighbour, where they are 0 beyond the grid. */
class Neighbours {
  /** Those that read fields are stored, since a field need not wrap where the unknown does. */
  readonly stored = new Map<Node, Update>();

  constructor(
    private readonly extension: Extension,
    private readonly field: number,
  ) {}

  at(root: Node, offset: Vector): Node {
    const { extension, stored, field } = this;
    if (cellsIn([root]).length > 0) {
      if (!stored.has(root))
        stored.set(root, { field: extension.scratch(stored.size, field, false), value: root });
      return extension.read(stored.get(root)!.field, offset);
    }
    const periods = extension.periodsOf(field);
    const isInside = AXES.filter((axis) => offset[axis] !== 0 && !periods[axis]).map((axis) =>
      operation(
        'not',
        offset[axis] < 0
          ? operation('lessEqual', place(axis), constant('i32', -offset[axis] - 1))
          : operation('lessEqual', sizePlus(axis, -offset[axis]), place(axis)),
      ),
    );
    return select(allOf(isInside), shifted(root, offset, periods), constant(root.type, 0));
  }
}

/**
 * @param share The weight of each cell's row with which the solver makes the matrix symmetric, if it
 * can. The solve is for `μ / share`, which then has the very same matrix.
 */
export function transposeSolve(
  extension: Extension,
  transposer: Transposer,
  solve: Solve,
  share: Node,
): SolveTranspose {
  const { real, fields } = extension.forward;
  const { field, rowSum, couplings } = solve;
  const zero = constant(real, 0);
  const own = fields[field]!;
  const kept = (face: FaceRule): FaceRule => ({
    rule: face.rule === 'wrap' || face.rule === 'mirror' ? face.rule : 'nearest',
  });
  const boundary = perAxis((axis): Faces => [
    kept(own.boundary[axis][0]),
    kept(own.boundary[axis][1]),
  ]);
  const multiplier = extension.field(`${labelOf(own)} multiplier`, { boundary });
  const solution = extension.field(`${labelOf(own)} solution`, {
    boundary,
    type: own.type,
    within: own.within,
  });
  const cotangent = extension.cotangentOf(field);

  const size = couplings.map(({ coefficient }) => absolute(coefficient)).reduce(plus, zero);
  const isFree = operation(
    'and',
    solve.where,
    operation('notEqual', plus(size, absolute(rowSum)), zero),
  );
  const ifFree = (value: Node): Node => select(isFree, value, zero);
  const given = new Map(couplings.map(({ offset, coefficient }) => [String(offset), coefficient]));
  const opposite = (offset: Vector): Vector => perAxis((axis) => -offset[axis] || 0);
  const offsets = new Map(
    couplings
      .flatMap(({ offset }) => [offset, opposite(offset)])
      .map((offset) => [String(offset), offset]),
  );
  const neighbours = new Neighbours(extension, field);
  const column = [...offsets.values()].map((offset) => {
    const theirs = given.get(String(opposite(offset)));
    const entry = theirs ? neighbours.at(ifFree(product(share, theirs)), offset) : zero;
    const ours = given.get(String(offset)) ?? zero;
    // The multiplier is 0 in a cell that is held, so the row may as well keep its own coefficient there.
    const isThere = operation('notEqual', neighbours.at(ifFree(constant(real, 1)), offset), zero);
    return {
      offset,
      entry,
      ours,
      coefficient: select(isThere, operation('divide', entry, share), ours),
    };
  });
  const surplus = column
    .map(({ coefficient, ours }) => plus(coefficient, negative(ours)))
    .reduce(plus, zero);
  const noise = product(constant(real, CANCELLED * ROUNDOFF[real]), size);
  const rightSide = operation('divide', extension.read(cotangent), share);
  const transposed: Solve = {
    ...solve,
    field: multiplier,
    where: isFree,
    couplings: column
      .filter(({ coefficient }) => !isAbsent(coefficient))
      .map(({ offset, coefficient }) => ({ offset, coefficient })),
    rowSum: plus(rowSum, select(operation('less', noise, absolute(surplus)), surplus, zero)),
    rightSide,
    // The mean that the solve took out of its solution is rightly taken out of the cotangent.
    magnitude: product(call('fabs', real, [rightSide]), constant(real, 1 / ROUNDOFF[real])),
  };

  const stage = (updates: readonly Update[]): Stage[] => [{ kind: 'stage', updates }];
  const pulled = column.map(({ offset, entry }) =>
    negative(product(entry, extension.read(multiplier, offset))),
  );
  const ofHeld = select(isFree, zero, pulled.reduce(plus, extension.read(cotangent)));
  const solved = (offset: Vector): Node =>
    convert(real, read(valueTypeOf(own.type), solution, offset));
  const imbalance = couplings
    .map(({ offset, coefficient }) =>
      product(coefficient, operation('subtract', solved(offset), solved(ZERO))),
    )
    .reduce(plus, plus(product(rowSum, solved(ZERO)), negative(solve.rightSide)));
  const seed = transposer.seed(imbalance, negative(product(share, extension.read(multiplier))), [
    isFree,
  ]);
  const transpose = [
    stage([...neighbours.stored.values(), { field: multiplier, value: zero }]),
    transposed,
    stage([{ field: cotangent, value: ofHeld }]),
    ...transposer.of([seed]),
  ];
  return { transpose, solution };
}
