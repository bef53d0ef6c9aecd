/** Which axis each of a variable's dimensions is. */
import { SPACE } from '../../model/geometry.js';
import { type Attributes, textIn } from './variable.js';

/** One of a variable's dimensions, and its coordinate variable if it has one. */
export interface Dimension {
  /** Empty if it has none. */
  readonly name: string;
  readonly attributes?: Attributes | undefined;
  readonly values?: ArrayLike<number> | undefined;
}

/** `u` stands for any batch axis but time and colour. */
type Clues = readonly (readonly [letter: string, pattern: RegExp])[];

const byStandardName: Clues = [
  ['x', /^(grid_)?longitude$|^projection_x_/],
  ['y', /^(grid_)?latitude$|^projection_y_/],
  [
    'z',
    /^(depth|height|altitude|air_pressure|model_level_number)$|^(atmosphere|ocean)_.*_coordinate$/,
  ],
  ['t', /^(time|forecast_reference_time|forecast_period)$/],
  ['u', /^realization$/],
];

const byUnits: Clues = [
  ['x', /^degrees?_?e(ast)?$/i],
  ['y', /^degrees?_?n(orth)?$/i],
  ['t', /\ssince\s/i],
];

const byName: Clues = [
  ['x', /^(n?x|x[ctu]|r?lon|longitude|easting|west_east(_stag)?)$/i],
  ['y', /^(n?y|y[ctv]|r?lat|latitude|northing|south_north(_stag)?)$/i],
  ['z', /^(n?z|z[ctw]|p?lev|level|depth|altitude|bottom_top(_stag)?)$/i],
  ['t', /^(t|(valid_|ocean_)?times?|time_counter|frames?)$/i],
  ['c', /^(c|channels?|bands?|colou?r|rgba?)$/i],
  ['u', /^(number|member(_id)?|ensemble|realization|batch)$/i],
];

function clueOf({ name, attributes = {} }: Dimension): string | undefined {
  const match = (clues: Clues, text: unknown): string | undefined =>
    clues.find(([, pattern]) => pattern.test(textIn(text)))?.[0];
  return (
    /^[xyzt]$/.exec(textIn(attributes.axis).toLowerCase())?.[0] ??
    match(byStandardName, attributes.standard_name) ??
    match(byUnits, attributes.units) ??
    (/^(up|down)$/i.test(textIn(attributes.positive)) ? 'z' : undefined) ??
    match(byName, name)
  );
}

/**
 * Letters for dimensions, fastest first. Those that nothing identifies are space, in their order.
 * Space has no gaps, so a section along x and z is a plane of x and y.
 */
export function lettersOf(dimensions: readonly Dimension[]): string {
  let clues = dimensions.map(clueOf);
  const isBatch = (clue: string | undefined): boolean =>
    clue !== undefined && !SPACE.includes(clue);
  // A grid needs an x, so a lone series in time lies along it.
  if (clues.every(isBatch)) clues = clues.with(0, undefined);
  const unclaimed = [...SPACE].filter((letter) => !clues.includes(letter));
  const spare = [...'uvwsrq'];
  const letters = clues.map((clue, index) => {
    if (clue && clue !== 'u' && clues.indexOf(clue) === index) return clue;
    return (isBatch(clue) ? undefined : unclaimed.shift()) ?? spare.shift()!;
  });
  const used = [...SPACE].filter((letter) => letters.includes(letter));
  return letters.map((letter) => SPACE[used.indexOf(letter)] ?? letter).join('');
}
