/** The part of the padding that a field lives in. */
import { NO_REACH, perAxis, widest, type Reach } from '../../ir/space.js';
import type { Context, StatedField } from './context.js';
import { faceName } from './domain.js';

export function withinOf(
  { padding, domain }: Context,
  { name, definition, site }: StatedField,
): Reach | undefined {
  if (definition.within === undefined) return undefined;
  const layers = [definition.within].flat().map((place) => {
    const side = (index: 0 | 1, widths: Reach['low']): Reach['low'] =>
      perAxis((axis) =>
        place === 'pad' || faceName(axis, index).startsWith(place) ? widths[axis] : 0,
      );
    const reach = { low: side(0, padding.low), high: side(1, padding.high) };
    // A stencil for volumes may be given a plane.
    const isLacking = place !== 'pad' && domain.size['xyz'.indexOf(place[0]!)] === 1;
    if (isLacking || [...reach.low, ...reach.high].some(Boolean)) return reach;
    throw site
      .at('within')
      .error(
        `${name} would live nowhere, since the grid has no padding${place === 'pad' ? '' : ` at ${place}`}`,
        'Give a field pad, as in pad: 12.',
      );
  });
  return layers.reduce(widest, NO_REACH);
}
