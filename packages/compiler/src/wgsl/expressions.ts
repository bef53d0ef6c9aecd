/** Prints expressions. One that needs a statement writes it first. */
import type { Roots } from '../lower/analysis/pointers.js';
import { pieceOf } from '../lower/analysis/views.js';
import type {
  Convert,
  Expression,
  Logical,
  Native,
  Shuffle,
  Swizzle,
  Vector,
} from '../lower/ir.js';
import { type NumericType, type RecordType, widthOf } from '../types/types.js';
import { atomic } from './atomics.js';
import { type Code, components, construct, invoke, u32Literal, zeroOf } from './code.js';
import type { Context } from './context.js';
import { convert, reinterpret } from './conversions.js';
import { longAtomic } from './long-atomics.js';
import { load } from './memory.js';
import { binary, select, unary } from './operators.js';
import {
  coerce,
  comparePointers,
  distance,
  move,
  type Pointer,
  startOf,
  widen,
} from './pointers.js';
import { print } from './printf.js';
import {
  fromLanes,
  fromPieces,
  laneOf,
  lanesOf,
  mapPieces,
  memberOf,
  pieceCount,
  scalarLiteral,
  valueType,
  wgslType,
} from './representation.js';

/** WGSL's relative shuffles want one distance for the whole subgroup, and Dawn adds a select to each. */
const TO_LANE = { index: undefined, up: '-', down: '+', xor: '^' } as const;

const LARGEST_SUBGROUP = 128;

function numericType(expression: Expression): NumericType {
  return expression.type as NumericType;
}

export function emitPointer(context: Context, expression: Expression): Pointer {
  return { code: emit(context, expression), roots: context.instance.rootsOf(expression) };
}

/** A value for a variable or a result. If it is a pointer, that may hold any of `roots`. */
export function emitFor(context: Context, expression: Expression, roots: Roots): Code {
  if (expression.type.kind !== 'pointer') return emit(context, expression);
  return coerce(context, emitPointer(context, expression), roots);
}

function emitAll(context: Context, expressions: readonly Expression[]): Code[] {
  return expressions.map((expression) => emit(context, expression));
}

export function emit(context: Context, node: Expression): Code {
  const { out, module, instance } = context;
  const pointerAt = (index: number): Pointer => emitPointer(context, node.operands[index]!);
  switch (node.kind) {
    case 'constant':
      return node.type.kind === 'scalar' ? scalarLiteral(node.type, node.value) : zeroOf('vec2u');
    case 'read':
      return context.values.get(node.register)!;
    case 'argument':
      return module.launch.argument(out, node);
    case 'workItem':
      return module.launch.workItem(out, node, context.isEntry);
    case 'unary':
      return unary(out, node.operator, numericType(node), emit(context, node.operands[0]));
    case 'binary': {
      const { type } = node.operands[0];
      if (type.kind === 'pointer') {
        return comparePointers(context, node.operator, pointerAt(0), pointerAt(1));
      }
      const operands = emitAll(context, node.operands);
      return binary(out, node.operator, type as NumericType, numericType(node), operands);
    }
    case 'logical':
      return emitLogical(context, node);
    case 'select': {
      const roots = instance.rootsOf(node);
      const operands = node.operands.map((operand) => emitFor(context, operand, roots));
      if (node.type.kind === 'pointer') return out.builtin('select', ...operands.reverse());
      return select(out, numericType(node), node.operands[0].type, operands);
    }
    case 'convert':
    case 'reinterpret':
      return emitConversion(context, node);
    case 'vector':
      return emitVector(context, node);
    case 'swizzle':
      return emitSwizzle(context, node);
    case 'struct':
      return construct(valueType(out, node.type), emitAll(context, node.operands));
    case 'member': {
      const [base] = node.operands;
      return memberOf(out, emit(context, base), base.type as RecordType, node.member);
    }
    case 'address':
      return startOf(context, node);
    case 'offset':
      return move(context, node, pointerAt(0), emit(context, node.operands[1]));
    case 'difference':
      return distance(context, node, pointerAt(0), pointerAt(1));
    case 'load':
      return load(context, node, pointerAt(0));
    case 'call':
      return out.call(
        module.functionNames.get(instance.calleeOf(node))!,
        ...emitAll(context, node.operands),
      );
    case 'native':
      return emitNative(context, node);
    case 'atomic': {
      const perform = node.type.size === 8 ? longAtomic : atomic;
      return perform(context, node, pointerAt(0), emitAll(context, node.operands.slice(1)));
    }
    case 'shuffle':
      return emitShuffle(context, node);
    case 'print':
      return print(
        context,
        node,
        node.operands.map((_, index) => widen(context, pointerAt(index))),
      );
  }
}

function emitLogical(context: Context, { operator, operands }: Logical): Code {
  const { out } = context;
  const left = emit(context, operands[0]);
  const right = out.capture(() => emit(context, operands[1]));
  if (right.lines.length === 0) return out.binary(operator, left, right.result);
  const result = out.var('holds', left);
  out.block(`if (${operator === '&&' ? '' : '!'}${result.text})`, () => {
    out.append(right.lines);
    out.assign(result, right.result);
  });
  return result;
}

function emitConversion(context: Context, node: Convert): Code {
  const [operand] = node.operands;
  if (operand.type.kind === 'pointer') return widen(context, emitPointer(context, operand));
  const value = emit(context, operand);
  if (node.type.kind === 'pointer') return value;
  const cast = node.kind === 'convert' ? convert : reinterpret;
  return cast(context.out, value, numericType(operand), numericType(node));
}

function emitVector(context: Context, node: Vector): Code {
  const { out } = context;
  const type = numericType(node);
  const parts = emitAll(context, node.operands);
  if (parts.length === 1 && widthOf(node.operands[0]!.type) === 1) {
    const piece = pieceOf(type);
    const lane = pieceCount(type) > 1 ? out.repeatable(parts[0]!) : parts[0]!;
    const splat = out.splat(wgslType(piece), widthOf(piece), lane);
    return fromPieces(type, Array<Code>(pieceCount(type)).fill(splat));
  }
  if (node.operands.every((operand) => operand.type === pieceOf(type)) && pieceCount(type) > 1) {
    return fromPieces(type, parts);
  }
  const hasVectorPart = parts.length < widthOf(type);
  if (hasVectorPart && pieceCount(type) === 1) return out.builtin(wgslType(type), ...parts);
  return fromLanes(
    type,
    parts.flatMap((part, index) => lanesOf(out, part, numericType(node.operands[index]!))),
  );
}

function emitSwizzle(context: Context, node: Swizzle): Code {
  const { out } = context;
  const type = numericType(node.operands[0]);
  const base = emit(context, node.operands[0]);
  if (node.lanes.length === 1) return laneOf(base, type, node.lanes[0]!);
  const isNative = pieceCount(type) === 1 && node.lanes.length <= 4;
  if (isNative && !base.parts) return components(base, node.lanes);
  const lanes = lanesOf(out, base, type);
  return fromLanes(
    numericType(node),
    node.lanes.map((lane) => lanes[lane]!),
  );
}

function emitNative(context: Context, node: Native): Code {
  const { out } = context;
  const type = numericType(node);
  const operands = emitAll(context, node.operands);
  const pieces = mapPieces(out, type, operands, (...args) => out.builtin(node.name, ...args));
  return fromPieces(type, pieces);
}

function emitShuffle(context: Context, node: Shuffle): Code {
  const { out, module } = context;
  module.launch.usesSubgroups = module.launch.seesGroups = true;
  const type = numericType(node);
  const value = emit(context, node.operands[0]);
  const given = emit(context, node.operands[1]);
  const where = given.integer === undefined ? given : u32Literal(given.integer % LARGEST_SUBGROUP);
  const operator = TO_LANE[node.mode];
  const lane = operator
    ? out.binary(operator, module.launch.subgroupLane(context.isEntry), where)
    : where.integer === undefined
      ? out.deferred(where)
      : where;
  const pieces = mapPieces(out, type, [value], (piece) => invoke('subgroupShuffle', [piece, lane]));
  return fromPieces(type, pieces);
}
