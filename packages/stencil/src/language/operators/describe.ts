/** What an operator became, for `halocline explain`. */
import { DERIVATIVES } from './calls.js';
import { cellWeights, SCHEMES } from './schemes.js';

export function describeOperator(name: string, order: number, narrows: boolean): string {
  if (name === 'div_grad') return `${name}: order 2, with harmonic means on the faces`;
  const isUpwind = name === 'advect';
  const scheme = isUpwind ? SCHEMES.fromLow : (DERIVATIVES.get(name)?.scheme ?? SCHEMES.second);
  const weights = cellWeights(scheme, order / 2).map((weight) =>
    Math.abs(weight) < 1e-14 ? 0 : Number(weight.toPrecision(4)),
  );
  const [low, high] = scheme.span(order / 2);
  return (
    `${name}: order ${order - Number(isUpwind)}, weights ${weights.join(' ')} on cells ${low}..${high}` +
    (isUpwind ? ' where the velocity is positive' : '') +
    (narrows ? '; narrower beside walls' : '')
  );
}
