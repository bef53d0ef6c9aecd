import { createRequire } from 'node:module';

type Koffi = typeof import('koffi');

/** A system library whose functions can be declared by their C prototypes. */
export interface NativeLibrary {
  declare<Result = number>(prototype: string): (...args: unknown[]) => Result;
  addressOf(memory: Buffer): bigint;
}

/** Opens a system library. What it serves is optional, so a missing one gives `undefined`. */
export function openNativeLibrary(name: string): NativeLibrary | undefined {
  try {
    const koffi = createRequire(import.meta.url)('koffi') as Koffi;
    const library = koffi.load(name);
    return {
      declare: (prototype) => library.func(prototype),
      addressOf: (memory) => koffi.address(memory),
    };
  } catch {
    return undefined;
  }
}
