/** The transposes of what looks at the grid: a probe's is a source, and a monitor's a stage. */
import { expectedSteps } from '../clock.js';
import {
  constant,
  convert,
  current,
  lookup,
  make,
  operation,
  param,
  read,
  specialise,
} from '../graph/build.js';
import type { Node, Table } from '../graph/node.js';
import { cellsIn } from '../graph/walk.js';
import type { Monitor, Probe, Stage } from '../model.js';
import type { Extension } from './extension.js';
import type { Transpose, Transposer } from './transpose.js';

/** Of a probe's cotangents on the device. A longer record takes turns with them. */
const MOST_SEEDS = 2 ** 20;

export interface ProbeTranspose {
  readonly transpose: Transpose;
  /** Holds the cotangents of the record's row `r` in its row `r % rows`. */
  readonly seeds: Table;
  readonly rows: number;
}

export function transposeProbe(
  extension: Extension,
  transposer: Transposer,
  { name, value, points, every }: Probe,
): ProbeTranspose {
  const { real } = extension.forward;
  const { count } = points;
  const rows = Math.max(
    1,
    Math.floor(Math.min(expectedSteps(extension.forward) / every, MOST_SEEDS / count)),
  );
  const values = new (real === 'f64' ? Float64Array : Float32Array)(rows * count);
  const seeds: Table = { name: `${name} adjoint`, type: real, values, isData: true };
  const number = (value: number): Node => extension.lift(param('', constant('i32', value)), 'i32');
  const taken = operation('divide', make({ kind: 'step' }, 'i32'), constant('i32', every));
  const first = operation('multiply', operation('remainder', taken, number(rows)), number(count));
  const entry = operation('add', first, make({ kind: 'point', part: 'index', count }, 'i32'));
  const weight = make({ kind: 'point', part: 'weight' }, real);
  const share = operation('multiply', weight, lookup(seeds, entry, number(values.length - 1)));
  const sets = [points];
  if (!cellsIn([value]).some(({ offset }) => offset.some(Boolean))) {
    return {
      seeds,
      rows,
      transpose: transposer.of([transposer.seed(value, share)], { points: sets }),
    };
  }
  // A stage of sources reads no neighbours, so the points are spread over a field first.
  const field = extension.field('probe adjoint');
  const total = make({ kind: 'point', part: 'total' }, real, [extension.read(field)]);
  const updates = [{ field, value: operation('add', total, share) }];
  const spreading: Stage = { kind: 'stage', updates, points: sets };
  const rest = transposer.of([transposer.seed(value, extension.read(field))], { spent: [field] });
  return { seeds, rows, transpose: [[spreading], ...rest] };
}

export interface MonitorSeed {
  readonly name: string;
  /** The uniform that takes the monitor's cotangent. */
  readonly seed: number;
  /** Of a minimum or a maximum, whose cotangent is shared by the cells that tie for it. */
  readonly extreme?: { readonly uniform: number; readonly ties: Monitor };
}

export interface MonitorsTranspose {
  readonly transpose: Transpose;
  readonly seeds: readonly MonitorSeed[];
}

/** A graph of the grid as it is, for a monitor. */
const asMonitored = (root: Node): Node =>
  specialise(root, (node) =>
    node.kind === 'read' ? current(node.type, node.field, node.offset) : undefined,
  );

/** @param isWritten Whether steps change a field, so that `old` of it is another. */
export function transposeMonitors(
  extension: Extension,
  transposer: Transposer,
  monitors: readonly Monitor[],
  isWritten: (field: number) => boolean,
): MonitorsTranspose {
  const parts = monitors.map(({ name, reduction, value: stated }) => {
    const value = specialise(stated, (node) => {
      if (node.kind !== 'read' && node.kind !== 'current') return undefined;
      const isOld = node.kind === 'read' && isWritten(node.field);
      return read(node.type, isOld ? transposer.oldOf(node.field) : node.field, node.offset);
    });
    const seed = extension.variable(`${name} adjoint`);
    // A monitor that bears on nothing must pass on no NaN.
    const counts = operation('notEqual', seed, constant(seed.type, 0));
    if (reduction === 'sum')
      return { name, seed: seed.index, root: transposer.seed(value, seed, [counts]) };
    const result = extension.variable(name);
    const isExtreme = operation('equal', value, result);
    const ties = { name, reduction: 'sum', value: convert('i32', asMonitored(isExtreme)) } as const;
    const root = transposer.seed(value, seed, [counts, isExtreme]);
    return { name, seed: seed.index, root, extreme: { uniform: result.index, ties } };
  });
  return { transpose: transposer.of(parts.map(({ root }) => root)), seeds: parts };
}
