/**
 * What a stage leaves for the way back. That is usually its inputs. But where the transpose needs only
 * a few sums of many cells, such as one Laplacian, the stage stores those, and they are not computed twice.
 */
import { substitute } from '../graph/build.js';
import type { Node } from '../graph/node.js';
import { cellsIn, foldGraph, inOrder } from '../graph/walk.js';
import type { Stage } from '../model.js';
import type { Extension } from './extension.js';
import { mapRoots, rootsOf, type Transpose } from './transpose.js';

/** With fewer reads than these for each, computing a sum again costs less than storing it. */
const WIDE_READS = 13;

export interface Recording {
  /** It also stores the residuals. */
  readonly stage: Stage;
  /** It reads those in place of the stage's inputs. */
  readonly transpose: Transpose;
  readonly fields: readonly number[];
}

/** @param changing The fields that steps change. */
export function withResiduals(
  extension: Extension,
  stage: Stage,
  transpose: Transpose,
  changing: ReadonlySet<number>,
): Recording | undefined {
  const { fields: own, real } = extension.forward;
  const roots = transpose.flatMap(rootsOf);
  const readsAny = (test: (field: number) => boolean): ((node: Node) => boolean) =>
    foldGraph<boolean>(roots, (node, operands) =>
      node.kind === 'read' ? test(node.field) : operands.some(Boolean),
    );
  const [isBack, changes] = [
    readsAny((field) => field >= own.length),
    readsAny((field) => changing.has(field)),
  ];
  const used = [...roots, ...inOrder(roots).flatMap((node) => (isBack(node) ? node.operands : []))];
  const residuals = [...new Set(used)].filter((node) => changes(node) && !isBack(node));
  const cells = cellsIn(residuals).filter(({ field }) => changing.has(field));
  const inputs = new Set(cells.map(({ field }) => field)).size;
  const { length } = residuals;
  const gains =
    length < inputs || (length > 0 && length === inputs && cells.length >= WIDE_READS * length);
  if (stage.points || !gains || residuals.some(({ type, loops }) => type !== real || loops !== 0))
    return undefined;

  const updates = residuals.map((value, index) => ({
    field: extension.field(`residual ${index}`),
    value,
  }));
  const stored = new Map(updates.map(({ field, value }) => [value, extension.read(field)]));
  return {
    stage: { ...stage, updates: [...stage.updates, ...updates] },
    transpose: mapRoots(transpose, (root) => substitute(root, (node) => stored.get(node))),
    fields: updates.map(({ field }) => field),
  };
}
