/** What a level computes at one x of a band, in four forms that differ in their boundary code. */
import { constant, operation, read, specialise } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { inOrder } from '../../ir/graph/walk.js';
import type { Model } from '../../ir/model.js';
import { marchAxis } from '../../ir/reach.js';
import {
  perAxis,
  range,
  widest,
  withComponent,
  ZERO,
  type Axis,
  type Reach,
  type Vector,
} from '../../ir/space.js';
import { withoutDeposit } from '../../plan/fuse-sources.js';
import { resolveBoundaries } from '../boundaries.js';
import { awayFromFaces, sourceZoneOf } from '../zones.js';
import { withEvenDifferences } from './differences.js';
import type { Level, MadeVersion } from './levels.js';
import { withExtremesGathered } from './profiles.js';

/** A version's vector in one row, which is counted from the band's first. */
export interface Result {
  readonly version: MadeVersion;
  readonly row: Vector;
  /** Its reads and places are counted from the band's first row too. */
  readonly value: Node;
}

/** Away from the faces along y and z, a whole band is computed at once. Near them, a single row is. */
export type Span = 'band' | 'row';

/** Whether a vector is well inside its row, or may lie at or beyond one of the ends. */
export type Stretch = 'inner' | 'edge';

export interface Form {
  readonly span: Span;
  readonly stretch: Stretch;
}

export interface BandGraphs extends Readonly<Record<Span, Record<Stretch, readonly Result[]>>> {
  /** How far from each face the forms without its boundary code hold. */
  readonly depth: Reach;
  /** Tests for the few planes that compiled sources touch. Those go row by row, so that no band pays for them. */
  readonly sourceTests: readonly Node[];
}

/** The rows of a band, along y first. */
export const rowsOf = (band: Vector): Vector[] =>
  range(band[2]).flatMap((plane) => range(band[1]).map((row): Vector => [0, row, plane]));

/** Equal nodes are one object, so the rows of a band share their loads and partial sums. */
export function movedTo(row: Vector, value: Node): Node {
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
  const shared = withEvenDifferences(values).map(withExtremesGathered);
  return rowsOf(band).flatMap((row) =>
    versions.map((version, index) => ({ version, row, value: movedTo(row, shared[index]!) })),
  );
}

const sourceTestsIn = (model: Model, values: readonly Node[]): Node[] =>
  inOrder(values).filter((node) => sourceZoneOf(node, marchAxis(model)));

/** The values where none of the tests holds. */
const without = (tests: readonly Node[], values: readonly Node[]): Node[] =>
  values.map((value) =>
    specialise(value, (node) => (tests.includes(node) ? constant('bool', 0) : undefined)),
  );

export function bandGraphsOf(model: Model, { versions, reach }: Level, band: Vector): BandGraphs {
  const resolved = versions.map(({ made }) => resolveBoundaries(model, made));
  const tests = sourceTestsIn(model, resolved);
  const awayFrom = (axes: readonly Axis[], rows: Vector, values: readonly Node[]): Result[] =>
    resultsOver(rows, versions, awayFromFaces(values, model.shape, axes).values);
  const [quiet, row] = [without(tests, resolved.map(withoutDeposit)), [1, 1, 1] as const];
  const march = marchAxis(model);
  return {
    band: { inner: awayFrom([0, 1, 2], band, quiet), edge: awayFrom([1, 2], band, quiet) },
    row: { inner: awayFrom([0], row, resolved), edge: awayFrom([], row, resolved) },
    depth: widest(awayFromFaces(resolved, model.shape).depth, reach),
    sourceTests: range(band[march]).flatMap((along) =>
      tests.map((test) => movedTo(withComponent(ZERO, march, along), test)),
    ),
  };
}
