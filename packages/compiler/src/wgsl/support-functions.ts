/** WGSL functions that generated code may call, each after those that it calls itself. */
export const SUPPORT_FUNCTIONS: Readonly<Record<string, string>> = {
  float_from_bits: `(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}`,
  long_from_int: `(a: i32) -> vec2u {
  return vec2u(u32(a), u32(a >> 31u));
}`,
  ulong_less: `(a: vec2u, b: vec2u) -> bool {
  return select(a.y < b.y, a.x < b.x, a.y == b.y);
}`,
  long_less: `(a: vec2u, b: vec2u) -> bool {
  return select(i32(a.y) < i32(b.y), a.x < b.x, a.y == b.y);
}`,
  long_add: `(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}`,
  long_subtract: `(a: vec2u, b: vec2u) -> vec2u {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}`,
  long_multiply: `(a: vec2u, b: vec2u) -> vec2u {
  let left = vec2u(a.x & 0xffffu, a.x >> 16u);
  let right = vec2u(b.x & 0xffffu, b.x >> 16u);
  let inner = left.y * right.x + ((left.x * right.x) >> 16u);
  let outer = left.x * right.y + (inner & 0xffffu);
  let carry = left.y * right.y + (inner >> 16u) + (outer >> 16u);
  return vec2u(a.x * b.x, carry + a.x * b.y + a.y * b.x);
}`,
  long_shift_left: `(a: vec2u, count: u32) -> vec2u {
  let n = count & 31u;
  let near = vec2u(a.x << n, (a.y << n) | ((a.x >> 1u) >> (31u - n)));
  return select(near, vec2u(0u, near.x), (count & 32u) != 0u);
}`,
  ulong_shift_right: `(a: vec2u, count: u32) -> vec2u {
  let n = count & 31u;
  let near = vec2u((a.x >> n) | ((a.y << 1u) << (31u - n)), a.y >> n);
  return select(near, vec2u(near.y, 0u), (count & 32u) != 0u);
}`,
  long_shift_right: `(a: vec2u, count: u32) -> vec2u {
  let fill = vec2u(u32(i32(a.y) >> 31u));
  return ulong_shift_right(a ^ fill, count) ^ fill;
}`,
  ulong_long_division: `(a: vec2u, b: vec2u) -> vec4u {
  // Gives the quotient, then the remainder.
  if ((a.y | b.y) == 0u) {
    return vec4u(a.x / b.x, 0u, a.x % b.x, 0u);
  }
  let spare_a = select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u);
  let spare_b = select(countLeadingZeros(b.y), 32u + countLeadingZeros(b.x), b.y == 0u);
  var quotient = vec2u();
  var remainder = a;
  for (var bit = i32(spare_b) - i32(spare_a); bit >= 0; bit--) {
    let multiple = long_shift_left(b, u32(bit));
    quotient = long_add(quotient, quotient);
    if (!ulong_less(remainder, multiple)) {
      remainder = long_subtract(remainder, multiple);
      quotient.x |= 1u;
    }
  }
  return vec4u(quotient, remainder);
}`,
  ulong_divide: `(a: vec2u, b: vec2u) -> vec2u {
  return ulong_long_division(a, b).xy;
}`,
  ulong_remainder: `(a: vec2u, b: vec2u) -> vec2u {
  return ulong_long_division(a, b).zw;
}`,
  long_flip_sign: `(a: vec2u, by: vec2u) -> vec2u {
  return select(a, long_subtract(vec2u(), a), i32(by.y) < 0);
}`,
  long_divide: `(a: vec2u, b: vec2u) -> vec2u {
  return long_flip_sign(ulong_divide(long_flip_sign(a, a), long_flip_sign(b, b)), a ^ b);
}`,
  long_remainder: `(a: vec2u, b: vec2u) -> vec2u {
  return long_flip_sign(ulong_remainder(long_flip_sign(a, a), long_flip_sign(b, b)), a);
}`,
};

/** The text of the support functions that some WGSL calls, directly or not. */
export function supportFunctionsFor(code: string): string[] {
  const needed: string[] = [];
  for (const [name, definition] of Object.entries(SUPPORT_FUNCTIONS).reverse()) {
    const call = new RegExp(`\\b${name}\\(`);
    if ([code, ...needed].some((text) => call.test(text))) {
      needed.unshift(`fn ${name}${definition}`);
    }
  }
  return needed;
}
