const KEYWORDS = `
  alias break case const const_assert continue continuing default diagnostic discard else enable
  false fn for if let loop override requires return struct switch true var while`;

const RESERVED = `
  NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become
  binding_array cast catch class co_await co_return co_yield coherent column_major common compile
  compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete
  demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough
  filter final finally friend from fxgroup get goto groupshared highp impl implements import inline
  instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable
  namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null
  nullptr of operator package packoffset partition pass patch pixelfragment precise precision
  premerge priv protected pub public readonly ref regardless register reinterpret_cast require
  resource restrict self set shared sizeof smooth snorm static static_assert static_cast std
  subroutine super target template this thread_local throw trait try type typedef typeid typename
  typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with
  writeonly yield`;

/** Legal as names, but a declaration would hide them from the generated code. */
const PREDECLARED = `
  array atomic bool f32 i32 u32 vec2 vec3 vec4 vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u
  function immediate private read read_write storage uniform workgroup
  abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh
  countLeadingZeros countOneBits countTrailingZeros cross degrees distance dot exp exp2 extractBits
  firstLeadingBit firstTrailingBit floor fma fract frexp insertBits inverseSqrt ldexp length log log2
  max min mix modf normalize pow radians reverseBits round saturate select sign sin sinh smoothstep
  sqrt step tan tanh trunc atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad
  atomicMax atomicMin atomicOr atomicStore atomicSub atomicXor storageBarrier workgroupBarrier
  subgroupShuffle pack2x16float unpack2x16float`;

/** The words that no variable or function may be called. */
export const RESERVED_WORDS: ReadonlySet<string> = new Set(
  `${KEYWORDS} ${RESERVED} ${PREDECLARED}`.trim().split(/\s+/),
);
