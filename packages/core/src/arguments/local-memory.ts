import { checkCount } from '../checks.js';

/** The argument of a `local` pointer: how much memory each work-group gets. */
export class LocalMemory {
  /** @internal */
  constructor(readonly localBytes: number) {}
}

/** The argument of a `local` pointer: so many bytes for each work-group. */
export function localMemory(byteLength: number): LocalMemory {
  return new LocalMemory(checkCount(byteLength, 'The size of local memory', 1));
}
