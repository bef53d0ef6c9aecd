import { assign } from '../build.js';
import type { Statement } from '../ir.js';

/** Splits each declaration in a list into a bare one, to stand earlier, and an assignment. */
export function hoistDeclarations(body: readonly Statement[]): {
  declarations: Statement[];
  rest: Statement[];
} {
  const declarations: Statement[] = [];
  const rest = body.flatMap((statement) => {
    if (statement.kind !== 'declare') return [statement];
    declarations.push({ ...statement, value: undefined });
    return statement.value ? [assign(statement.register, statement.value)] : [];
  });
  return { declarations, rest };
}
