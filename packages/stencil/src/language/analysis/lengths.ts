/** Params of `type: length`: how they are written, and how code sees them. */
import { convertUnit } from '@halocline/grid';
import { AXIS_NAMES, perAxis, type Axis, type PerAxis } from '../../ir/space.js';
import type { Expression } from '../file/definition.js';
import type { Site } from '../file/site.js';
import type { Bindings } from './bindings.js';
import type { Domain } from './domain.js';
import type { Globals } from './scope.js';

const UNITS = ['nm', 'um', 'µm', 'mm', 'cm', 'm', 'km'];
const MEASURE = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*([a-zµμ]+)$/i;
/** An x that ends no name and starts none, as in `2x2x1`, `1mmx1mmx3mm` or `a x a x b`. */
const BETWEEN_AXES = /(?<=[\s)]|(?<![a-wyz_]\d*)\d(?:\s*[nuµμmck]?m)?)[x×](?=[\s\d.(+-])/i;

/** A length along one axis: cells, or an amount in the unit of that axis's spacing. */
export type Extent = { readonly cells: Expression } | { readonly amount: number };

const LANE = /^__halocline_length_(\w+)_([xyz])$/;

export const isLane = (name: string): boolean => LANE.test(name);

/** The constant that holds a length along one axis. */
export const laneName = (name: string, axis: Axis): string =>
  `__halocline_length_${name}_${AXIS_NAMES[axis]}`;

/** Each length as a vector of its lanes, which are among the constants. */
export function declareLengths({ constants }: Globals): string {
  const declarations = [...constants.keys()].flatMap((lane) => {
    const [, name = '', letter] = LANE.exec(lane) ?? [];
    if (letter !== 'x') return [];
    return `constant real3 ${name} = (real3)(${perAxis((axis) => laneName(name, axis)).join(', ')});\n`;
  });
  return declarations.join('');
}

export function extentsOf(
  value: Expression,
  site: Site,
  { size, isAssumed }: Domain,
  { spacing, units, shapeSource }: Bindings,
): { extents: PerAxis<Extent>; isPerAxis: boolean } {
  const parts = typeof value === 'number' ? [value] : value.split(BETWEEN_AXES);
  const rank = 1 + size.findLastIndex((cells) => cells > 1);
  if (parts.length > 3 || (parts.length > 1 && parts.length < rank && !isAssumed)) {
    throw site.error(
      `${value} gives ${parts.length} axes, and the grid has ${rank}`,
      'Give one length for all, or one for each, x first, as in 2x2x1.',
    );
  }
  const measureOf = (part: Expression | undefined): string[] | null =>
    MEASURE.exec(
      String(part)
        .trim()
        .replace(/(?<=\d)f$/, ''),
    );
  // In 1x1x3mm, the unit is that of all.
  const lastUnit = measureOf(parts.at(-1))?.[2];
  const extents = perAxis((axis): Extent => {
    const part = parts.length === 1 ? parts[0]! : (parts[axis] ?? 0);
    const [, amount, unit] = measureOf(part) ?? measureOf(`${part}${lastUnit ?? ''}`) ?? [];
    if (unit === undefined) return { cells: part };
    const symbol = unit.replace(/^[uμ]m$/, 'µm');
    if (!UNITS.includes(symbol)) {
      throw site.error(
        `${unit} is no unit of length`,
        `Use ${UNITS.join(', ')}, or none for cells.`,
      );
    }
    const converted = spacing?.[axis] && convertUnit(Number(amount), symbol, units?.[axis]);
    if (typeof converted === 'number') return { amount: converted };
    if (isAssumed || size[axis] === 1) return { cells: isAssumed ? 1 : 0 };
    const source = shapeSource && shapeSource !== '--shape' ? shapeSource : 'the grid';
    throw site.error(
      `${value} needs the size of a cell, but ${source} states no ${spacing?.[axis] ? 'unit of length' : 'spacing'} along ${AXIS_NAMES[axis]}`,
      'Give the length in cells, as in 2, or along each axis, as in 2x2x1.',
    );
  });
  return { extents, isPerAxis: parts.length > 1 };
}
