/** Where a work-item is, and how it meets the others: ids, barriers and subgroup shuffles. */
import { fail } from '../../diagnostics/diagnostic.js';
import { evaluateConstant } from '../../fold/evaluate.js';
import { scalarTypes } from '../../types/types.js';
import * as build from '../build.js';
import type { Builder } from '../builder.js';
import type { Expression, SharedSpace, Shuffle, WorkItemQuantity } from '../ir.js';
import type { BuiltinTable, BuiltinUse } from './builtins.js';

const LOCAL_FENCE = 1;
const GLOBAL_FENCE = 2;

export const workItemBuiltins: BuiltinTable = {
  get_global_id: alongAxis('globalId', 0),
  get_local_id: alongAxis('localId', 0),
  get_group_id: alongAxis('groupId', 0),
  get_global_offset: alongAxis('globalOffset', 0),
  get_global_size: alongAxis('globalSize', 1),
  get_local_size: alongAxis('localSize', 1),
  get_num_groups: alongAxis('groupCount', 1),
  get_work_dim: () => workItem('dimensions'),
  barrier: (use) => synchronize(use.builder, 'barrier', fencedSpaces(use)),
  mem_fence: lowerFence,
  read_mem_fence: lowerFence,
  write_mem_fence: lowerFence,
  get_sub_group_local_id: aboutSubgroup('subgroupLane'),
  get_sub_group_size: aboutSubgroup('subgroupSize'),
  sub_group_shuffle: shuffle('index'),
  sub_group_shuffle_up: shuffle('up'),
  sub_group_shuffle_down: shuffle('down'),
  sub_group_shuffle_xor: shuffle('xor'),
};

export function workItem(quantity: WorkItemQuantity, axis: 0 | 1 | 2 = 0): Expression {
  return { kind: 'workItem', type: scalarTypes.uint, quantity, axis, operands: [] };
}

/** `beyond` is the answer for a fourth or later axis. */
function alongAxis(quantity: WorkItemQuantity, beyond: number): BuiltinTable[string] {
  return ({ builder, source, operands }) => {
    const known = evaluateConstant(source.args[0]!);
    if (known === 0 || known === 1 || known === 2) {
      return build.convert(workItem(quantity, known), source.type);
    }
    const asked = builder.snapshot(operands[0]!, 'axis');
    let value = build.uint(beyond);
    for (const axis of [2, 1, 0] as const) {
      const isAsked = build.binary('==', asked, build.uint(axis));
      value = build.select(isAsked, workItem(quantity, axis), value);
    }
    return build.convert(value, source.type);
  };
}

function fencedSpaces({ source }: BuiltinUse): SharedSpace[] {
  const flags = Number(evaluateConstant(source.args[0]!) ?? LOCAL_FENCE | GLOBAL_FENCE);
  if ((flags & GLOBAL_FENCE) === 0) return ['local'];
  return flags & LOCAL_FENCE ? ['local', 'global'] : ['global'];
}

function lowerFence(use: BuiltinUse): Expression {
  return synchronize(use.builder, 'fence', fencedSpaces(use));
}

export function synchronize(
  builder: Builder,
  kind: 'barrier' | 'fence',
  spaces: readonly SharedSpace[],
): Expression {
  builder.hasEffects = true;
  builder.add({ kind, spaces });
  return build.NO_VALUE;
}

function requireSubgroups({ builder, source }: BuiltinUse): void {
  if (builder.kernel.hasSubgroups) return;
  const hint = 'Exchange the values through local memory instead.';
  fail(source.span, `${source.name} needs subgroups, which this WebGPU device lacks`, hint);
}

function aboutSubgroup(quantity: WorkItemQuantity): BuiltinTable[string] {
  return (use) => {
    requireSubgroups(use);
    return workItem(quantity);
  };
}

function shuffle(mode: Shuffle['mode']): BuiltinTable[string] {
  return (use) => {
    requireSubgroups(use);
    const operands = [use.operands[0]!, build.convert(use.operands[1]!, scalarTypes.uint)] as const;
    // Every work-item must take part, even one that goes on to drop the value.
    const exchange: Expression = { kind: 'shuffle', type: use.source.type, mode, operands };
    return use.builder.perform(exchange, true, 'shuffled');
  };
}
