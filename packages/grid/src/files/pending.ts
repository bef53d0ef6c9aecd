import type { Pending } from '../model/grid.js';

/** Makes `commit` and `abort` exclude each other, and has a failed commit abort. */
export function pending(name: string, steps: Pick<Pending, 'commit' | 'abort'>): Pending {
  let outcome: Promise<void> | undefined;
  const abort = async (): Promise<void> => {
    if (outcome) return outcome.catch(() => undefined);
    await (outcome = steps.abort());
  };
  const commit = async (): Promise<void> => {
    if (outcome) throw new Error(`${name} has already been committed or aborted.`);
    await (outcome = steps.commit().catch(async (error: unknown) => {
      await steps.abort();
      throw error;
    }));
  };
  return { commit, abort, [Symbol.asyncDispose]: abort };
}

/** For an output with no work to do at one of its ends. */
export async function nothing(): Promise<void> {}
