/** A stencil's grid, as its operators see it. */
import { convert } from '../../ir/graph/build.js';
import type { Axis } from '../../ir/space.js';
import type { BoundaryRule } from '../file/definition.js';
import { MAX_ORDER, MAX_REACH } from '../file/schema.js';
import type { Face, Grid } from '../operators/grid.js';
import { ruleNameOf } from './boundary.js';
import { SPACING_NAMES } from './constants.js';
import type { Context, StatedField } from './context.js';
import { settingAt, type Side } from './domain.js';
import type { Findings } from './scope.js';

function faceOf(context: Context, field: StatedField, axis: Axis, side: Side): Face | undefined {
  const stated = settingAt<BoundaryRule>(
    field.definition.boundary,
    field.site.at('boundary'),
    axis,
    side,
  );
  if (!stated) return undefined;
  const { setting, site } = stated;
  const rule = ruleNameOf(setting);
  const isPadded = context.padding[side ? 'high' : 'low'][axis] > 0;
  const isWall = !isPadded && (rule === 'value' || rule === 'nearest' || rule === 'fixed');
  const layers =
    typeof setting === 'object' && 'fixed' in setting
      ? context.constants.wholeNumber(setting.fixed, site.at('fixed'), 1)
      : Number(rule === 'fixed');
  return { rule, wall: isWall ? layers : undefined, hasValue: typeof setting !== 'string' };
}

function orderOf({ stencil, constants, site }: Context): number {
  const stated = stencil.definition.order;
  if (stated === undefined) return 2;
  const order = constants.wholeNumber(stated, site.at('order'), 2, MAX_ORDER);
  if (order % 2 === 0) return order;
  throw site
    .at('order')
    .error(`order must be even, not ${order}`, `Write ${order - 1} or ${order + 1}.`);
}

export function gridOf(context: Context, { used }: Findings): Grid {
  const { constants } = context;
  return {
    order: orderOf(context),
    shape: context.shape,
    origin: context.padding.low,
    fields: context.fields.flatMap((field, stated) => {
      const { definition, site, indices } = field;
      const reach =
        definition.reach === undefined
          ? undefined
          : constants.wholeNumber(definition.reach, site.at('reach'), 1, MAX_REACH);
      const face = (axis: Axis, side: Side): Face | undefined => faceOf(context, field, axis, side);
      return indices.map((_, component) => ({ stated, component, reach, face }));
    }),
    spacing(axis) {
      used.add(SPACING_NAMES[axis]);
      const step = constants.globals.constants.get(SPACING_NAMES[axis]);
      return step && convert('f64', step);
    },
  };
}
