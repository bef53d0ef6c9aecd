const HEAD = 'static inline __attribute__((overloadable, always_inline))';

const byParts = (type: string, parts: readonly string[]): string =>
  `${HEAD} ${type} halocline_exp2(${type} x) {
  return (${type})(${parts.map((part) => `halocline_exp2(x.${part})`).join(', ')});
}`;

/** `native_exp2` for NVIDIA as one instruction. Three more would only keep results below 2⁻¹²⁶. */
export const NATIVE_EXPONENTIAL_SOURCE = `#undef native_exp2
#define native_exp2 halocline_exp2
${HEAD} float halocline_exp2(float x) {
  float power;
  __asm__("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
  return power;
}
${['float2', 'float4', 'float8', 'float16'].map((type) => byParts(type, ['lo', 'hi'])).join('\n')}
${byParts('float3', ['xy', 'z'])}
`;
