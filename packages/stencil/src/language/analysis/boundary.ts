/** Boundary rules, face by face, and the layers that `fixed` keeps. */
import type { BoundaryRule } from '../file/definition.js';
import type { Site } from '../file/site.js';
import { counted } from '../file/wording.js';
import { constant, operation, place, read, select } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { cellAt, int } from '../lower/cells.js';
import { either } from '../lower/operators.js';
import { valueTypeOf, type FaceRule, type Faces, type Field } from '../../ir/model.js';
import { AXES, AXIS_NAMES, perAxis, ZERO, type Axis, type Vector } from '../../ir/space.js';
import type { Context, StatedField } from './context.js';
import { faceName, isByFace, settingAt, type Side } from './domain.js';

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
type RuleFor = (component: number, reach: number) => FaceRule;

function resolveRule(
  context: Context,
  field: StatedField,
  rule: BoundaryRule,
  site: Site,
): RuleFor {
  if (rule === 'fixed') return (_, reach) => ({ rule, layers: Math.max(reach, 1) });
  if (typeof rule === 'string') return () => ({ rule: SPELLINGS[rule] });
  if (typeof rule === 'number') return resolveRule(context, field, { value: rule }, site);
  if ('fixed' in rule) {
    const layers = context.constants.wholeNumber(rule.fixed, site.at('fixed'), 1);
    return () => ({ rule: 'fixed', layers });
  }
  const [name, expression] =
    'value' in rule
      ? (['value', rule.value] as const)
      : 'odd' in rule
        ? (['odd', rule.odd] as const)
        : (['odd-mirror', rule['odd-mirror']] as const);
  const scope = context.cellScope('a boundary', 'in a step');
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

/** `{ fixed: 100 }` reads like a wall at 100 degrees, but counts layers. */
function warnIfAllFixed(context: Context, field: StatedField, axis: Axis, faces: Faces): void {
  const layers = faces.reduce((sum, face) => sum + (face.rule === 'fixed' ? face.layers : 0), 0);
  if (layers < context.shape[axis]) return;
  const warning = field.site
    .at('boundary')
    .warning(
      `${field.name} can never change: all its layers along ${AXIS_NAMES[axis]} are fixed`,
      'In { fixed: N }, N counts layers of cells. For a wall of a given value, write { value: V }.',
    );
  context.globals.findings.warnings.add(warning);
}

/**
 * The boundary of each component of a field.
 *
 * @param reach The field's largest offset along each axis, in any stage.
 */
export function boundariesOf(
  context: Context,
  field: StatedField,
  reach: Vector,
): Field['boundary'][] {
  const site = field.site.at('boundary');
  refuseMissingAxes(context, field, site);
  const resolved = new Map<BoundaryRule, RuleFor>();
  const ruleAt = (axis: Axis, side: Side, component: number): FaceRule => {
    const stated = settingAt<BoundaryRule>(field.definition.boundary, site, axis, side);
    if (!stated || axis >= context.domain.rank) return NEAREST;
    const ruleFor =
      resolved.get(stated.setting) ?? resolveRule(context, field, stated.setting, stated.site);
    resolved.set(stated.setting, ruleFor);
    return ruleFor(component, reach[axis]);
  };
  const facesOf = (axis: Axis, component: number): Faces => {
    const faces = [ruleAt(axis, 0, component), ruleAt(axis, 1, component)] as const;
    const [low, high] = faces.map(({ rule }) => rule === 'wrap');
    warnIfAllFixed(context, field, axis, faces);
    if (low === high) return faces;
    const [wrapped, other] = low ? ([0, 1] as const) : ([1, 0] as const);
    throw site.error(
      `${faceName(axis, wrapped)} wraps, but ${faceName(axis, other)} does not`,
      `wrap takes both faces of an axis: write ${AXIS_NAMES[axis]}: wrap, or a rule for each face.`,
    );
  };
  return field.indices.map((_, component) => perAxis((axis) => facesOf(axis, component)));
}

/** A field's new value, but its old one in the layers that are fixed. */
export function keepFixedLayers(field: Field, index: number, shape: Vector, value: Node): Node {
  const tests = AXES.flatMap((axis) => {
    const [low, high] = field.boundary[axis];
    return [
      low.rule === 'fixed' && operation('lessEqual', place(axis), int(low.layers - 1)),
      high.rule === 'fixed' && operation('lessEqual', int(shape[axis] - high.layers), place(axis)),
    ];
  });
  const isFixed = tests.filter((test) => test !== false).reduce(either, constant('bool', 0));
  return select(isFixed, read(valueTypeOf(field.type), index, ZERO), value);
}
