/** Loads and stores. An address that is not constant becomes a chain of selects. */
import type { Span, Type } from '@halocline/compiler';
import { lookup, operation, select, valueOf } from '../../ir/graph/build.js';
import { isOperation, type Node, type Table } from '../../ir/graph/node.js';
import { range } from '../../ir/space.js';
import { cellAt, int, zeroOf, type Cells } from './cells.js';
import { checkedIndex } from './claims.js';
import { selectCells } from './flow.js';
import type { Machine } from './machine.js';
import { both } from './operators.js';
import { NotConstantError, refuse } from './refusal.js';

/** Where a value lies. Both parts are `i32`, and the two together are a pointer. */
export interface Address {
  readonly object: Node;
  readonly offset: Node;
  /** Whether it came by way of a pointer, so that no index has been held against a length. */
  readonly isLoose?: boolean;
}

/** A constant array up to this length is cheaper as selects than as a buffer. */
const MAX_SELECTED_LENGTH = 16;

export function addressIn(pointer: Cells): Address {
  return { object: cellAt(pointer, 0), offset: cellAt(pointer, 1), isLoose: true };
}

export function shifted(address: Address, cells: Node): Address {
  return { ...address, offset: operation('add', address.offset, cells) };
}

const is = (node: Node, value: number): Node => operation('equal', node, int(value));

/** The objects that an address may lie in. */
function objectsAt({ object }: Address, span: Span): number[] {
  const known = valueOf(object);
  if (known) return [Number(known)];
  const choices = new Set([object]);
  const numbers: number[] = [];
  for (const choice of choices) {
    if (isOperation(choice, 'select')) choice.operands.slice(1).forEach((arm) => choices.add(arm));
    else numbers.push(Number(valueOf(choice)));
  }
  if (numbers.some(Number.isNaN)) {
    throw new NotConstantError(
      span,
      'this pointer moves between variables in a loop that cannot be unrolled',
      'Use one array, and an index into it.',
    );
  }
  const named = numbers.filter((number) => number !== 0);
  return named.length > 0 ? named : refuse(span, 'this pointer is null');
}

/** The offsets in an object at which a value shaped like `shape` may be meant. */
function offsetsIn(cells: Cells, offset: Node, shape: Cells, name: string, span: Span): number[] {
  const known = valueOf(offset);
  const candidates = known === undefined ? range(cells.length) : [Number(known)];
  const offsets = candidates.filter((start) =>
    shape.every(({ type }, index) => cells[start + index]?.type === type),
  );
  return offsets.length > 0 ? offsets : refuse(span, `this lies outside ${name}`);
}

/** The offset of `size` cells in one of the objects that an address may lie in. */
function checkedOffset(
  machine: Machine,
  address: Address,
  number: number,
  size: number,
  span: Span,
): Node {
  if (!address.isLoose) return address.offset;
  const { name = '', contents } = machine.objects[number] ?? {};
  const cells =
    contents && 'name' in contents
      ? contents.values
      : (contents ?? machine.live.memory.get(number));
  if (!cells) return address.offset;
  const offset = select(is(address.object, number), address.offset, int(0));
  return checkedIndex(
    machine,
    offset,
    { name, length: cells.length - size + 1, stride: 1, contents },
    span,
  );
}

function loadFrom(machine: Machine, number: number, offset: Node, shape: Cells, span: Span): Cells {
  const { name = '', contents = machine.live.memory.get(number) } = machine.objects[number] ?? {};
  if (!contents) refuse(span, `${name} no longer exists here`);
  const lookUpIn = (table: Table): Cells =>
    shape.map((_, index) => lookup(table, operation('add', offset, int(index))));
  if ('name' in contents) return lookUpIn(contents);
  if (!offset.isFixed && isWorthATable(contents)) {
    const values = contents.map((cell) => machine.pin(cell));
    return lookUpIn(machine.environment.tableOf(name, values));
  }
  return offsetsIn(contents, offset, shape, name, span)
    .map((start) => ({ start, cells: contents.slice(start, start + shape.length) as Cells }))
    .reduceRight((later, { start, cells }) => ({
      start,
      cells: selectCells(operation('lessEqual', offset, int(start)), cells, later.cells),
    })).cells;
}

function isWorthATable(cells: Cells): boolean {
  const { type } = cellAt(cells, 0);
  return (
    cells.length > MAX_SELECTED_LENGTH &&
    ['i32', 'u32', 'f32', 'f64'].includes(type) &&
    cells.every((cell) => cell.isFixed && cell.type === type)
  );
}

export function load(machine: Machine, address: Address, type: Type, span: Span): Cells {
  const shape = zeroOf(type, span);
  return objectsAt(address, span)
    .map((number) => {
      const offset = checkedOffset(machine, address, number, shape.length, span);
      return { number, cells: loadFrom(machine, number, offset, shape, span) };
    })
    .reduce((others, { number, cells }) => ({
      number,
      cells: selectCells(is(address.object, number), cells, others.cells),
    })).cells;
}

export function store(machine: Machine, address: Address, value: Cells, span: Span): void {
  const { memory } = machine.live;
  for (const number of objectsAt(address, span)) {
    const name = machine.objects[number]?.name ?? '';
    checkedOffset(machine, address, number, value.length, span);
    const cells = [...(memory.get(number) ?? refuse(span, `${name} cannot be changed here`))];
    for (const start of offsetsIn(cells, address.offset, value, name, span)) {
      if (address.object.kind === 'constant' && address.offset.kind === 'constant') {
        cells.splice(start, value.length, ...value);
        continue;
      }
      const isHere = both(is(address.object, number), is(address.offset, start));
      value.forEach((cell, index) => {
        cells[start + index] = select(isHere, cell, cellAt(cells, start + index));
      });
    }
    memory.set(number, cells);
  }
}
