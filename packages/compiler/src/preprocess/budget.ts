import { fail } from '../diagnostics/diagnostic.js';
import { LIMITS } from '../limits.js';
import type { Span } from '../source/source.js';

/** Counts what macros and includes produce, since a few lines of either can grow exponentially. */
export class ExpansionBudget {
  #spent = 0;

  spend(tokens: number, span: Span): void {
    this.#spent += tokens;
    if (this.#spent <= LIMITS.expandedTokens) return;
    const limit = LIMITS.expandedTokens.toLocaleString('en-US');
    fail(
      span,
      `macros and includes expand to more than the limit of ${limit} tokens`,
      'Use functions or loops in place of nested macros.',
    );
  }
}
