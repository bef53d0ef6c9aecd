/** Tells lowering what the wrapper's functions and tables stand for. */
import type { Span } from '@halocline/compiler';
import { MAX_REACH } from '../file/schema.js';
import { convert, operation, select, valueOf } from '../../ir/graph/build.js';
import type { Node, Table } from '../../ir/graph/node.js';
import { cellAt, int, type Cells } from '../lower/cells.js';
import { checkedIndex } from '../lower/claims.js';
import type { Environment, Intrinsic, Machine } from '../lower/machine.js';
import { NotConstantError, refuse } from '../lower/refusal.js';
import { perAxis, range } from '../../ir/space.js';
import { onOldGrid } from './old.js';
import type { Globals, Scope } from './scope.js';
import { makeTable } from './tables.js';
import { namesOfOld, RANDOM_FUNCTIONS, READ_TYPES, readerOf } from './wrapper.js';

function offsetOf(node: Node, field: string, span: Span): number {
  const known = valueOf(node);
  if (known === undefined) {
    throw new NotConstantError(
      span,
      `${field} is read at an offset that is not constant`,
      'Offsets count from the cell itself, so leave x, y and z out of them. They may use numbers, ' +
        'params, constant tables and the counters of loops with constant ' +
        `bounds. To choose between cells, read both: a > 0 ? ${field}(-1, ...) : ${field}(1, ...).`,
    );
  }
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

function readField(
  { fields }: Globals,
  scope: Scope,
  args: Cells,
  span: Span,
  machine: Machine,
): Node {
  const index = Number(valueOf(args[0]));
  const { name = '', components = 1 } = fields[index] ?? {};
  const { read = refuse(span, `the field ${name} cannot be used in ${scope.description}`) } = scope;
  const offset = perAxis((axis) => offsetOf(cellAt(args, axis + 2), name, span));
  const component = convert('i32', cellAt(args, 1));
  const known = valueOf(component);
  if (known === undefined) {
    checkedIndex(machine, cellAt(args, 1), { name, length: components, stride: 1 }, span);
    return range(components)
      .map((choice) => read(index, choice, offset, span))
      .reduceRight((later, value, choice) =>
        select(operation('lessEqual', component, int(choice)), value, later),
      );
  }
  if (known < 0 || known >= components) {
    refuse(span, `${name} has no component ${known}`, `Use 0 to ${components - 1}.`);
  }
  return read(index, Number(known), offset, span);
}

/** @param hidden The names that `functions` defines. */
export function environmentOf(
  globals: Globals,
  scope: Scope,
  hidden: ReadonlySet<string>,
  watch: Environment['watch'],
): Environment {
  const { tables, findings } = globals;
  const intrinsics = new Map<string, Intrinsic>();
  for (const type of READ_TYPES) {
    intrinsics.set(readerOf(type), (args, span, machine) => [
      readField(globals, scope, args, span, machine),
    ]);
  }
  for (const name of namesOfOld(globals, hidden)) {
    intrinsics.set(name, (args, span) => {
      if (scope.seesOld) return args.map((lane) => onOldGrid(lane, span));
      return refuse(
        span,
        `old cannot be used in ${scope.description}`,
        'It is for monitors. In an update, a read such as u(0, 0) sees the grid before the stage.',
      );
    });
  }
  for (const [name, distribution] of Object.entries(RANDOM_FUNCTIONS)) {
    if (hidden.has(name)) continue;
    intrinsics.set(name, (args, span) => {
      if (!scope.random) refuse(span, `${name} cannot be used in ${scope.description}`);
      return [scope.random(distribution, convert('i32', cellAt(args, 0)))];
    });
  }
  return {
    intrinsics,
    watch,
    useGlobal({ name }) {
      findings.used.add(name);
      return tables.get(name)?.table;
    },
    tableOf(name, cells) {
      const type = cellAt(cells, 0).type as Table['type'];
      const values = cells.map((cell) => Number(valueOf(cell)));
      const key = `${name} ${type} ${values}`;
      const table = findings.arrays.get(key) ?? makeTable(name, type, values);
      findings.arrays.set(key, table);
      return table;
    },
  };
}
