/**
 * A few points are compiled into the last stage, which lets params move them. Any more are data to a
 * stage of their own, which visits only their cells.
 */
import {
  call,
  constant,
  convert,
  lookup,
  make,
  operation,
  place,
  read,
  select,
} from '../../../ir/graph/build.js';
import { isFloat, type Node } from '../../../ir/graph/node.js';
import { nodesOf } from '../../../ir/graph/walk.js';
import { valueTypeOf, type Field } from '../../../ir/model.js';
import { widthsOf, type PointSet } from '../../../ir/points.js';
import { AXES, groupBy, ZERO, type Axis, type PerAxis } from '../../../ir/space.js';
import type { SourceDefinition } from '../../file/definition.js';
import type { Site } from '../../file/site.js';
import { counted, suggest } from '../../file/wording.js';
import { int } from '../../lower/cells.js';
import { add, like, multiply, subtract } from '../../lower/lane-functions.js';
import { both, roundToEven } from '../../lower/operators.js';
import type { Piece } from '../audit.js';
import { refuseNeighbours, type Context } from '../context.js';
import { makeTable } from '../tables.js';
import { merged, patternOf } from './alike.js';
import { isMoving, movingSpread, type Spread } from './moving.js';
import type { Places } from './places.js';
import { extentOf } from './probes.js';
import { ON_CELL, pointSetOf, RADIUS } from './weights.js';

const MOST_COMPILED = 4;

/** Of all points together. Each takes 16 bytes, on the host and on the device. */
const MOST_CELLS = 2 ** 26;

export interface Source {
  /** The model's index. */
  readonly field: number;
  /** What is added, before it is spread. It may read fields at offset 0. */
  readonly amount: Node;
  /** Of the amount, and 0 away from the source. */
  readonly guard: Node | undefined;
  /** The field's value once an amount is added. */
  add(value: Node, amount: Node): Node;
}

export interface Sources {
  readonly all: readonly Source[];
  /** Where they need a stage of their own. */
  readonly points?: readonly PointSet[];
}

/** A source of one point, whose place is a fixed graph. */
interface Lone {
  readonly stated: SourceDefinition;
  readonly site: Site;
  readonly point: PerAxis<Node>;
  readonly radius: number;
}

/** In a stage of sources, a field's cell as earlier points have left it. */
export function totalOf(fields: readonly Field[], field: number): Node {
  const type = valueTypeOf(fields[field]!.type);
  return make({ kind: 'point', part: 'total' }, type, [read(type, field, ZERO)]);
}

function fieldOf({ fields }: Context, stated: SourceDefinition, site: Site): number {
  const field = fields.find(({ name }) => name === stated.field);
  if (!field) {
    const names = fields.map(({ name }) => name);
    const hint = suggest(stated.field, names, 'fields');
    throw site.at('field').error(`there is no field ${stated.field}`, hint);
  }
  const index = field.indices[stated.component ?? (field.components ? -1 : 0)];
  if (index !== undefined) return index;
  throw site
    .at('component')
    .error(
      `${field.name} has ${counted(field.components ?? 0, 'component')}`,
      field.components ? `Give a component from 0 to ${field.components - 1}.` : 'Leave it out.',
    );
}

function amountOf(
  context: Context,
  stated: SourceDefinition,
  site: Site,
  point: Node,
): { amount: Node; piece: Piece } {
  const scope = context.withFields(context.cellScope('a source', 'in each step'), {
    onRead: refuseNeighbours('a source'),
  });
  const own = context.globals.kinds.has('point') ? [] : [{ name: 'point', cells: [point] }];
  const amount = context.realValue(
    { ...scope, variables: [...scope.variables, ...own] },
    stated.add,
    site.at('add'),
  );
  return { amount, piece: scope.piece };
}

function sourceOf(
  context: Context,
  index: number,
  isHere: Node,
  weight: Node,
  amount: Node,
  guard?: Node,
): Source {
  const field = context.fields.find(({ indices }) => indices.includes(index))!;
  return {
    field: index,
    amount,
    guard: guard && select(isHere, guard, int(0)),
    add(value, amount) {
      if (isFloat(value.type)) {
        const sum = operation('fma', weight, amount, convert(context.real, value));
        return select(isHere, context.store(field, sum), value);
      }
      // A real could not hold every value of a 32-bit field, so the share is rounded first.
      const share = convert('i32', roundToEven(operation('multiply', weight, amount)));
      const sum = operation('add', value, convert(value.type, share));
      return select(isHere, context.store(field, sum), value);
    },
  };
}

/** The code is the same wherever the point lies. */
function linearSpread({ padding, real }: Context, coordinate: Node, axis: Axis): Spread {
  const position = add(coordinate, like(coordinate, padding.low[axis]));
  const below = call('floor', 'f64', [add(position, like(position, ON_CELL))]);
  const rest = subtract(position, below);
  const far = select(operation('less', like(rest, ON_CELL), rest), rest, like(rest, 0));
  const [low, more] = [convert('i32', below), convert('u32', convert('bool', far))];
  const near = subtract(like(far, 1), far);
  return {
    isNear: operation('lessEqual', convert('u32', subtract(place(axis), low)), more),
    bounds: both(
      operation('lessEqual', low, place(axis)),
      operation('lessEqual', place(axis), add(low, convert('i32', more))),
    ),
    weight: select(operation('equal', place(axis), low), convert(real, near), convert(real, far)),
  };
}

function compiled(
  context: Context,
  fields: readonly Field[],
  { stated, site, point, radius }: Lone,
): Source {
  const field = fieldOf(context, stated, site);
  const spreads = AXES.slice(0, context.domain.rank).map((axis) => {
    const moves = isMoving(context, [point[axis]]);
    return radius === RADIUS.linear && !moves
      ? linearSpread(context, point[axis], axis)
      : movingSpread(context, point[axis], axis, radius, fields[field]!.boundary[axis]);
  });
  const { amount, piece } = amountOf(context, stated, site, int(0));
  piece.extents = [{ where: spreads.map(({ bounds }) => bounds).reduce(both), isMovable: true }];
  const isNear = spreads.map((spread) => spread.isNear).reduce(both);
  const weight = spreads.map((spread) => spread.weight).reduce((a, b) => multiply(a, b));
  return sourceOf(context, field, isNear, weight, amount, piece.guard);
}

function asData(
  context: Context,
  places: Places,
  fields: readonly Field[],
  list: readonly SourceDefinition[],
): Sources {
  const { shape, padding, real } = context;
  let cells = 0;
  const sets = list.map((stated, number) => {
    const site = context.site.at('sources', number);
    const field = fieldOf(context, stated, site);
    const lattice = { shape, padding: padding.low, boundary: fields[field]!.boundary };
    const points = pointSetOf(places.all(stated, site), places.radiusOf(stated), lattice);
    cells += widthsOf(points).reduce((product, width) => product * width, points.count);
    if (cells > MOST_CELLS) {
      throw site.error(
        `the sources are spread over ${cells} cells, and the limit is ${MOST_CELLS}`,
        'Take fewer points, or weights: linear.',
      );
    }
    const index =
      points.count > 1
        ? make({ kind: 'point', part: 'index', count: points.count }, 'i32')
        : int(0);
    const { amount, piece } = amountOf(context, stated, site, index);
    const looksAtPlace =
      nodesOf(
        'place',
        piece.claims.flatMap(({ value, condition }) => [value, condition]),
      ).length > 0;
    if (looksAtPlace) piece.extents = [extentOf(points, shape)];
    return { number, field, points, roots: piece.guard ? [amount, piece.guard] : [amount] };
  });

  const kinds = [...groupBy(sets, ({ field, roots }) => `${field} ${patternOf(roots)}`).values()];
  const set = make({ kind: 'point', part: 'set' }, 'i32');
  const numbers = new Int32Array(sets.length);
  kinds.forEach((alike, kind) => alike.forEach(({ number }) => (numbers[number] = kind)));
  const kindOfSet = lookup({ ...makeTable('source_kinds', 'i32', numbers), isData: true }, set);
  const all = kinds.map((alike, kind) => {
    const [amount, guard] = merged(new Map(alike.map(({ number, roots }) => [number, roots])), set);
    const isHere =
      kinds.length > 1 ? operation('equal', kindOfSet, int(kind)) : constant('bool', 1);
    return sourceOf(
      context,
      alike[0]!.field,
      isHere,
      make({ kind: 'point', part: 'weight' }, real),
      amount!,
      guard,
    );
  });
  return { all, points: sets.map(({ points }) => points) };
}

/** Writes outside a field's layers are dropped, so a source that lies in none would do nothing. */
function checkLayers(
  context: Context,
  places: Places,
  fields: readonly Field[],
  stated: SourceDefinition,
  site: Site,
): void {
  const { within } = fields[fieldOf(context, stated, site)]!;
  const { size, isAssumed } = context.domain;
  if (!within || isAssumed) return;
  // A lone point's place is not pinned, so that params and gradients can still move it.
  const lone = places.live('', stated, site);
  const cells = lone ? new Float64Array() : places.all(stated, site);
  const missesLayers = (axis: Axis): boolean => {
    const least = within.low[axis] > 0 ? 0 : -Infinity;
    const most = within.high[axis] > 0 ? size[axis] - 1 : Infinity;
    return lone
      ? context.constants.liesBetween(lone[axis], least, most)
      : cells.every((cell, index) => index % 3 !== axis || (cell >= least && cell <= most));
  };
  if (!AXES.every(missesLayers)) return;
  throw site.error(
    `this source would add nothing, since it lies outside the padding that ${stated.field} lives in`,
    `Move it there, or remove the within of ${stated.field}.`,
  );
}

export function sourcesOf(context: Context, places: Places, fields: readonly Field[]): Sources {
  const list = context.stencil.definition.sources ?? [];
  list.forEach((stated, number) =>
    checkLayers(context, places, fields, stated, context.site.at('sources', number)),
  );
  const lone = (list.length <= MOST_COMPILED ? list : []).flatMap((stated, number): Lone | [] => {
    const [site, radius] = [context.site.at('sources', number), places.radiusOf(stated)];
    const mayCompile = radius === RADIUS.linear || context.globals.unknowns;
    const point = mayCompile && places.live(`source ${number}`, stated, site);
    return point ? { stated, site, point, radius } : [];
  });
  const gains =
    lone.every(({ radius }) => radius === RADIUS.linear) ||
    lone.some(({ point }) => isMoving(context, point));
  if (lone.length < list.length || !gains) return asData(context, places, fields, list);
  return { all: lone.map((source) => compiled(context, fields, source)) };
}
