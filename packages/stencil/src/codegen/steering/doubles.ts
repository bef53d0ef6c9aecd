import { IS_CPU } from '../cpu-functions.js';

/** IEEE doubles in integer arithmetic, so that every device has them, and rounds as the host does. */
export const DOUBLES = `// A CPU's driver would take seconds to build a copy for each call.
#if ${IS_CPU}
#define OUTLINED __attribute__((noinline))
#else
#define OUTLINED
#endif
#define SIGN 0x8000000000000000UL
#define INFINITE 0x7ff0000000000000UL
#define ONE 0x3ff0000000000000UL
#define BELOW_HALF 0x3fdfffffffffffffUL
#define ALL_WHOLE 0x4330000000000000UL
#define NO_NUMBER 0x7ff8000000000000UL

bool is_nan(ulong a) { return (a & ~SIGN) > INFINITE; }
bool is_infinite(ulong a) { return (a & ~SIGN) == INFINITE; }
bool is_zero(ulong a) { return (a & ~SIGN) == 0UL; }

// The bits of digits * 2^power, in a format whose smallest step is 2^least. The lowest digit is sticky.
OUTLINED ulong rounded_to(ulong digits, int power, int fraction_bits, int least, ulong infinite) {
  if (digits == 0UL) return 0UL;
  const int zeros = (int)clz(digits);
  digits <<= zeros;
  power -= zeros;
  const int dropped = max(63 - fraction_bits, least - power);
  if (dropped > 64) return 0UL;
  const ulong kept = digits >> 1 >> (dropped - 1), rest = digits << (64 - dropped);
  const ulong field = (ulong)(power + dropped - least);
  if (field >= infinite >> fraction_bits) return infinite;
  const bool goes_up = rest > SIGN || (rest == SIGN && (kept & 1UL) != 0UL);
  return min((field << fraction_bits) + kept + (ulong)goes_up, infinite);
}

ulong rounded(ulong digits, int power) { return rounded_to(digits, power, 52, -1074, INFINITE); }

// Its top digit is 2^62, unless it is zero.
typedef struct { ulong digits; int power; } Parts;

Parts parts_of(ulong a) {
  const int field = (int)(a >> 52) & 0x7ff;
  const ulong digits = (a & 0xfffffffffffffUL) | (field > 0 ? 0x10000000000000UL : 0UL);
  const int shift = (int)clz(digits) - 1;
  Parts parts = {digits << shift, max(field, 1) - 1075 - shift};
  return parts;
}

ulong double_of_long(long value) {
  return (value < 0 ? SIGN : 0UL) | rounded(abs(value), 0);
}

OUTLINED ulong double_of_float(uint bits) {
  const ulong sign = (ulong)(bits >> 31) << 63;
  const int field = (int)(bits >> 23) & 0xff;
  const uint fraction = bits & 0x7fffffu;
  if (field == 0xff) return fraction != 0u ? NO_NUMBER : sign | INFINITE;
  return sign | rounded((ulong)(fraction | (field > 0 ? 0x800000u : 0u)), max(field, 1) - 150);
}

uint float_of_double(ulong a) {
  if (is_nan(a)) return 0x7fc00000u;
  const Parts parts = parts_of(a);
  return (uint)(a >> 63) << 31 | (uint)rounded_to(parts.digits, parts.power, 23, -149, 0x7f800000UL);
}

long rank_of(ulong a) { return (a & SIGN) != 0UL ? -(long)(a & ~SIGN) : (long)a; }
bool double_less(ulong a, ulong b) { return !is_nan(a) && !is_nan(b) && rank_of(a) < rank_of(b); }
bool double_equal(ulong a, ulong b) { return !is_nan(a) && rank_of(a) == rank_of(b); }
OUTLINED ulong double_min(ulong a, ulong b) { return double_less(b, a) || is_nan(a) ? b : a; }
OUTLINED ulong double_max(ulong a, ulong b) { return double_less(a, b) || is_nan(a) ? b : a; }

OUTLINED ulong double_add(ulong first, ulong second) {
  const bool is_swapped = (first & ~SIGN) < (second & ~SIGN);
  const ulong a = is_swapped ? second : first, b = is_swapped ? first : second;
  if (is_nan(a) || (is_infinite(a) && (a ^ b) == SIGN)) return NO_NUMBER;
  if (is_zero(a)) return a & b;
  if (is_infinite(a) || is_zero(b)) return a;
  if ((a ^ b) == SIGN) return 0UL;
  const Parts large = parts_of(a), small = parts_of(b);
  const int shift = min(large.power - small.power, 63);
  const ulong aligned = small.digits >> shift | (ulong)(small.digits << 1 << (63 - shift) != 0UL);
  const ulong digits = ((a ^ b) & SIGN) != 0UL ? large.digits - aligned : large.digits + aligned;
  return (a & SIGN) | rounded(digits, large.power);
}

OUTLINED ulong double_multiply(ulong a, ulong b) {
  const ulong sign = (a ^ b) & SIGN;
  if (is_nan(a) || is_nan(b)) return NO_NUMBER;
  if (is_infinite(a) || is_infinite(b)) return is_zero(a) || is_zero(b) ? NO_NUMBER : sign | INFINITE;
  const Parts x = parts_of(a), y = parts_of(b);
  const ulong digits = mul_hi(x.digits, y.digits) | (ulong)(x.digits * y.digits != 0UL);
  return sign | rounded(digits, x.power + y.power + 64);
}

OUTLINED ulong double_divide(ulong a, ulong b) {
  const ulong sign = (a ^ b) & SIGN;
  const bool is_indeterminate = (is_zero(a) && is_zero(b)) || (is_infinite(a) && is_infinite(b));
  if (is_nan(a) || is_nan(b) || is_indeterminate) return NO_NUMBER;
  if (is_infinite(a) || is_zero(b)) return sign | INFINITE;
  if (is_infinite(b)) return sign;
  const Parts x = parts_of(a), y = parts_of(b);
  ulong digits = 0UL, rest = x.digits;
  for (int digit = 0; digit < 57; digit++) {
    const bool fits = rest >= y.digits;
    digits = digits << 1 | (ulong)fits;
    rest = (fits ? rest - y.digits : rest) << 1;
  }
  return sign | rounded(digits | (ulong)(rest != 0UL), x.power - y.power - 56);
}

OUTLINED ulong double_sqrt(ulong a) {
  if (is_zero(a) || a == INFINITE) return a;
  if (a > INFINITE) return NO_NUMBER;
  const Parts parts = parts_of(a);
  const int odd = parts.power & 1;
  ulong digits = 0UL, rest = 0UL, pairs = parts.digits << odd;
  for (int digit = 0; digit < 56; digit++) {
    rest = rest << 2 | pairs >> 62;
    pairs <<= 2;
    const ulong trial = digits << 2 | 1UL;
    const bool fits = rest >= trial;
    digits = digits << 1 | (ulong)fits;
    rest = fits ? rest - trial : rest;
  }
  return rounded(digits | (ulong)(rest != 0UL), (parts.power - odd) / 2 - 24);
}

ulong double_trunc(ulong a) {
  const int whole_bits = ((int)(a >> 52) & 0x7ff) - 1023;
  return whole_bits < 0 ? a & SIGN : a & ~(0xfffffffffffffUL >> min(whole_bits, 52));
}

ulong double_floor(ulong a) {
  const ulong whole = double_trunc(a);
  return double_less(a, whole) ? double_add(whole, SIGN | ONE) : whole;
}

// Ties go away from zero.
ulong double_round(ulong a) {
  const ulong whole = double_trunc(a & ~SIGN);
  const bool goes_up = double_less(BELOW_HALF, double_add(a & ~SIGN, SIGN | whole));
  return (a & SIGN) | (goes_up ? double_add(whole, ONE) : whole);
}

ulong double_rint(ulong a) {
  const ulong whole = double_add(double_add(a & ~SIGN, ALL_WHOLE), SIGN | ALL_WHOLE);
  return (a & ~SIGN) < ALL_WHOLE ? (a & SIGN) | whole : a;
}

OUTLINED ulong double_fmod(ulong a, ulong b) {
  if ((a & ~SIGN) >= INFINITE || is_nan(b) || is_zero(b)) return NO_NUMBER;
  if ((a & ~SIGN) < (b & ~SIGN)) return a;
  const Parts x = parts_of(a), y = parts_of(b);
  ulong rest = x.digits;
  for (int power = x.power; power >= y.power; power--) rest = (rest >= y.digits ? rest - y.digits : rest) << 1;
  return (a & SIGN) | rounded(rest, y.power - 1);
}

ulong double_sign(ulong a) { return is_nan(a) ? 0UL : is_zero(a) ? a : (a & SIGN) | ONE; }
ulong positive_part(ulong a) { return is_nan(a) || (a & SIGN) == 0UL ? a : 0UL; }

// These truncate and saturate, and NaN becomes 0.
ulong ulong_of_double(ulong a) {
  if (a > INFINITE) return 0UL;
  const Parts parts = parts_of(a);
  return parts.power > 1 ? ULONG_MAX : parts.power == 1 ? parts.digits << 1 : parts.digits >> min(-parts.power, 63);
}

long long_of_double(ulong a) {
  const ulong size = ulong_of_double(a & ~SIGN);
  return (long)((a & SIGN) != 0UL ? 0UL - min(size, SIGN) : min(size, ~SIGN));
}

ulong wide_at(global const uint *words) { return (ulong)words[1] << 32 | words[0]; }
void set_wide(global uint *words, ulong value) { words[0] = (uint)value; words[1] = (uint)(value >> 32); }
`;
