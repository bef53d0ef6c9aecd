/** Built-ins that move numbers: `vload`, `vstore`, their `half` forms, and async copies. */
import { libraryFunction } from '../../library/library.js';
import {
  elementOf,
  type NumericType,
  type PointerType,
  scalarTypes,
  type ScalarType,
  widthOf,
  withWidth,
} from '../../types/types.js';
import * as build from '../build.js';
import { callFunction } from '../calls.js';
import type { Expression } from '../ir.js';
import { hide } from '../passes/non-finite.js';
import { memoryAt, type MemoryPlace, read, write } from '../places.js';
import { loweredType } from '../support.js';
import type { BuiltinTable, BuiltinUse } from './builtins.js';
import { synchronize, workItem } from './work-items.js';

export const transferBuiltins: BuiltinTable = {
  vload: lowerLoad,
  vload_half: lowerLoad,
  vloada_half: lowerLoad,
  vstore: lowerStore,
  vstore_half: lowerStore,
  vstorea_half: lowerStore,
  async_work_group_copy: lowerCopy,
  async_work_group_strided_copy: lowerCopy,
  wait_group_events: ({ builder }) => synchronize(builder, 'barrier', ['local', 'global']),
  prefetch: () => build.NO_VALUE,
};

function isHalf({ source }: BuiltinUse): boolean {
  return source.name.endsWith('_half');
}

/** Where each lane of a vector lies. The last two operands are an index and a pointer. */
function lanePlaces(use: BuiltinUse, type: NumericType): MemoryPlace[] {
  const { builder, source, operands } = use;
  const lane: ScalarType = isHalf(use) ? scalarTypes.ushort : elementOf(type);
  const width = widthOf(type);
  const isPadded = width === 3 && source.name.endsWith('a_half');
  const stride = (isPadded ? 4 : width) * lane.size;
  const first = builder.snapshot(build.offset(operands.at(-1)!, operands.at(-2)!, stride), 'first');
  const { isVolatile } = source.args.at(-1)!.type as PointerType;
  return Array.from({ length: width }, (_, index) =>
    memoryAt(build.offset(first, build.int(index), lane.size), lane, isVolatile),
  );
}

const PAIR = withWidth(scalarTypes.float, 2);

function fromHalf({ builder }: BuiltinUse, bits: Expression): Expression {
  if (!builder.kernel.hasExactHalves)
    return callFunction(builder, libraryFunction('half_to_float'), [bits]);
  const pair: Expression = {
    kind: 'native',
    type: PAIR,
    name: 'unpack2x16float',
    operands: [bits],
  };
  return build.swizzle(pair, [0]);
}

function toHalf({ builder, source }: BuiltinUse, value: Expression): Expression {
  const { rounding = 'rte' } = source;
  if (!builder.kernel.hasExactHalves || rounding !== 'rte')
    return callFunction(builder, libraryFunction(`float_to_half_${rounding}`), [value]);
  const pair = build.vector(PAIR, [value, build.number(scalarTypes.float, 0)]);
  // NVIDIA would drop a packing that is unpacked again, and with it the rounding.
  return hide({ kind: 'native', type: scalarTypes.uint, name: 'pack2x16float', operands: [pair] });
}

function lowerLoad(use: BuiltinUse): Expression {
  const { builder, source } = use;
  const lanes = lanePlaces(use, source.type as NumericType).map((place) => {
    const stored = read(builder, place);
    return isHalf(use) ? fromHalf(use, build.convert(stored, scalarTypes.uint)) : stored;
  });
  return build.vector(source.type, lanes);
}

function lowerStore(use: BuiltinUse): Expression {
  const { builder, operands } = use;
  const value = builder.snapshot(operands[0]!);
  const places = lanePlaces(use, value.type as NumericType);
  build.lanesOf(value).forEach((lane, index) => {
    const stored = isHalf(use) ? toHalf(use, lane) : lane;
    write(builder, places[index]!, build.convert(stored, places[index]!.type));
  });
  return build.NO_VALUE;
}

/** The work-items of the group share the copy, and `wait_group_events` is a barrier. */
function lowerCopy({ builder, source, operands }: BuiltinUse): Expression {
  const { target, space } = source.args[0]!.type as PointerType;
  const type = target === scalarTypes.half ? scalarTypes.ushort : loweredType(target, source.span);
  const asUint = (value: Expression, name: string): Expression =>
    builder.snapshot(build.convert(value, scalarTypes.uint), name);
  const to = builder.snapshot(operands[0]!, 'destination');
  const from = builder.snapshot(operands[1]!, 'source');
  const count = asUint(operands[2]!, 'count');
  const stride = operands.length > 4 ? asUint(operands[3]!, 'stride') : undefined;

  const groupSize = ([1, 2] as const).reduce(
    (size, axis) => build.binary('*', size, workItem('localSize', axis)),
    workItem('localSize', 0),
  );
  const rank = ([1, 0] as const).reduce(
    (outer, axis) => {
      const skipped = build.binary('*', outer, workItem('localSize', axis));
      return build.binary('+', skipped, workItem('localId', axis));
    },
    workItem('localId', 2),
  );

  const copy = builder.nested(() => {
    const counter = builder.temporary('element', scalarTypes.uint, rank);
    const dense = build.read(counter);
    const spread = stride ? build.binary('*', dense, stride) : dense;
    const [toIndex, fromIndex] = space === 'local' ? [dense, spread] : [spread, dense];
    const body = builder.nested(() => {
      builder.add(build.breakUnless(build.binary('<', dense, count)));
      const value = read(builder, memoryAt(build.offset(from, fromIndex, type.size), type));
      write(builder, memoryAt(build.offset(to, toIndex, type.size), type), value);
    });
    const step = [build.assign(counter, build.binary('+', dense, groupSize))];
    builder.add({ kind: 'loop', body, step, until: undefined });
  });
  builder.add({ kind: 'block', body: copy });
  return build.uint(0);
}
