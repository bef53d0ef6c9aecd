/** The part of a tiles kernel that adds a turn's cells to reductions, while their ring is in the cache. */
import { AXIS_NAMES, range } from '../../ir/space.js';
import { indent } from '../expression.js';
import { BATCH, type Reductions } from '../monitors/reducer.js';
import { plus } from '../places.js';
import type { TilePlan } from './plan.js';
import { ringName, ringType } from './rows.js';

export function printReducing(plan: TilePlan, reductions: Reductions): string[] {
  const { pass, rings, band } = plan;
  return pass.reduced.flatMap((version, index) => {
    const { lag, bands } = rings.get(version)!;
    const first = (axis: 1 | 2): string => plus(`turn_${AXIS_NAMES[axis]}`, -lag[axis]);
    const batch = range(BATCH).map((lane) => ({ value: `cells[${plus('x', lane)}]` }));
    const row = [
      `local const ${ringType(plan, version)} *cells = ${ringName(plan, version)}`,
      `    + ring_row(turn, y - (${first(1)}), z - (${first(2)}), ${bands}) * RING_PITCH + (own_low_x - ring_x);`,
      'int x = 0;',
      `for (; x + ${BATCH} <= own_high_x - own_low_x; x += ${BATCH}) {`,
      ...indent(reductions.add(index, batch)),
      '}',
      'for (; x < own_high_x - own_low_x; x++) {',
      ...indent(reductions.add(index, [{ value: 'cells[x]' }])),
      '}',
    ];
    return ([1, 2] as const).reduce((body, axis) => {
      const name = AXIS_NAMES[axis];
      const end = `min(${first(axis)} + ${band[axis]}, own_high_${name})`;
      return [
        `for (int ${name} = max(${first(axis)}, own_low_${name}); ${name} < ${end}; ${name}++) {`,
        ...indent(body),
        '}',
      ];
    }, row);
  });
}
