/** Buffers and bindings are padded to this, so that a kernel can view any of them as `vec4`s. */
export const bufferGranule = 16;

/** WebGPU copies whole words only. */
export const wordBytes = 4;

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function roundDown(value: number, multiple: number): number {
  return value - (value % multiple);
}
