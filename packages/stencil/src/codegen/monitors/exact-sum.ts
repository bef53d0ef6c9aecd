/**
 * Exact sums in OpenCL C. A sum is two long integers in 32-bit limbs, one for the terms of each sign,
 * in units of the type's smallest step, and then a word for the terms that are not finite.
 */
import { limbCount, SPECIAL } from './tally.js';

/** A window has room while its sum is within ±2⁶², so that a whole batch of terms cannot overflow it. */
export const WINDOW = `/* A work-item adds terms of like size in one long, and all else goes to the group's limbs. */
typedef struct {
  long sum;
  int lowest_bit;
} Window;

uint add_to_limb(local uint *limb, uint digits, uint carry) {
  const uint addend = digits + carry;
  if (addend == 0u) return carry;
  return atomic_add(limb, addend) + addend < addend ? 1u : 0u;
}

void flush_window(Window *window, local uint *limbs, int limb_count) {
  if (window->sum == 0) return;
  const ulong magnitude = window->sum < 0 ? -window->sum : window->sum;
  const int shift = window->lowest_bit & 31;
  const ulong low = magnitude << shift;
  int limb = (window->sum < 0 ? limb_count : 0) + (window->lowest_bit >> 5);
  uint carry = add_to_limb(limbs + limb, (uint)low, 0u);
  carry = add_to_limb(limbs + limb + 1, (uint)(low >> 32), carry);
  carry = add_to_limb(limbs + limb + 2, (uint)((magnitude >> 32) >> (32 - shift)), carry);
  for (limb += 3; carry != 0u; limb++) carry = add_to_limb(limbs + limb, 0u, carry);
  window->sum = 0;
}

bool has_room(const Window *window) {
  return (uint)(window->sum >> 32) + 0x40000000u < 0x80000000u;
}

/* Adds digits * 2^bit. The window spans as many bits as keep a term below 2^55. */
void add_term(Window *window, local uint *limbs, int limb_count, int digits, int bit, int span) {
  if (((uint)(bit - window->lowest_bit) >= (uint)span || !has_room(window)) && digits != 0) {
    flush_window(window, limbs, limb_count);
    window->lowest_bit = max(bit - (span - 8), 0);
  }
  window->sum += (long)((ulong)(long)digits << ((bit - window->lowest_bit) & 31));
}`;

const noteSpecial = (isNan: string, isNegative: string, limbs: number): string =>
  `atomic_or(limbs + ${2 * limbs}, ${isNan} ? ${SPECIAL.nan}u : ` +
  `${isNegative} ? ${SPECIAL.below}u : ${SPECIAL.above}u);`;

/** Puts 1 near the top of a window. */
export const USUAL_LOWEST_BIT = 102;

export const ADD_FLOATS = `void add_float(Window *window, local uint *limbs, float value) {
  const int bits = as_int(value);
  const int exponent = (bits >> 23) & 0xff;
  const int fraction = bits & 0x7fffff;
  if (exponent == 0xff) {
    ${noteSpecial('fraction != 0', 'bits < 0', limbCount('f32'))}
    return;
  }
  const int digits = exponent == 0 ? fraction : fraction | 0x800000;
  add_term(window, limbs, ${limbCount('f32')}, bits < 0 ? -digits : digits, max(exponent - 1, 0), 32);
}

/* Terms that lie in the window are whole numbers once scaled, and are added in a fifth of the time. */
typedef struct {
  ulong sum;
  uint largest;
  uint smallest;
} Batch;

void add_to_batch(Batch *batch, const Window *window, float value) {
  const uint size = as_uint(value) * 2u;
  batch->sum += (ulong)(long)(value * as_float((276u - (uint)window->lowest_bit) << 23));
  batch->largest = max(batch->largest, size);
  batch->smallest = min(batch->smallest, size - 1u); /* A zero wraps round, and so never counts. */
}

/* Adds nothing unless all the terms lay in the window. */
bool add_batch(Window *window, const Batch *batch) {
  const uint lowest = window->lowest_bit;
  const bool all_fit = has_room(window) & (lowest - 22u <= 200u) &
    (batch->largest < (lowest + 33u) << 24) & (batch->smallest >= (lowest + 1u) << 24);
  window->sum += all_fit ? (long)batch->sum : 0;
  return all_fit;
}`;

export const ADD_DOUBLE = `void add_double(Window *high, Window *low, local uint *limbs, double value) {
  const long bits = as_long(value);
  const int exponent = (int)(bits >> 52) & 0x7ff;
  const long fraction = bits & 0xfffffffffffffL;
  if (exponent == 0x7ff) {
    ${noteSpecial('fraction != 0', 'bits < 0', limbCount('f64'))}
    return;
  }
  const long digits = exponent == 0 ? fraction : fraction | 0x10000000000000L;
  const int sign = bits < 0 ? -1 : 1;
  const int bit = max(exponent - 1, 0);
  add_term(high, limbs, ${limbCount('f64')}, sign * (int)(digits >> 26), bit + 26, 29);
  add_term(low, limbs, ${limbCount('f64')}, sign * (int)(digits & 0x3ffffff), bit, 29);
}`;

export const MERGE_SUM = `void merge_sum(global uint *total, local const uint *limbs, int limb_count) {
  for (int limb = get_local_id(0); limb < 2 * limb_count; limb += get_local_size(0)) {
    global uint *target = total + limb;
    for (uint addend = limbs[limb]; addend != 0u; target++)
      addend = atomic_add(target, addend) + addend < addend ? 1u : 0u;
  }
  const uint specials = limbs[2 * limb_count];
  if (specials != 0u && get_local_id(0) == 0) atomic_or(total + 2 * limb_count, specials);
}`;
