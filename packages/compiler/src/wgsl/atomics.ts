import type { Atomic, AtomicOperation } from '../lower/ir.js';
import type { NumericType } from '../types/types.js';
import { type Code, identifier, recast, type WordType } from './code.js';
import type { Context } from './context.js';
import { addressOf, atSite, cellAt } from './memory.js';
import type { Pointer } from './pointers.js';
import { wordTypeOf } from './representation.js';
import type { Writer } from './writer.js';

const FUNCTIONS: Readonly<Record<Exclude<AtomicOperation, 'cmpxchg'>, string>> = {
  add: 'atomicAdd',
  sub: 'atomicSub',
  min: 'atomicMin',
  max: 'atomicMax',
  and: 'atomicAnd',
  or: 'atomicOr',
  xor: 'atomicXor',
  xchg: 'atomicExchange',
};

/** The result is the operation itself, unless that took several statements: use it once. */
export function atomic(
  context: Context,
  node: Atomic,
  pointer: Pointer,
  values: readonly Code[],
): Code {
  const { out } = context;
  const { operation } = node;
  const type = wordTypeOf(node.type as NumericType);
  return atSite(context, pointer, 4, node.type, (site) => {
    const cellType = wordTypeOf(site.storage.cell);
    const isOrdering = operation === 'min' || operation === 'max';
    if (operation !== 'cmpxchg' && (!isOrdering || cellType === type)) {
      const value = recast(values[0]!, type, cellType);
      const old = out.builtin(FUNCTIONS[operation], addressOf(cellAt(out, site)), value);
      return recast(old, cellType, type);
    }
    const cell = out.let('cell', addressOf(cellAt(out, site)));
    const [first, second] = values.map((value) => out.repeatable(value));
    return isOrdering
      ? orderByExchange(out, cell, cellType, type, (old) => out.builtin(operation, old, first!))
      : compareExchange(out, cell, cellType, type, first!, second!);
  })!;
}

/** Tries once, leaves what it found in `old`, and says whether it stored. */
function tryExchange(out: Writer, cell: Code, old: Code, expected: Code, next: Code): Code {
  const attempt = out.let(
    'attempt',
    out.builtin('atomicCompareExchangeWeak', cell, expected, next),
  );
  out.line(`${old.text} = ${attempt.text}.old_value;`);
  return identifier(`${attempt.text}.exchanged`);
}

/** WGSL's compare-and-exchange may fail for no reason, and OpenCL's may not. */
function compareExchange(
  out: Writer,
  cell: Code,
  cellType: WordType,
  type: WordType,
  expectedValue: Code,
  nextValue: Code,
): Code {
  const [expected, next] = [
    recast(expectedValue, type, cellType),
    recast(nextValue, type, cellType),
  ];
  const old = out.var('found', cellType);
  out.block('loop', () => {
    const hasStored = tryExchange(out, cell, old, expected, next);
    const isSettled = out.binary('||', hasStored, out.binary('!=', old, expected));
    out.block(`if (${isSettled.text})`, () => out.line('break;'));
  });
  return recast(old, cellType, type);
}

/** A signed minimum or maximum in unsigned cells. */
function orderByExchange(
  out: Writer,
  cell: Code,
  cellType: WordType,
  type: WordType,
  update: (old: Code) => Code,
): Code {
  const old = out.var('found', out.builtin('atomicLoad', cell));
  out.block('loop', () => {
    const next = recast(update(recast(old, cellType, type)), type, cellType);
    const hasStored = tryExchange(out, cell, old, old, next);
    out.block(`if (${hasStored.text})`, () => out.line('break;'));
  });
  return recast(old, cellType, type);
}
