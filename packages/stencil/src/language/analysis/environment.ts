/** Tells lowering what the wrapper's functions and tables stand for. */
import type { Span } from '@halocline/compiler';
import { call, convert, make, operation, select, valueOf } from '../../ir/graph/build.js';
import type { Node, Table } from '../../ir/graph/node.js';
import { cellAt, int, type Cells } from '../lower/cells.js';
import { checkedIndex } from '../lower/claims.js';
import { Footprint } from '../lower/footprint.js';
import type { Environment, Intrinsic, Machine } from '../lower/machine.js';
import { refuse } from '../lower/refusal.js';
import { perAxis, range, type Vector } from '../../ir/space.js';
import { operatorIntrinsics } from '../operators/intrinsics.js';
import { offsetOf, refuseOffset } from './offsets.js';
import { onOldGrid } from './old.js';
import type { Globals, Scope } from './scope.js';
import { makeTable } from './tables.js';
import { namesOfOld, RANDOM_FUNCTIONS, READ_TYPES, readerOf } from './wrapper.js';

/** Gives a component of a field at an offset. In a loop that is rolled up, that need not be constant. */
function readerAt(
  offsets: Cells,
  readAt: (component: number, offset: Vector) => Node,
  { index, name, span }: { index: number; name: string; span: Span },
  machine: Machine,
): (component: number) => Node {
  const { footprint } = machine.environment;
  footprint.reads++;
  if (!machine.isRolling || offsets.every(({ kind }) => kind === 'constant')) {
    const offset = perAxis((axis) => offsetOf(cellAt(offsets, axis), name, span));
    footprint.note(span, index, offset);
    return (component) => readAt(component, offset);
  }
  const box = footprint.boxOf(span, index);
  if (!box || offsets.every(({ loops }) => loops === 0)) refuseOffset(name, span);
  // A round that would have passed this read by may stray from the box.
  const held = offsets.map((offset, axis) =>
    call('clamp', 'i32', [convert('i32', offset), ...box.map((corner) => int(corner[axis]!))]),
  );
  return (component) => {
    const corners = box.map((corner) => readAt(component, corner));
    return make({ kind: 'gather' }, cellAt(corners, 0).type, [...held, ...corners]);
  };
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
  const [stated, ...offsets] = args.slice(1).map((arg) => machine.pin(arg)) as [Node, ...Node[]];
  const readAt = (part: number, offset: Vector): Node => read(index, part, offset, span);
  const readPart = readerAt(offsets, readAt, { index, name, span }, machine);
  const component = convert('i32', stated);
  const known = valueOf(component);
  if (known === undefined) {
    checkedIndex(machine, stated, { name, length: components, stride: 1 }, span);
    return range(components)
      .map((choice) => readPart(choice))
      .reduceRight((later, value, choice) =>
        select(operation('lessEqual', component, int(choice)), value, later),
      );
  }
  if (known < 0 || known >= components) {
    refuse(span, `${name} has no component ${known}`, `Use 0 to ${components - 1}.`);
  }
  return readPart(Number(known));
}

/** @param hidden The names that `functions` defines. */
export function environmentOf(
  globals: Globals,
  scope: Scope,
  hidden: ReadonlySet<string>,
  watch: Environment['watch'],
  isAuthors: (span: Span) => boolean,
): Environment {
  const { tables, constants, findings } = globals;
  const intrinsics = new Map<string, Intrinsic>(operatorIntrinsics(globals, scope));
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
        'It is for monitors and for solve. In an update, a read such as u(0, 0) sees the grid before the stage.',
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
    assumptions: findings.assumptions,
    footprint: new Footprint(),
    useGlobal({ name, span }) {
      if (isAuthors(span)) return undefined;
      findings.used.add(name);
      const value = constants.get(name);
      return value ? [value] : tables.get(name)?.table;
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
