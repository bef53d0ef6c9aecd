import { scaleFor } from '@halocline/grid/internal-web';
import { scaleLinear } from 'd3-scale';
import type { Scale, ScaleChoice } from './messages.js';

/** A scale shrinks only once the values take less than this share of it. */
const LEAST_FILLED = 0.45;

/** A scale for changing values. It has round ends and changes seldom, so that nothing flickers. */
export function followingScale(
  [min, max]: readonly [number, number],
  choice: ScaleChoice,
  earlier: Scale | undefined,
): Scale {
  const staysSigned = earlier?.colormap === 'diverging' && min < 0 && max > 0;
  const snug = scaleFor([{ min, max }], {
    colormap: choice.colormap ?? (staysSigned ? 'diverging' : undefined),
  });
  const stillFits =
    earlier?.colormap === snug.colormap &&
    earlier.low <= snug.low &&
    snug.high <= earlier.high &&
    snug.high - snug.low >= LEAST_FILLED * (earlier.high - earlier.low);
  if (stillFits) return earlier;
  const ends =
    min === 0 && max === 0 && snug.colormap !== 'diverging' ? [0, 1] : [snug.low, snug.high];
  const [low, high] = scaleLinear().domain(ends).nice(8).domain() as [number, number];
  return { low, high, colormap: snug.colormap };
}

/** With the ends that the user has fixed. */
export function chosenScale(scale: Scale, choice: ScaleChoice): Scale {
  const width = scale.high - scale.low;
  const { low = Math.min(scale.low, (choice.high ?? Infinity) - width / 8) } = choice;
  const { high = scale.high } = choice;
  return { ...scale, low, high: high > low ? high : low + width };
}
