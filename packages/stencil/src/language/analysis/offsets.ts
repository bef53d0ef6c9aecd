import type { Span } from '@halocline/compiler';
import { convert, valueOf } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { MAX_REACH } from '../file/schema.js';
import { NotConstantError, refuse } from '../lower/refusal.js';

export function refuseOffset(field: string, span: Span): never {
  throw new NotConstantError(
    span,
    `${field} is read at an offset that is not constant`,
    'Offsets count from the cell itself, so leave x, y and z out of them. They may use numbers, ' +
      'params, constant tables and the counters of loops with constant ' +
      `bounds. To choose between cells, read both: a > 0 ? ${field}(-1, ...) : ${field}(1, ...). ` +
      'For any place, use sample.',
  );
}

export function offsetOf(node: Node, field: string, span: Span): number {
  const known = valueOf(node) ?? refuseOffset(field, span);
  // As for a parameter of type int, an unsigned offset wraps.
  const offset = Number(node.type === 'u32' ? valueOf(convert('i32', node)) : known);
  if (!Number.isInteger(offset)) {
    refuse(span, `${field} is read at ${offset}, which is not a whole number of cells`);
  }
  if (Math.abs(offset) > MAX_REACH) {
    refuse(span, `${field} is read ${Math.abs(offset)} cells away, and the limit is ${MAX_REACH}`);
  }
  return offset || 0;
}
