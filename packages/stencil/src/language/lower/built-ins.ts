/** Calls of OpenCL C's built-in functions, reduced to scalar nodes. */
import type { Typed } from '@halocline/compiler';
import { call, constant, convert, operation, select } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { range } from '../../ir/space.js';
import {
  castTo,
  cellAt,
  cellCount,
  int,
  isNarrow,
  isReal,
  laneTypeOf,
  nodeTypeOf,
  type Cells,
} from './cells.js';
import { evaluate } from './expressions.js';
import {
  add,
  applyToLane,
  isFinite,
  like,
  multiply,
  saturate,
  subtract,
  TESTS,
} from './lane-functions.js';
import type { Machine } from './machine.js';
import { addressIn, load, shifted, store } from './memory.js';
import { both, compare, either, hasTopBit, smaller, truthIn } from './operators.js';
import { refuse } from './refusal.js';

/** What has no meaning for one cell, by the start of its name, and what to use instead. */
export const UNAVAILABLE: readonly (readonly [RegExp, string])[] = [
  [/^get_/, "The cell's place is x, y and z, and the grid's size is nx, ny and nz."],
  [/barrier|fence|^async_|^wait_|^prefetch|^sub_group_/, 'To wait for other cells, end the stage.'],
  [/^atomic_/, 'To sum over cells, use a monitor.'],
  [/^printf/, 'To see a value, use a probe or a monitor.'],
  [/image|^v(load|store)a?_half|^remquo|^lgamma_r/, 'Use plain arithmetic and fields.'],
];

const ROUNDINGS = { rte: 'rint', rtz: 'trunc', rtp: 'ceil', rtn: 'floor' } as const;

const unary = (name: string, node: Node): Node => call(name, node.type, [node]);

const dot = (a: Cells, b: Cells): Node =>
  a.map((lane, index) => multiply(lane, cellAt(b, index))).reduce(add);

const length = (vector: Cells): Node =>
  vector.length === 1 ? unary('fabs', cellAt(vector, 0)) : unary('sqrt', dot(vector, vector));

const GEOMETRY: Readonly<Record<string, (a: Cells, b: Cells) => Cells>> = {
  cross: (a, b) =>
    a.map((lane, index) => {
      if (index === 3) return like(lane, 0);
      const term = (first: number, second: number): Node =>
        multiply(cellAt(a, (index + first) % 3), cellAt(b, (index + second) % 3));
      return subtract(term(1, 2), term(2, 1));
    }),
  distance: (a, b) => [length(a.map((lane, index) => subtract(lane, cellAt(b, index))))],
  dot: (a, b) => [dot(a, b)],
  length: (a) => [length(a)],
  normalize: (a) => {
    const size = length(a);
    const divisor = select(compare('==', size, like(size, 0)), like(size, 1), size);
    return a.map((lane) => operation('divide', lane, divisor));
  },
};

/** Built-ins that return one result, and store a second through their last argument. */
const TWO_RESULTS: Readonly<Record<string, (lane: Node) => readonly [Node, Node]>> = {
  fract: (a) => {
    const belowOne = like(a, 1 - 2 ** (a.type === 'f32' ? -24 : -53));
    return [smaller(subtract(a, unary('floor', a)), belowOne), unary('floor', a)];
  },
  frexp: (a) => {
    const isOrdinary = both(compare('!=', a, like(a, 0)), isFinite(a));
    const exponent = select(isOrdinary, add(call('ilogb', 'i32', [a]), int(1)), int(0));
    return [call('ldexp', a.type, [a, operation('negate', exponent)]), exponent];
  },
  modf: (a) => [call('copysign', a.type, [subtract(a, unary('trunc', a)), a]), unary('trunc', a)],
  sincos: (a) => [unary('sin', a), unary('cos', a)],
};

function convertLane({ type, rounding, saturates, span }: Typed.BuiltinCall, lane: Node): Node {
  const target = laneTypeOf(type);
  if (target.category === 'float') {
    if (rounding && rounding !== 'rte') {
      refuse(span, 'a stencil rounds to a floating type only to nearest even');
    }
    return castTo(target, lane);
  }
  if (!isReal(lane)) return saturates ? saturate(target, lane) : castTo(target, lane);
  const whole = convert(nodeTypeOf(target), rounding ? unary(ROUNDINGS[rounding], lane) : lane);
  return isNarrow(target) ? saturate(target, whole) : whole;
}

function shuffle(lanes: Cells, mask: Cells): Cells {
  return mask.map((choice) => {
    const index = operation('and', choice, like(choice, lanes.length - 1));
    return lanes.reduce((others, lane, position) =>
      select(compare('==', index, constant(index.type, position)), lane, others),
    );
  });
}

export function callBuiltIn(machine: Machine, builtIn: Typed.BuiltinCall): Cells {
  const { name, type, span } = builtIn;
  const unavailable = UNAVAILABLE.find(([pattern]) => pattern.test(name));
  if (unavailable) refuse(span, `a stencil cannot call ${name}`, unavailable[1]);
  const args = builtIn.args.map((arg) => evaluate(machine, arg));
  // A small whole power is spelled out as products.
  if (name === 'pown') args[1] = args[1]!.map((exponent) => machine.pin(exponent));
  const [a = [], b = [], c = []] = args;
  const [firstType = type, , thirdType = type] = builtIn.args.map((arg) => arg.type);

  const geometric = GEOMETRY[name.replace(/^fast_/, '')];
  if (geometric) return geometric(a, b);
  const twoResults = TWO_RESULTS[name];
  if (twoResults) {
    const results = a.map(twoResults);
    const seconds = results.map(([, second]) => second);
    store(machine, addressIn(b), seconds, span);
    return results.map(([first]) => first);
  }
  const test = TESTS[name];
  if (test) return a.map((lane, index) => truthIn(type, test(lane, b[index] ?? lane, lane)));
  const vectorsIn = (index: Cells, width: number): Node =>
    multiply(convert('i32', cellAt(index, 0)), int(width));

  switch (name) {
    case 'convert':
      return a.map((lane) => convertLane(builtIn, lane));
    case 'any':
    case 'all': {
      const bits = a.map((lane) => hasTopBit(laneTypeOf(firstType), lane));
      return [convert('i32', bits.reduce(name === 'any' ? either : both))];
    }
    case 'select':
      return c.map((choice, lane) => {
        const isSecond =
          thirdType.kind === 'vector'
            ? hasTopBit(thirdType.element, choice)
            : convert('bool', choice);
        return select(isSecond, cellAt(b, lane), cellAt(a, lane));
      });
    case 'shuffle':
      return shuffle(a, b);
    case 'shuffle2':
      return shuffle([...a, ...b], c);
    case 'vload':
      return load(machine, shifted(addressIn(b), vectorsIn(a, cellCount(type))), type, span);
    case 'vstore':
      store(machine, shifted(addressIn(c), vectorsIn(b, a.length)), a, span);
      return [];
    default: {
      const result = laneTypeOf(type);
      return range(cellCount(type)).map((lane) => {
        const lanes = args.map((arg) => cellAt(arg, lane));
        return castTo(result, applyToLane(name, laneTypeOf(firstType), result, lanes));
      });
    }
  }
}
