/** A field at a place that is computed as the run goes, with linear weights. */
import { call, constant, convert, make, operation, place, sizePlus } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { shifted } from '../../ir/graph/shift.js';
import { perAxis, type Axis } from '../../ir/space.js';
import { int } from '../lower/cells.js';
import { add, like, multiply, subtract } from '../lower/lane-functions.js';
import { larger, not, smaller } from '../lower/operators.js';
import type { Grid, GridField } from './grid.js';

/** Where a place lies along one axis. */
interface Straddle {
  /** An `i32`: the offset of the lower of its two cells. */
  readonly low: Node;
  readonly fraction: Node;
  /** The most that either cell is away. */
  readonly reach: number;
  /** A `bool`, where the place must be within that. */
  readonly isNear?: Node;
}

const floorOf = (value: Node): Node => call('floor', value.type, [value]);

/** The size less `gap`, times `times`: after so many cells, the field and its images repeat. */
function periodOf(field: GridField, axis: Axis): { times: number; gap: number } | undefined {
  const [low, high] = [field.face(axis, 0), field.face(axis, 1)];
  if (!low || low.rule !== high?.rule || low.hasValue || high.hasValue) return undefined;
  if (low.rule === 'wrap') return { times: 1, gap: 0 };
  if (low.rule === 'reflect' || low.rule === 'odd') return { times: 2, gap: 0 };
  return low.rule.endsWith('mirror') ? { times: 2, gap: 1 } : undefined;
}

function straddle({ shape, origin }: Grid, field: GridField, axis: Axis, at: Node): Straddle {
  const own = subtract(place(axis), int(origin[axis]));
  const period = periodOf(field, axis);
  if (field.reach === undefined && period && shape[axis] > period.gap) {
    const whole = floorOf(at);
    const length = multiply(int(period.times), sizePlus(axis, -period.gap));
    const low = operation('remainder', subtract(convert('i32', whole), own), length);
    return { low, fraction: subtract(at, whole), reach: period.times * shape[axis] };
  }
  const isLevelOutside = ([0, 1] as const).every((side) =>
    ['nearest', 'fixed', 'value'].includes(field.face(axis, side)?.rule ?? ''),
  );
  const reach = field.reach ?? 2 * shape[axis];
  const cells = field.reach === undefined ? multiply(int(2), sizePlus(axis)) : int(reach);
  const [least, most] = [subtract(own, cells), add(own, cells)].map((end) =>
    convert(at.type, end),
  ) as [Node, Node];
  const whole = smaller(larger(floorOf(at), least), subtract(most, like(at, 1)));
  // Left as it is, NaN shows in the result.
  const fraction = subtract(at, whole);
  const low = subtract(convert('i32', whole), own);
  if (field.reach === undefined && isLevelOutside) return { low, fraction, reach };
  const isFar = operation('or', operation('less', at, least), operation('less', most, at));
  return { low, fraction, reach, isNear: not(isFar) };
}

export interface Sample {
  readonly value: Node;
  /** What must hold along each axis. */
  readonly limits: readonly { readonly reach: number; readonly isNear: Node }[];
}

/**
 * @param own The field at the cell itself, as a `real`.
 * @param places One for each of the grid's axes.
 */
export function sample(grid: Grid, field: GridField, own: Node, places: readonly Node[]): Sample {
  const along = places.map((at, axis) => straddle(grid, field, axis as Axis, at));
  const corners = [-1, 1].map((sign) =>
    shifted(
      own,
      perAxis((axis) => sign * (along[axis]?.reach ?? 0) || 0),
      perAxis(() => undefined),
    ),
  );
  const between = (offsets: readonly Node[]): Node => {
    const next = along[offsets.length];
    if (!next) {
      const all = perAxis((axis) => offsets[axis] ?? constant('i32', 0));
      return make({ kind: 'gather' }, own.type, [...all, ...corners]);
    }
    // A place that is no number gives any cell within reach.
    const low = call('clamp', 'i32', [
      next.low,
      ...boundsOf(next, grid, offsets.length as Axis, field),
    ]);
    const [a, b] = [between([...offsets, low]), between([...offsets, add(low, int(1))])];
    return add(a, multiply(next.fraction, subtract(b, a)));
  };
  const limits = along.flatMap(({ reach, isNear }) => (isNear ? [{ reach, isNear }] : []));
  return { value: between([]), limits };
}

/** In terms of the size where they follow from it, so that another size needs no build. */
function boundsOf({ reach }: Straddle, { shape }: Grid, axis: Axis, field: GridField): Node[] {
  const cells =
    field.reach === undefined ? multiply(int(reach / shape[axis]), sizePlus(axis)) : int(reach);
  return [operation('negate', cells), subtract(cells, int(1))];
}
