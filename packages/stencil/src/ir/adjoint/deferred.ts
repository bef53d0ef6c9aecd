/**
 * Where a stage keeps a field's last values, as a wave does, its transpose gives their cotangent a multiple
 * of another. The multiplication can wait until that is read. The cotangent then takes over the other's
 * buffer, and is never stored.
 */
import { specialise } from '../graph/build.js';
import type { Node } from '../graph/node.js';
import { inOrder } from '../graph/walk.js';
import type { Stage, Update } from '../model.js';
import type { Extension } from './extension.js';
import { mapRoots, type Transpose } from './transpose.js';

export interface Deferral {
  readonly transpose: Transpose;
  /** They do what still waits, for whatever reads those cotangents at the end. */
  readonly overdue: readonly Update[];
}

/**
 * @param own Fields that only this stage reads or writes, and that the objective does not look at.
 * @param changing The fields that steps change.
 */
export function withDeferral(
  extension: Extension,
  transpose: Transpose,
  own: readonly number[],
  changing: ReadonlySet<number>,
): Deferral {
  const { forward, fields } = extension;
  const stages = transpose.at(-1);
  if (!Array.isArray(stages)) return { transpose, overdue: [] };
  const [first, ...later] = stages as [Stage, ...Stage[]];
  const writes = ({ updates }: Stage, field: number): boolean =>
    updates.some((update) => update.field === field);
  const isSteady = (node: Node): boolean => {
    if (node.kind === 'uniform') return extension.unlift(node) !== undefined;
    if (node.kind !== 'read') return !['step', 'gather', 'point'].includes(node.kind);
    return (
      node.field < forward.fields.length && !changing.has(node.field) && !node.offset.some(Boolean)
    );
  };

  const candidates = own.map((field) => extension.cotangentOf(field));
  const [overdue, sources] = [new Map<Node, Update>(), new Map<number, Node>()];
  for (const { field, value } of first.points ? [] : first.updates) {
    if (!candidates.includes(field) || later.some((stage) => writes(stage, field))) continue;
    const [source, another] = inOrder([value]).filter((node) => !isSteady(node));
    if (another || source?.kind !== 'read' || source === value) continue;
    const isFreed = source.field >= forward.fields.length && writes(first, source.field);
    if (!isFreed || overdue.has(source) || [...sources.values()].includes(source)) continue;
    if (source.field === field || fields[field]!.within || fields[source.field]!.within) continue;
    const waiting = extension.read(field);
    overdue.set(waiting, {
      field,
      value: specialise(value, (node) => (node === source ? waiting : undefined)),
    });
    sources.set(field, source);
  }
  if (sources.size === 0) return { transpose, overdue: [] };

  const updates = first.updates.map(({ field, value }) => ({
    field,
    value: sources.get(field) ?? value,
  }));
  return {
    transpose: mapRoots([...transpose.slice(0, -1), [{ ...first, updates }, ...later]], (root) =>
      specialise(root, (node) => overdue.get(node)?.value),
    ),
    overdue: [...overdue.values()],
  };
}
