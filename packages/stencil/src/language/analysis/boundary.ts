/** Boundary rules, face by face, and the layers that `fixed` keeps. */
import type { BoundaryRule, Expression } from '../file/definition.js';
import type { Site } from '../file/site.js';
import { counted } from '../file/wording.js';
import {
  constant,
  convert,
  operation,
  place,
  read,
  select,
  sizePlus,
  valueOf,
} from '../../ir/graph/build.js';
import { isFloat, type Node, type NodeOf } from '../../ir/graph/node.js';
import { cellAt, int } from '../lower/cells.js';
import { add, multiply, subtract } from '../lower/lane-functions.js';
import { either } from '../lower/operators.js';
import { valueTypeOf, type FaceRule, type Faces, type Field } from '../../ir/model.js';
import { AXES, AXIS_NAMES, perAxis, range, ZERO, type Axis, type Vector } from '../../ir/space.js';
import type { Piece } from './audit.js';
import type { Context, StatedField } from './context.js';
import { faceName, isByFace, settingAt, type Side } from './domain.js';
import type { RunningScope } from './scope.js';

const SPELLINGS = {
  periodic: 'wrap',
  'zero-gradient': 'nearest',
  outflow: 'nearest',
  wrap: 'wrap',
  nearest: 'nearest',
  reflect: 'reflect',
  mirror: 'mirror',
  odd: 'odd',
  'odd-mirror': 'odd-mirror',
} as const;

const NEAREST: FaceRule = { rule: 'nearest' };

/** A rule for any component of a field, given the field's largest offset along the face's axis. */
type RuleFor = (component: number, reach: number, axis: Axis, side: Side) => FaceRule;

export function ruleNameOf(rule: BoundaryRule): FaceRule['rule'] {
  if (typeof rule === 'number') return 'value';
  if (typeof rule === 'string') return rule === 'fixed' ? rule : SPELLINGS[rule];
  return 'gradient' in rule ? 'reflect' : (Object.keys(rule)[0] as FaceRule['rule']);
}

function gradientRule(
  context: Context,
  field: StatedField,
  stated: Expression,
  site: Site,
  scope: RunningScope,
): RuleFor {
  if (!isFloat(field.valueType)) {
    throw site.keyError(
      `${field.name} holds integers, so it cannot have a gradient`,
      'Make it f32.',
    );
  }
  const slopes = context.fieldValues(scope, field, stated, site);
  return (component, _, axis, side) => {
    const [slope, step] = [cellAt(slopes, component), context.grid.spacing(axis)];
    if (!step)
      throw site.keyError(
        `gradient needs the spacing d${AXIS_NAMES[axis]}, but that name is no param`,
      );
    if (valueOf(slope) === 0) return { rule: 'reflect' };
    const past = side === 0 ? place(axis) : subtract(place(axis), sizePlus(axis));
    const cells = convert(slope.type, add(add(past, past), int(1)));
    return { rule: 'reflect', rise: multiply(multiply(slope, convert(slope.type, step)), cells) };
  };
}

function resolveRule(
  context: Context,
  field: StatedField,
  rule: BoundaryRule,
  site: Site,
  scope: RunningScope,
): RuleFor {
  if (rule === 'fixed') return (_, reach) => ({ rule, layers: Math.max(reach, 1) });
  if (typeof rule === 'string') return () => ({ rule: SPELLINGS[rule] });
  if (typeof rule === 'number') return resolveRule(context, field, { value: rule }, site, scope);
  if ('fixed' in rule) {
    const layers = context.constants.wholeNumber(rule.fixed, site.at('fixed'), 1);
    return () => ({ rule: 'fixed', layers });
  }
  if ('gradient' in rule)
    return gradientRule(context, field, rule.gradient, site.at('gradient'), scope);
  const [name, expression] =
    'value' in rule
      ? (['value', rule.value] as const)
      : 'odd' in rule
        ? (['odd', rule.odd] as const)
        : (['odd-mirror', rule['odd-mirror']] as const);
  const values = context.fieldValues(scope, field, expression, site.at(name));
  return (component) => {
    const value = cellAt(values, component);
    return name === 'value' ? { rule: name, value } : { rule: name, about: value };
  };
}

function refuseMissingAxes({ domain }: Context, { definition }: StatedField, site: Site): void {
  const { boundary } = definition;
  if (!domain.readRank || domain.takesAnyRank || !isByFace(boundary)) return;
  for (const face of Object.keys(boundary)) {
    if (AXIS_NAMES.slice(domain.rank).some((name) => face.startsWith(name))) {
      const axes = counted(domain.rank, 'axis', 'axes');
      throw site.at(face).keyError(`there is no face ${face}: the grid has ${axes}`);
    }
  }
}

/** The layers that are fixed along an axis, if those are all that it has. */
function frozenLayers({ boundary }: Field, shape: Vector, axis: Axis): number | undefined {
  const layers = boundary[axis].map((face) => (face.rule === 'fixed' ? face.layers : 0));
  return layers[0]! + layers[1]! >= shape[axis] ? Math.max(...layers) : undefined;
}

/** More layers than an ordinary stencil reaches. */
const MANY_LAYERS = 8;

/**
 * `{ fixed: 100 }` reads like a wall at 100 degrees, but counts layers. A thin grid may rightly
 * hold some of its fields still, but not all.
 *
 * @param written The fields that the update assigns to.
 */
export function refuseFrozen(
  context: Context,
  fields: readonly Field[],
  written: ReadonlySet<number>,
): void {
  const frozen = [...written].flatMap((index) => {
    const field = fields[index]!;
    const axis = AXES.find((each) => frozenLayers(field, context.shape, each));
    return axis === undefined
      ? []
      : [{ field, axis, layers: frozenLayers(field, context.shape, axis)! }];
  });
  const fault = frozen.find(({ layers }) => layers > MANY_LAYERS || frozen.length === written.size);
  if (!fault) return;
  const { field, axis, layers } = fault;
  throw context.site
    .at('fields', field.name, 'boundary')
    .error(
      `${field.name} can never change: all its layers along ${AXIS_NAMES[axis]} are fixed`,
      layers > 1
        ? 'In { fixed: N }, N counts layers of cells. For a wall of a given value, write { value: V }.'
        : `Give the grid more cells along ${AXIS_NAMES[axis]}, or that axis another rule, such as nearest.`,
    );
}

/** The code that gives the values beyond one face of a field. */
export interface Outside {
  readonly piece: Piece;
  readonly fields: readonly number[];
  readonly axis: Axis;
  readonly side: Side;
}

/** Tells each face's code at which places it runs: as far out as the field is read. */
export function placeOutsides(
  outsides: readonly Outside[],
  reads: readonly Pick<NodeOf<'read'>, 'field' | 'offset'>[],
  shape: Vector,
): void {
  for (const { piece, fields, axis, side } of outsides) {
    if (piece.claims.length === 0) continue;
    const depth = reads
      .filter(({ field }) => fields.includes(field))
      .reduce((most, { offset }) => Math.max(most, side === 0 ? -offset[axis] : offset[axis]), 0);
    const places = range(depth).map((layer) => (side === 0 ? -1 - layer : shape[axis] + layer));
    piece.extents = [...piece.extents, ...places.map((at) => ({ outside: [axis, at] as const }))];
  }
}

/**
 * The boundary of each component of a field.
 *
 * @param reach The field's largest offset along each axis, in any stage.
 * @param outsides Gets the code of each face.
 */
export function boundariesOf(
  context: Context,
  field: StatedField,
  reach: Vector,
  outsides: Outside[],
): Field['boundary'][] {
  const site = field.site.at('boundary');
  refuseMissingAxes(context, field, site);
  const resolved = new Map<BoundaryRule, { ruleFor: RuleFor; piece: Piece }>();
  const ruleAt = (axis: Axis, side: Side, component: number): FaceRule => {
    const stated = settingAt<BoundaryRule>(field.definition.boundary, site, axis, side);
    if (!stated || axis >= context.domain.rank) return NEAREST;
    let known = resolved.get(stated.setting);
    if (!known) {
      const scope = context.cellScope('a boundary', 'in each step');
      const ruleFor = resolveRule(context, field, stated.setting, stated.site, scope);
      resolved.set(stated.setting, (known = { ruleFor, piece: scope.piece }));
      scope.piece.extents = [];
    }
    if (component === 0) outsides.push({ piece: known.piece, fields: field.indices, axis, side });
    return known.ruleFor(component, reach[axis], axis, side);
  };
  const facesOf = (axis: Axis, component: number): Faces => {
    const faces = [ruleAt(axis, 0, component), ruleAt(axis, 1, component)] as const;
    const [low, high] = faces.map(({ rule }) => rule === 'wrap');
    if (low === high) return faces;
    const [wrapped, other] = low ? ([0, 1] as const) : ([1, 0] as const);
    throw site.error(
      `${faceName(axis, wrapped)} wraps, but ${faceName(axis, other)} does not`,
      `wrap takes both faces of an axis: write ${AXIS_NAMES[axis]}: wrap, or a rule for each face.`,
    );
  };
  return field.indices.map((_, component) => perAxis((axis) => facesOf(axis, component)));
}

export function isInFixedLayer(field: Field): Node {
  const tests = AXES.flatMap((axis) => {
    const [low, high] = field.boundary[axis];
    return [
      low.rule === 'fixed' && operation('lessEqual', place(axis), int(low.layers - 1)),
      high.rule === 'fixed' && operation('lessEqual', sizePlus(axis, -high.layers), place(axis)),
    ];
  });
  return tests.filter((test) => test !== false).reduce(either, constant('bool', 0));
}

/** A field's new value, but its old one in the layers that are fixed. */
export function keepFixedLayers(field: Field, index: number, value: Node): Node {
  return select(isInFixedLayer(field), read(valueTypeOf(field.type), index, ZERO), value);
}
