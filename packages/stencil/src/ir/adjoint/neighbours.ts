/**
 * The transpose of reads at an offset. One stage leaves what each cell owes its neighbours in scratch
 * fields, and the next reads those at the opposite offsets. So no two cells write to one.
 */
import { imageOf, leavingPlaces } from '../boundaries.js';
import { call, constant, convert, operation, place, select, sizePlus } from '../graph/build.js';
import { isFloat, isOperation, operand, type Node } from '../graph/node.js';
import { shifted } from '../graph/shift.js';
import { inOrder } from '../graph/walk.js';
import type { Faces, Update } from '../model.js';
import { ONE } from '../passes/factors.js';
import { combinations } from '../region.js';
import { AXES, groupBy, perAxis, range, type Axis, type Reach, type Vector } from '../space.js';
import type { Extension } from './extension.js';
import { allOf, masked, sumOf, total, type Share } from './shares.js';

/** What a cell owes the cotangent of one that it has read. */
export interface Debt {
  /** The field that was read. */
  readonly field: number;
  readonly shares: readonly Share[];
  /** The corners of the box that it was read in, which are one for a constant offset. */
  readonly low: Vector;
  readonly high: Vector;
  /** For a `gather`, its offset along each axis. */
  readonly offsets?: readonly Node[];
}

/** `factor * weight * rest`, where many debts have the same rest. */
interface Term {
  readonly debt: Debt;
  readonly factor: Node;
  readonly weight: Node;
  readonly rest: Node;
}

/** Whether a number is one of some constants, by the cell's place, as where an operator narrows. */
function isWeight(node: Node): boolean {
  if (node.kind === 'constant') return Number.isFinite(node.value);
  if (!isOperation(node, 'select') || !node.operands.slice(1).every(isWeight)) return false;
  return inOrder([operand(node, 0)]).every(({ kind }) =>
    ['place', 'size', 'constant', 'operation'].includes(kind),
  );
}

function termOf(extension: Extension, debt: Debt, { path, value }: Share): Term {
  const { real } = extension.forward;
  let [factor, weight, rest] = [ONE, constant(real, 1), value];
  const take = (operator: 'multiply' | 'divide', side: number): boolean => {
    const fixed = isOperation(rest, operator) && extension.unlift(operand(rest, side));
    if (!fixed) return false;
    [factor, rest] = [operation(operator, factor, convert('f64', fixed)), operand(rest, 1 - side)];
    return true;
  };
  const takeWeight = (side: number): boolean => {
    if (!isOperation(rest, 'multiply') || !isWeight(operand(rest, side))) return false;
    [weight, rest] = [
      operation('multiply', weight, convert(real, operand(rest, side))),
      operand(rest, 1 - side),
    ];
    return true;
  };
  for (;;) {
    if (isOperation(rest, 'negate'))
      [factor, rest] = [operation('negate', factor), operand(rest, 0)];
    else if (isOperation(rest, 'convert') && isFloat(operand(rest, 0).type))
      rest = operand(rest, 0);
    else if (!(
      take('multiply', 0) ||
      take('multiply', 1) ||
      take('divide', 1) ||
      takeWeight(0) ||
      takeWeight(1)
    ))
      break;
  }
  if (path.length > 0) {
    // Outside the mask, the factor of a branch that never runs must not be infinite.
    const size = call('fabs', real, [convert(real, factor)]);
    factor = select(operation('less', size, constant(real, Infinity)), factor, constant('f64', 0));
  }
  return { debt, factor, weight, rest: masked({ path, value: convert(real, rest) }) };
}

/** A cell that a read from elsewhere lands on, along one axis. */
interface Landing {
  /** Its place, where the read crosses a face. */
  readonly at?: number;
  /** From it to the reader. */
  readonly distance: number;
  readonly sign: number;
}

function landingsOf(faces: Faces, size: number, offset: number, ignored: number): Landing[] {
  const inside = { distance: -offset || 0, sign: 1 };
  if (faces[0].rule === 'wrap') return [inside];
  const folded = leavingPlaces(size, offset, ignored).flatMap((from) => {
    const { index, crossings } = imageOf(faces, size, from + offset);
    if (crossings.some(({ face }) => face.rule === 'value')) return [];
    const sign = (-1) ** crossings.filter(({ face }) => face.rule.startsWith('odd')).length;
    return { at: index, distance: from - index, sign };
  });
  return Math.abs(offset) < size ? [inside, ...folded] : folded;
}

/** Numbers the offsets in a debt's box. */
function codeOf({ low, high }: Debt, offsets: readonly Node[]): Node {
  return AXES.reduceRight(
    (code, axis) => {
      const before = operation('multiply', code, constant('i32', high[axis] - low[axis] + 1));
      const own = operation('subtract', offsets[axis]!, constant('i32', low[axis]));
      return high[axis] > low[axis] ? operation('add', before, own) : code;
    },
    constant('i32', 0),
  );
}

export function offsetsIn({ low, high }: Pick<Debt, 'low' | 'high'>): Vector[] {
  const along = (axis: Axis): number[] =>
    range(high[axis] - low[axis] + 1).map((step) => low[axis] + step);
  return [...combinations(perAxis(along))];
}

export interface Settlement {
  /** For the stage that computes the debts. */
  readonly scratch: readonly Update[];
  /** For the stage after it. */
  readonly collected: readonly Update[];
}

/** @param kept The outer layers that owe nothing. */
export function settle(extension: Extension, debts: readonly Debt[], kept: Reach): Settlement {
  const { real, shape } = extension.forward;
  const keyOf = (rest: Node, field: number): string => `${extension.wrappingOf(field)} ${rest.id}`;
  const scratchCount = (terms: readonly Term[]): number =>
    new Set(terms.map(({ rest, debt }) => keyOf(rest, debt.field))).size;
  const apart = debts.flatMap((debt) => debt.shares.map((share) => termOf(extension, debt, share)));
  const summed = debts.map((debt) => termOf(extension, debt, total(debt.shares)));
  const terms = scratchCount(apart) < scratchCount(summed) ? apart : summed;

  const scratch = new Map<string, Update>();
  const counts = new Map<string, number>();
  const scratchFor = (value: Node, like: number): number => {
    const [key, wrapping] = [keyOf(value, like), extension.wrappingOf(like)];
    if (!scratch.has(key)) {
      const number = counts.get(wrapping) ?? 0;
      counts.set(wrapping, number + 1);
      scratch.set(key, { field: extension.scratch(number, like), value });
    }
    return scratch.get(key)!.field;
  };

  const arrivals = terms.flatMap(({ debt, factor, weight, rest }) => {
    const { field, offsets } = debt;
    const owed = scratchFor(rest, field);
    const codes = offsets && scratchFor(convert(real, codeOf(debt, offsets)), field);
    return offsetsIn(debt).flatMap((offset, code) => {
      const choices = perAxis((axis) => {
        const ignored = kept[offset[axis] < 0 ? 'low' : 'high'][axis];
        return landingsOf(
          extension.fields[field]!.boundary[axis],
          shape[axis],
          offset[axis],
          ignored,
        );
      });
      return [...combinations(choices)].map((landings) => {
        const distance = perAxis((axis) => landings[axis].distance);
        const path =
          codes === undefined
            ? []
            : [operation('equal', extension.read(codes, distance), constant(real, code))];
        const theirs = shifted(weight, distance, extension.periodsOf(field));
        const value = masked({
          path,
          value: operation('multiply', theirs, extension.read(owed, distance)),
        });
        const isNegated = landings.reduce((product, { sign }) => product * sign, 1) < 0;
        const where = allOf(
          AXES.flatMap((axis) => {
            const { at } = landings[axis];
            if (at === undefined) return [];
            const cell =
              2 * at < shape[axis] ? constant('i32', at) : sizePlus(axis, at - shape[axis]);
            return operation('equal', place(axis), cell);
          }),
        );
        return { field, where, factor, value: isNegated ? operation('negate', value) : value };
      });
    });
  });

  const collected = [...groupBy(arrivals, ({ field }) => field)].map(([field, own]) => {
    const cotangent = extension.cotangentOf(field);
    const value = [...groupBy(own, ({ where }) => where)].reduce((sum, [where, here]) => {
      const products = [...groupBy(here, ({ factor }) => factor)].map(([factor, alike]) =>
        operation('multiply', extension.lift(factor), sumOf(alike.map(({ value }) => value))),
      );
      return select(where, sumOf([sum, ...products]), sum);
    }, extension.read(cotangent));
    return { field: cotangent, value };
  });
  return { scratch: [...scratch.values()], collected };
}
