/** Units of length and time, as files spell them. */

/** What a unit measures. */
export type Quantity = 'length' | 'time';

interface Unit {
  readonly symbol: string;
  /** In full, as UDUNITS and OME-Zarr have it. */
  readonly name: string;
  readonly quantity: Quantity;
  /** In metres or seconds. */
  readonly size: number;
  readonly spellings: readonly string[];
}

function unitsOf(quantity: Quantity, rows: [string, string, number, ...string[]][]): Unit[] {
  return rows.map(([symbol, name, size, ...others]) => {
    return { symbol, name, quantity, size, spellings: [name, ...others] };
  });
}

const units: readonly Unit[] = [
  ...unitsOf('length', [
    ['pm', 'picometer', 1e-12],
    ['Å', 'angstrom', 1e-10, 'ångström', 'ang'],
    ['nm', 'nanometer', 1e-9],
    ['µm', 'micrometer', 1e-6, 'micron', 'um'],
    ['mm', 'millimeter', 1e-3],
    ['cm', 'centimeter', 1e-2],
    ['dm', 'decimeter', 1e-1],
    ['m', 'meter', 1],
    ['km', 'kilometer', 1e3, 'km'],
    ['in', 'inch', 0.0254, 'inches'],
    ['ft', 'foot', 0.3048, 'feet'],
  ]),
  ...unitsOf('time', [
    ['ps', 'picosecond', 1e-12],
    ['ns', 'nanosecond', 1e-9],
    ['µs', 'microsecond', 1e-6, 'us', 'usec'],
    ['ms', 'millisecond', 1e-3, 'msec'],
    ['s', 'second', 1, 'sec'],
    ['min', 'minute', 60],
    ['h', 'hour', 3600, 'hr'],
    ['d', 'day', 86400],
  ]),
];

const NO_UNIT = /^(|1|none|unknown|pixels?|px|voxels?|index|\?+)$/i;

function unitCalled(symbol: string | null | undefined): Unit | undefined {
  return units.find((unit) => unit.symbol === symbol);
}

/**
 * A unit as metadata holds it. Lengths and times become their symbols: `microns`, `um` and
 * `micrometre` are `µm`, and `sec` is `s`. Any other unit, such as `degrees_east`, stays as it is.
 * Words for no unit, such as `pixel`, give null.
 */
export function parseUnit(text: unknown): string | null {
  const given = typeof text === 'string' ? text.trim().normalize('NFC').replace('μ', 'µ') : '';
  if (NO_UNIT.test(given)) return null;
  if (unitCalled(given)) return given;
  const word = given.toLowerCase().replace('metre', 'meter');
  const isSpelt = ({ spellings }: Unit): boolean =>
    spellings.some((spelling) => word === spelling || word === `${spelling}s`);
  return units.find(isSpelt)?.symbol ?? given;
}

/** What a unit from {@link parseUnit} measures, if that is length or time. */
export function quantityOf(unit: string | null | undefined): Quantity | undefined {
  return unitCalled(unit)?.quantity;
}

/** A unit in full and in ASCII: `micrometer` for `µm`. One that we do not know stays as it is. */
export function unitName(unit: string): string {
  return unitCalled(unit)?.name ?? unit;
}

/** A value in another unit; undefined unless the two are the same, or measure the same. */
export function convertUnit(
  value: number,
  from: string | null | undefined,
  to: string | null | undefined,
): number | undefined {
  if (from && from === to) return value;
  const [source, target] = [unitCalled(from), unitCalled(to)];
  if (!source || source.quantity !== target?.quantity) return undefined;
  // So that 200 nm is 0.2 µm, and not 0.20000000000000004.
  return Number(((value * source.size) / target.size).toPrecision(15));
}

/** The largest of the units that measure length. */
export function commonLengthUnit(candidates: readonly (string | null)[]): string | undefined {
  return units
    .filter(({ symbol, quantity }) => quantity === 'length' && candidates.includes(symbol))
    .sort((a, b) => b.size - a.size)[0]?.symbol;
}
