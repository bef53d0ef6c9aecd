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
} from '../ir/graph/build.js';
import { operand, type Node, type SourceTree } from '../ir/graph/node.js';
import { inOrder } from '../ir/graph/walk.js';
import type { Model, Stage, Update } from '../ir/model.js';
import { forEachCell, widthsOf, type PointSet } from '../ir/points.js';
import { marchAxis } from '../ir/reach.js';
import { volumeOf } from '../ir/region.js';
import { roundDown, ZERO, type Axis } from '../ir/space.js';
import { loopsOnData } from './pass.js';
import { sourceTreeOf } from './source-tree.js';

interface Limit {
  readonly always: number;
  readonly perCell: number;
}

/** A work-item takes its cells' entries in turn. With more, a launch that has one for each cell is faster. */
const MOST_ENTRIES = { always: 2 ** 16, perCell: 2 ** -6, ever: 2 ** 23 };

/** About what a GPU's work-group computes in one turn. It waits for memory in each that has a source. */
const TILE = [128, 16] as const;

/** Of such turns. In three dimensions, few other work-groups can fill the wait. */
const MOST_TURNS = {
  flat: { always: 2 ** 10, perCell: 2 ** -13 },
  solid: { always: 2 ** 8, perCell: 2 ** -17 },
};

const LEAVES: readonly Node['kind'][] = ['read', 'place', 'size', 'step', 'uniform'];

const int = (value: number): Node => constant('i32', value);

/** These indices are in range, and the table's length must stay out of the code. */
const wordAt = ({ table }: SourceTree, index: Node): Node => lookup(table, index, int(2 ** 31 - 1));

/** Where the node of a cell's row lies. Tiles also compute cells beyond the faces. */
function rowIn(model: Model, tree: SourceTree): Node {
  const held = (axis: Axis): Node =>
    call('clamp', 'i32', [place(axis), int(0), sizePlus(axis, -1)]);
  const march = marchAxis(model);
  const rows = wordAt(tree, held(march));
  return march === 2 ? operation('add', rows, operation('shiftLeft', held(1), int(1))) : rows;
}

function merged(model: Model, stage: Stage, sources: Stage): Stage {
  const tree = sourceTreeOf(model, sources.points!);
  const row = rowIn(model, tree);
  const values = new Map(stage.updates.map(({ field, value }) => [field, value]));
  const afterStage = (leaf: Node): Node => (leaf.kind === 'read' && values.get(leaf.field)) || leaf;
  const deposits = sources.updates.map(({ field, value }): [number, Node] => {
    const taken = inOrder([row, value]).filter(({ kind }) => LEAVES.includes(kind));
    const leaves = [...new Set([read(value.type, field, ZERO), place(0), ...taken])];
    const deposit = { field, value, row, leaves, tree };
    const operands = [wordAt(tree, row), ...leaves.map(afterStage)];
    return [field, make({ kind: 'deposit', deposit }, value.type, operands)];
  });
  const updates = [...new Map([...values, ...deposits])].map(([field, value]): Update => ({
    field,
    value,
  }));
  return { kind: 'stage', updates, parts: [stage, sources] };
}

function isSparse({ shape, rank }: Model, sets: readonly PointSet[]): boolean {
  const most = ({ always, perCell }: Limit): number => Math.max(always, perCell * volumeOf(shape));
  const entries = sets.reduce((sum, set) => sum + set.count * volumeOf(widthsOf(set)), 0);
  if (entries > Math.min(most(MOST_ENTRIES), MOST_ENTRIES.ever)) return false;
  const [rows, limit] = rank === 3 ? [TILE[1], MOST_TURNS.solid] : [1, MOST_TURNS.flat];
  const turns = new Set<number>();
  for (const set of sets) {
    forEachCell(set, shape, (_, x, y, z) =>
      turns.add(roundDown(x, TILE[0]) + shape[0] * (roundDown(y, rows) + shape[1] * z)),
    );
  }
  return turns.size <= most(limit);
}

const known = new WeakMap<Stage, Stage | undefined>();

/** Both as one stage. Undefined where the sources do better with a launch of their own. */
export function withSourcesRiding(model: Model, stage: Stage, sources: Stage): Stage | undefined {
  if (!known.has(sources)) {
    const rides = !loopsOnData(sources) && isSparse(model, sources.points!);
    known.set(sources, rides ? merged(model, stage, sources) : undefined);
  }
  return known.get(sources);
}

/** A stage's value as it is in the rows that have no source. */
export const withoutDeposit = (root: Node): Node =>
  root.kind === 'deposit' ? operand(root, 1) : root;
