/**
 * Lets a stage of sources ride in the stage before it, so that steps fuse and monitors join them.
 * The same operations meet the same values, so no bit changes.
 */
import {
  call,
  constant,
  lookup,
  make,
  operation,
  place,
  read,
  sizePlus,
  specialise,
} from '../ir/graph/build.js';
import { operand, type Node, type SourceTree } from '../ir/graph/node.js';
import { inOrder } from '../ir/graph/walk.js';
import type { Model, Stage, Update } from '../ir/model.js';
import { widthsOf } from '../ir/points.js';
import { marchAxis } from '../ir/reach.js';
import { volumeOf } from '../ir/region.js';
import { ZERO, type Axis } from '../ir/space.js';
import { loopsOnData } from './pass.js';
import { sourceTreeOf } from './source-tree.js';

/** A work-item takes its cells' entries in turn. With more, a launch that has one for each cell is faster. */
const MOST_ENTRIES = { always: 2 ** 16, perCell: 1 / 64 };

const LEAVES: readonly Node['kind'][] = ['read', 'place', 'size', 'step', 'uniform'];

const int = (value: number): Node => constant('i32', value);

/** The mask of a cell's row, and where its node lies. Tiles also compute cells beyond the faces. */
function rowIn(model: Model, { table }: SourceTree): [mask: Node, node: Node] {
  const twice = (axis: Axis): Node =>
    operation('shiftLeft', call('clamp', 'i32', [place(axis), int(0), sizePlus(axis, -1)]), int(1));
  // These indices are in range, and the table's length must stay out of the code.
  const at = (index: Node): Node => lookup(table, index, int(2 ** 31 - 1));
  const march = marchAxis(model);
  const rows = at(operation('or', twice(march), int(1)));
  const node = march === 2 ? operation('add', rows, twice(1)) : rows;
  return [at(node), node];
}

function merged(model: Model, stage: Stage, sources: Stage): Stage {
  const tree = sourceTreeOf(model, sources.points!);
  const values = new Map(stage.updates.map(({ field, value }) => [field, value]));
  const afterStage = (leaf: Node): Node => (leaf.kind === 'read' && values.get(leaf.field)) || leaf;
  const deposits = sources.updates.map(({ field, value }): [number, Node] => {
    const taken = inOrder([value]).filter(({ kind }) => LEAVES.includes(kind));
    const leaves = [...new Set([read(value.type, field, ZERO), ...taken])];
    const [own, ...others] = leaves.map(afterStage);
    const operands = [own!, ...rowIn(model, tree), place(0), ...others];
    const deposit = { field, value, leaves, tree };
    return [field, make({ kind: 'deposit', deposit }, value.type, operands)];
  });
  const updates = [...new Map([...values, ...deposits])].map(([field, value]): Update => ({
    field,
    value,
  }));
  return { kind: 'stage', updates, parts: [stage, sources] };
}

const known = new WeakMap<Stage, Stage>();

/** Both as one stage. Undefined where the sources do better with a launch of their own. */
export function withSourcesRiding(model: Model, stage: Stage, sources: Stage): Stage | undefined {
  const entries = sources.points!.reduce(
    (sum, set) => sum + set.count * volumeOf(widthsOf(set)),
    0,
  );
  const most = Math.max(MOST_ENTRIES.always, MOST_ENTRIES.perCell * volumeOf(model.shape));
  if (process.env.RIDE === '0') return undefined;
  if (entries > most || loopsOnData(sources)) return undefined;
  if (!known.has(sources)) known.set(sources, merged(model, stage, sources));
  return known.get(sources);
}

/** A graph as it is in the rows that have no source. */
export const withoutDeposits = (root: Node): Node =>
  specialise(root, (node) =>
    node.kind === 'deposit' ? withoutDeposits(operand(node, 0)) : undefined,
  );
