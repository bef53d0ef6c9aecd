import { type NumericType, scalarTypes } from '../../types/types.js';
import * as build from '../build.js';
import type { AtomicOperation, Expression } from '../ir.js';
import type { BuiltinTable, BuiltinUse } from './builtins.js';

export const atomicBuiltins: BuiltinTable = {
  atomic_add: (use) => lowerAtomic(use, 'add'),
  atomic_sub: (use) => lowerAtomic(use, 'sub'),
  atomic_inc: (use) => lowerAtomic(withOne(use), 'add'),
  atomic_dec: (use) => lowerAtomic(withOne(use), 'sub'),
  atomic_min: (use) => lowerAtomic(use, 'min'),
  atomic_max: (use) => lowerAtomic(use, 'max'),
  atomic_and: (use) => lowerAtomic(use, 'and'),
  atomic_or: (use) => lowerAtomic(use, 'or'),
  atomic_xor: (use) => lowerAtomic(use, 'xor'),
  atomic_xchg: (use) => lowerAtomic(use, 'xchg'),
  atomic_cmpxchg: (use) => lowerAtomic(use, 'cmpxchg'),
};

function withOne(use: BuiltinUse): BuiltinUse {
  return { ...use, operands: [...use.operands, build.number(use.source.type as NumericType, 1)] };
}

function lowerAtomic(use: BuiltinUse, operation: AtomicOperation): Expression {
  const { builder, source, isUsed } = use;
  const type = source.type === scalarTypes.float ? scalarTypes.uint : source.type;
  const [pointer, ...values] = use.operands;
  const operands = [pointer!, ...values.map((value) => build.reinterpret(value, type))] as const;
  const old = builder.perform({ kind: 'atomic', type, operation, operands }, isUsed, 'old');
  return build.reinterpret(old, source.type);
}
