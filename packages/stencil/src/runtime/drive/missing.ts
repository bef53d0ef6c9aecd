/** Which fields may hold NaN or infinities because the run started with them. */
import type { Node } from '../../ir/graph/node.js';
import { valueOf } from '../../ir/graph/build.js';
import { inOrder, nodesOf } from '../../ir/graph/walk.js';
import { labelOf, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { graphsOf } from '../../ir/solve/system.js';
import type { Sources } from '../partitions.js';
import type { MemberStart } from '../state.js';
import { fusionOf } from '../../plan/fusion.js';

function readsAny(value: Node, fields: ReadonlySet<number>): boolean {
  return nodesOf('read', [value]).some(({ field }) => fields.has(field));
}

/** Whether a field may start non-finite on purpose: it has an input of floats, or its `init` spells that out. */
export function mayStartMissing(
  model: Model,
  { sources, row }: MemberStart,
  field: number,
): boolean {
  const source = sources.get(field);
  if (source) return source.type.startsWith('f');
  return inOrder([fieldAt(model, field).init]).some((node) => {
    const value = node.kind === 'uniform' ? row[node.index] : valueOf(node);
    return value !== undefined && !Number.isFinite(Number(value));
  });
}

/** Of the fields that start non-finite, those that are meant to, or that copy one which is. */
export function meantOf(model: Model, start: MemberStart, fields: readonly number[]): Set<number> {
  const meant = new Set<number>();
  for (const field of fields) {
    const isCopy = readsAny(fieldAt(model, field).init, meant);
    if (isCopy || mayStartMissing(model, start, field)) meant.add(field);
  }
  return meant;
}

/** Some fields, and all whose values come to depend on theirs. */
export function reachedFrom(model: Model, fields: readonly number[]): Set<number> {
  const { stages, solves } = fusionOf(model);
  const updates = [
    ...stages.flatMap((stage) => stage.updates),
    ...solves.flatMap(({ solve }) =>
      graphsOf(solve).map((value) => ({ field: solve.field, value })),
    ),
  ];
  const reached = new Set(fields);
  for (let known = 0; known < reached.size;) {
    known = reached.size;
    for (const { field, value } of updates) if (readsAny(value, reached)) reached.add(field);
  }
  return reached;
}

/** Where a field's missing cells came from, for a message. */
export function originOf(model: Model, sources: Sources, field: number): string {
  const [label, source] = [labelOf(fieldAt(model, field)), sources.get(field)];
  return source ? `the input for ${label} (${source.name})` : `the init of ${label}`;
}
