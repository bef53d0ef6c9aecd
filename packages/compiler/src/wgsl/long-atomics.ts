/**
 * 64-bit atomics, which WGSL lacks, under a lock. WGSL's atomics are relaxed, so each step is tied
 * to the one before by the value that it returned.
 */
import type { Atomic } from '../lower/ir.js';
import { type ScalarType, scalarTypes } from '../types/types.js';
import { type Code, component, construct, identifier, recast, u32Literal } from './code.js';
import type { Context } from './context.js';
import { compareLongs, longArithmetic } from './longs.js';
import { addressOf, atSite, cellAt, type Site } from './memory.js';
import { type Pointer, scaled } from './pointers.js';
import { wgslType } from './representation.js';
import type { Writer } from './writer.js';

/** A lock is held while its lowest bit is set. */
export const LOCKS = { global: 'global_locks', local: 'local_lock' } as const;

export const GLOBAL_LOCK_COUNT = 1024;

const OPERATORS = { add: '+', sub: '-', and: '&', or: '|', xor: '^' } as const;

export function longAtomic(
  context: Context,
  node: Atomic,
  pointer: Pointer,
  given: readonly Code[],
): Code {
  const { out } = context;
  const values = given.map((value) => out.repeatable(value));
  return atSite(context, pointer, 8, node.type, (unpinned) => {
    const site = { ...unpinned, offset: out.repeatable(unpinned.offset, 'offset') };
    const lock = out.let('lock', addressOf(lockFor(context, site)));
    const cells = [0, 4].map((bytes) => addressOf(cellAt(out, site, bytes)));
    const old = out.var('found', wgslType(scalarTypes.ulong));
    const isDone = out.names.claim('is_done');
    // The holder must release inside the loop, as it may run in lockstep with those who wait. The
    // exit depends on the release, so that no driver can move the two apart.
    out.block(`for (var ${isDone} = false; !${isDone};)`, () => {
      out.block(`if ((atomicOr(${lock.text}, 1u) & 1u) == 0u)`, () => {
        out.assign(
          old,
          construct(
            'vec2u',
            cells.map((cell) => out.builtin('atomicOr', cell, u32Literal(0))),
          ),
        );
        const next = out.let('next', nextValue(out, node, old, values));
        const [low, high] = cells.map((cell, word) =>
          out.builtin('atomicExchange', cell, component(next, word)),
        );
        const stored = out.let('stored', out.binary('^', low!, high!));
        out.line(`${isDone} = (atomicExchange(${lock.text}, ${stored.text} << 1u) & 1u) == 1u;`);
      });
    });
    return old;
  })!;
}

/** For the start of a kernel. A backend may switch off the zeroing of work-group memory. */
export function openLocalLock({ module, out }: Context): void {
  if (!module.lockedSpaces.has('local')) return;
  out.append([`atomicStore(&${LOCKS.local}, 0u);`, 'workgroupBarrier();']);
}

function lockFor({ module, out }: Context, { storage, offset, unit }: Site): Code {
  const space = storage.region.space === 'local' ? 'local' : 'global';
  module.lockedSpaces.add(space);
  if (space === 'local') return identifier(LOCKS.local);
  const element = recast(scaled(out, offset, unit / 8), 'i32', 'u32');
  return identifier(
    `${LOCKS.global}[${out.binary('%', element, u32Literal(GLOBAL_LOCK_COUNT)).text}]`,
  );
}

function nextValue(out: Writer, node: Atomic, old: Code, [first, second]: readonly Code[]): Code {
  const type = node.type as ScalarType;
  const replaceIf = (operator: string, replacement: Code): Code =>
    out.builtin('select', old, replacement, compareLongs(out, operator, type, first!, old));
  switch (node.operation) {
    case 'xchg':
      return first!;
    case 'cmpxchg':
      return replaceIf('==', second!);
    case 'min':
      return replaceIf('<', first!);
    case 'max':
      return replaceIf('>', first!);
    default:
      return longArithmetic(out, OPERATORS[node.operation], type, old, first!);
  }
}
