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
import { forEachCell, widthsOf } from '../ir/points.js';
import { marchAxis } from '../ir/reach.js';
import { volumeOf } from '../ir/region.js';
import { roundDown, ZERO, type Axis } from '../ir/space.js';
import { loopsOnData, type Sweep } from './pass.js';
import { sourceTreeOf } from './source-tree.js';

interface Limit {
  readonly always: number;
  readonly perCell: number;
}

/** A work-item takes its cells' entries in turn. With more, a launch that has one for each cell is faster. */
const MOST_ENTRIES = { always: 2 ** 16, perCell: 2 ** -6, ever: 2 ** 23 };

/** Sources cost a wait for memory in each strip of a plane that has one: so many rows of `STRIP_WIDTH` cells. */
const MOST_STRIPS = {
  anyDevice: { rows: 1, always: 2 ** 10, perCell: 2 ** -10 },
  flatOnGpu: { rows: 1, always: 2 ** 10, perCell: 2 ** -13 },
  // A whole work-group waits there, and few others can fill the time.
  solidOnGpu: { rows: 16, always: 2 ** 8, perCell: 2 ** -17 },
};
const STRIP_WIDTH = 128;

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

const mostIn = ({ shape }: Model, { always, perCell }: Limit): number =>
  Math.max(always, perCell * volumeOf(shape));

function hasFewStrips(model: Model, { points }: Stage, limit: Limit & { rows: number }): boolean {
  const [width, height] = model.shape;
  const strips = new Set<number>();
  for (const set of points!) {
    forEachCell(set, model.shape, (_, x, y, z) =>
      strips.add(roundDown(x, STRIP_WIDTH) + width * (roundDown(y, limit.rows) + height * z)),
    );
  }
  return strips.size <= mostIn(model, limit);
}

function isSparse(model: Model, sources: Stage): boolean {
  const entries = sources.points!.reduce(
    (sum, set) => sum + set.count * volumeOf(widthsOf(set)),
    0,
  );
  return (
    entries <= Math.min(mostIn(model, MOST_ENTRIES), MOST_ENTRIES.ever) &&
    hasFewStrips(model, sources, MOST_STRIPS.anyDevice)
  );
}

const crowded = new WeakMap<Stage, boolean>();

/** Whether a GPU does better with one step at a time, and a launch for the sources after each. */
export function isCrowdedOnGpu(model: Model, { stages }: Sweep): boolean {
  const sources = stages.at(-1)?.parts?.[1];
  if (!sources) return false;
  const limit = MOST_STRIPS[model.rank === 3 ? 'solidOnGpu' : 'flatOnGpu'];
  if (!crowded.has(sources)) crowded.set(sources, !hasFewStrips(model, sources, limit));
  return crowded.get(sources)!;
}

const known = new WeakMap<Stage, Stage | undefined>();

/** Both as one stage. Undefined where the sources do better with a launch of their own. */
export function withSourcesRiding(model: Model, stage: Stage, sources: Stage): Stage | undefined {
  if (!known.has(sources)) {
    const rides = !loopsOnData(sources) && isSparse(model, sources);
    known.set(sources, rides ? merged(model, stage, sources) : undefined);
  }
  return known.get(sources);
}

/** A stage's value as it is in the rows that have no source. */
export const withoutDeposit = (root: Node): Node =>
  root.kind === 'deposit' ? operand(root, 1) : root;
