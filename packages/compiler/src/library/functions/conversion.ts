import type { Rounding } from '../../check/typed.js';
import { elementOf, type ScalarType } from '../../types/types.js';
import type { Overload, Topic } from '../topic.js';
import { literal, rangeOf } from './integer.js';

/** Which way each mode rounds a magnitude, given `is_negative`. */
const DIRECTIONS: Readonly<Record<Rounding, string>> = {
  rte: 'TO_NEAREST',
  rtz: 'TOWARD_ZERO',
  rtp: 'is_negative ? TOWARD_ZERO : AWAY_FROM_ZERO',
  rtn: 'is_negative ? AWAY_FROM_ZERO : TOWARD_ZERO',
};

const TO_WHOLE_NUMBER: Readonly<Record<Rounding, string>> = {
  rte: 'rint',
  rtz: 'trunc',
  rtp: 'ceil',
  rtn: 'floor',
};

function convert({ element: from, result, rounding, saturates }: Overload): string {
  const to = elementOf(result);
  if (from.category === 'float') {
    return to === from ? 'return x;' : floatToInteger(to, rounding ?? 'rtz');
  }
  if (to.category === 'float') return integerToFloat(from, rounding ?? 'rte');
  return saturates ? saturateInteger(from, to) : 'return x;';
}

function saturateInteger(from: ScalarType, to: ScalarType): string {
  const [fromLeast, fromGreatest] = rangeOf(from);
  const [least, greatest] = rangeOf(to);
  const raised = least > fromLeast ? `max(x, ${literal(least, from)})` : 'x';
  const bounded = greatest < fromGreatest ? `min(${raised}, ${literal(greatest, from)})` : raised;
  return `return ${bounded};`;
}

/** It always saturates: without `_sat`, what lies out of range may give any value. */
function floatToInteger(to: ScalarType, rounding: Rounding): string {
  const [least, greatest] = rangeOf(to);
  const inRange = to.size === 8 ? 'whole_float_to_long(whole)' : 'whole';
  return `
    float whole = ${TO_WHOLE_NUMBER[rounding]}(x);
    R bounded = whole >= ${greatest + 1n}.0f ? ${literal(greatest, to)}
              : whole <= ${least}.0f ? ${literal(least, to)}
              : (R)${inRange};
    return isnan(x) ? (R)0 : bounded;`;
}

function integerToFloat(from: ScalarType, rounding: Rounding): string {
  if (from.size < 4) return 'return (float)x;';
  return `
    bool is_negative = ${from.category === 'signed' ? 'x < 0' : 'false'};
    return encode_float(abs(x), 0, is_negative, ${DIRECTIONS[rounding]});`;
}

function floatToHalf(rounding: string, direction: string): [string, string] {
  const name = `float_to_half_${rounding}`;
  const source = `
    uint ${name}(float x) {
      bool is_negative = signbit(x);
      uint rounded = encode(significand_of(x) << 6, exponent_of(x), 10, 15, ${direction});
      uint special = is_zero(x) ? 0u : isinf(x) ? 0x7c00u : 0x7e00u;
      return (is_ordinary(x) ? rounded : special) | (is_negative ? 0x8000u : 0u);
    }`;
  return [name, source];
}

/** `convert_*`, and the storage format `half`. WGSL leaves the rounding of both to the driver. */
export const conversion: Topic = {
  routines: {
    // Modulo 2^64.
    whole_float_to_long: `
      ulong whole_float_to_long(float x) {
        float high = trunc(fabs(x) * 0x1p-32f);
        ulong magnitude = upsample((uint)high, (uint)mad(high, -0x1p32f, fabs(x)));
        return x < 0.0f ? -magnitude : magnitude;
      }`,

    half_to_float: `
      float half_to_float(uint bits) {
        uint magnitude = bits & 0x7fffu;
        uint subnormal = as_uint((float)magnitude * 0x1p-24f);
        uint rebiased = (magnitude << 13) + (magnitude >= 0x7c00u ? 224u << 23 : 112u << 23);
        return as_float((magnitude < 0x400u ? subnormal : rebiased) | (bits & 0x8000u) << 16);
      }`,

    ...Object.fromEntries(
      Object.entries(DIRECTIONS).map(([rounding, direction]) => floatToHalf(rounding, direction)),
    ),
  },

  lanewise: { 'convert(x)': convert },
};
