/** C's `%f`, `%e`, `%g` and `%a`. JavaScript's own methods round a tie up, and C's to even. */

/** Every float is a whole multiple of 2⁻¹⁴⁹. */
const FRACTION_BITS = 149n;

/** A float that is not negative, without sign, padding or `0x`. `keepsPoint` is the flag `#`. */
export function formatFloat(
  value: number,
  letter: string,
  precision: number | undefined,
  keepsPoint: boolean,
): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : 'inf';
  if (letter === 'a') return hexadecimal(value, precision, keepsPoint);
  const places = precision ?? 6;
  if (letter === 'f') return fixed(value, places, keepsPoint);
  if (letter === 'e') return scientific(value, places, keepsPoint);
  const significant = Math.max(1, places);
  const exponent = decimalExponent(value, significant - 1);
  const text =
    exponent < -4 || exponent >= significant
      ? scientific(value, significant - 1, keepsPoint)
      : fixed(value, significant - 1 - exponent, keepsPoint);
  return keepsPoint ? text : text.replace(/(\.\d*[1-9])0*(?=e|$)|\.0*(?=e|$)/, '$1');
}

/** `value * radix ** places`, to the nearest whole number and a tie to even. */
function scaledDigits(value: number, radix: bigint, places: number): bigint {
  const numerator =
    BigInt(value * 2 ** Number(FRACTION_BITS)) * radix ** BigInt(Math.max(0, places));
  const denominator = (radix ** BigInt(Math.max(0, -places))) << FRACTION_BITS;
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

function withPoint(digits: string, places: number, keepsPoint: boolean): string {
  if (places === 0) return keepsPoint ? `${digits}.` : digits;
  const padded = digits.padStart(places + 1, '0');
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

function fixed(value: number, places: number, keepsPoint: boolean): string {
  return withPoint(scaledDigits(value, 10n, places).toString(), places, keepsPoint);
}

/** The exponent of a value once it is rounded to `places` after its first digit. */
function decimalExponent(value: number, places: number): number {
  if (value === 0) return 0;
  const exponent = Math.floor(Math.log10(value));
  const carries = scaledDigits(value, 10n, places - exponent).toString().length > places + 1;
  return carries ? exponent + 1 : exponent;
}

function signed(exponent: number, digits: number): string {
  return (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(digits, '0');
}

function scientific(value: number, places: number, keepsPoint: boolean): string {
  const exponent = decimalExponent(value, places);
  const digits = scaledDigits(value, 10n, places - exponent).toString();
  return `${withPoint(digits, places, keepsPoint)}e${signed(exponent, 2)}`;
}

function hexadecimal(value: number, precision: number | undefined, keepsPoint: boolean): string {
  const exponent = value === 0 ? 0 : Math.floor(Math.log2(value));
  const places = precision ?? 6;
  const digits = withPoint(
    scaledDigits(value / 2 ** exponent, 16n, places).toString(16),
    places,
    keepsPoint,
  );
  const mantissa =
    precision === undefined ? digits.replace(keepsPoint ? /0*$/ : /\.?0*$/, '') : digits;
  return `${mantissa}p${signed(exponent, 1)}`;
}
