/** Every browser with WebGPU has it. */
declare const Float16Array: new (memory: ArrayBuffer) => ArrayLike<number>;

/** A browser does not say, and most files come from x64. */
export const hasExtendedFloats = true;

export const halfArrayType = (): typeof Float16Array => Float16Array;

export const swapNatively = (): boolean => false;
