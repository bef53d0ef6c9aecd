import { fail } from '../diagnostics/diagnostic.js';
import { LIMITS } from '../limits.js';
import type { DeclaredFunction } from './scope.js';

/** Checks that every function called is defined, and that none calls itself, however indirectly. */
export function checkCallGraph(functions: readonly DeclaredFunction[]): void {
  /** The longest chain of calls from each finished function. */
  const depths = new Map<DeclaredFunction, number>();
  const callers: DeclaredFunction[] = [];

  const visit = (caller: DeclaredFunction): number => {
    let depth = 0;
    callers.push(caller);
    for (const [callee, { span }] of caller.calls) {
      const { name } = callee.definition;
      if (!callee.isDefined) {
        fail(span, `${name} is declared but never defined`, 'Add its body to the program.');
      }
      if (callers.includes(callee)) {
        const cycle = [...callers.slice(callers.indexOf(callee)), callee].map(
          ({ definition }) => definition.name,
        );
        fail(span, `OpenCL C has no recursion, but ${cycle.join(' calls ')}`, 'Use a loop.');
      }
      const below =
        depths.get(callee) ?? (callers.length > LIMITS.nesting ? Infinity : visit(callee));
      if (below >= LIMITS.nesting) {
        fail(span, `calls are nested deeper than the limit of ${LIMITS.nesting}`);
      }
      depth = Math.max(depth, below + 1);
    }
    callers.pop();
    depths.set(caller, depth);
    return depth;
  };
  for (const each of functions) if (!depths.has(each)) visit(each);
}
