/** What a level computes at one x of a band, in three forms that differ in their boundary code. */
import { constant, operation, read, specialise } from '../../graph/build.js';
import type { Node } from '../../graph/node.js';
import type { Model } from '../../model/model.js';
import { perAxis, range, widest, type Reach, type Vector } from '../../model/space.js';
import { resolveBoundaries } from '../boundaries.js';
import { awayFromFaces } from '../zones.js';
import { withEvenDifferences } from './differences.js';
import type { Level, MadeVersion } from './levels.js';

/** A version's vector in one row, which is counted from the band's first. */
export interface Result {
  readonly version: MadeVersion;
  readonly row: Vector;
  /** Its reads and places are counted from the band's first row too. */
  readonly value: Node;
}

export interface BandGraphs {
  /** A whole band, away from all faces. */
  readonly inner: readonly Result[];
  /** A whole band, near a face along x and no other. */
  readonly edge: readonly Result[];
  /** A single row, anywhere. */
  readonly anywhere: readonly Result[];
  /** How far from each face `inner` holds. */
  readonly depth: Reach;
}

/** The rows of a band, along y first. */
export const rowsOf = (band: Vector): Vector[] =>
  range(band[2]).flatMap((plane) => range(band[1]).map((row): Vector => [0, row, plane]));

/** Equal nodes are one object, so the rows of a band share their loads and partial sums. */
function movedTo(row: Vector, value: Node): Node {
  return specialise(value, (node) => {
    if (node.kind === 'place') return operation('add', node, constant('i32', row[node.axis]));
    if (node.kind !== 'read') return undefined;
    const offset = perAxis((axis) => node.offset[axis] + row[axis]);
    return read(node.type, node.field, offset);
  });
}

/** @param values For one row, of each version. */
export function resultsOver(
  band: Vector,
  versions: readonly MadeVersion[],
  values: readonly Node[],
): Result[] {
  const shared = withEvenDifferences(values);
  return rowsOf(band).flatMap((row) =>
    versions.map((version, index) => ({ version, row, value: movedTo(row, shared[index]!) })),
  );
}

export function bandGraphsOf(model: Model, { versions, reach }: Level, band: Vector): BandGraphs {
  const resolved = versions.map(({ made }) => resolveBoundaries(model, made));
  const inner = awayFromFaces(resolved, model.shape);
  const edge = awayFromFaces(resolved, model.shape, [1, 2]);
  return {
    inner: resultsOver(band, versions, inner.values),
    edge: resultsOver(band, versions, edge.values),
    anywhere: resultsOver([1, 1, 1], versions, resolved),
    depth: widest(inner.depth, reach),
  };
}
