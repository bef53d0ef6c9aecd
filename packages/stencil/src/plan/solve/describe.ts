/** A model's solves in words, for `halocline explain`. */
import { formatBytes } from '@halocline/grid';
import { cellsIn } from '../../ir/graph/walk.js';
import { labelOf, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { volumeOf } from '../../ir/region.js';
import { matrixGraphsOf, type Solve } from '../../ir/solve/system.js';
import { AXES, AXIS_NAMES } from '../../ir/space.js';
import { fusionOf } from '../fusion.js';
import { isWide, operatorOf, solverBytesOf, variesOf } from './operator.js';

function describeSolve(model: Model, solve: Solve): string[] {
  const operator = operatorOf(model, solve);
  const nameOf = (field: number): string => labelOf(fieldAt(model, field));
  const sources = [...new Set(cellsIn(matrixGraphsOf(solve)).map(({ field }) => nameOf(field)))];
  const alike = AXES.slice(1, model.rank).filter((axis) => Number.isFinite(operator.margins[axis]));
  const matrix = [
    `${solve.couplings.length + 1} points`,
    ...(sources.length > 0 ? [`from ${sources.join(' and ')}`] : []),
    ...(alike.length > 0
      ? [`stored once along ${alike.map((axis) => AXIS_NAMES[axis]).join(' and ')}`]
      : []),
    variesOf(model, solve, fusionOf(model).run.writes)
      ? 'set up for each solve'
      : 'set up again only if a param or scalar in it changes',
  ];
  const bytes = solverBytesOf(model, solve).working * volumeOf(model.shape);
  return [
    `solve for ${nameOf(solve.field)}: multigrid${isWide(operator) ? ` on a star of ${2 * model.rank + 1} points` : ''}, ` +
      'inside conjugate gradients if the matrix proves symmetric, and else BiCGSTAB',
    `  matrix: ${matrix.join('; ')}`,
    `  memory: about ${formatBytes(bytes)}`,
  ];
}

export function describeSolves(model: Model): string[] {
  return fusionOf(model).solves.flatMap(({ solve }) => describeSolve(model, solve));
}
