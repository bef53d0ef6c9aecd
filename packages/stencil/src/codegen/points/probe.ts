/** The kernel that interpolates a probe's value at each of its points. */
import { C_TYPES, printConstant } from '../../ir/graph/literals.js';
import type { Table } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import type { Model, Probe } from '../../ir/model.js';
import { widthsOf } from '../../ir/points.js';
import { wraps } from '../../ir/reach.js';
import { AXES, AXIS_NAMES } from '../../ir/space.js';
import { dataOf } from '../../plan/pass.js';
import { indent } from '../expression.js';
import { CELL_INDEX, CellPrinter } from '../plain/cell.js';
import { wrapped } from '../plain/fold.js';
import { prologueFor } from '../plain/plain.js';
import {
  eachAxis,
  HELD_LOW,
  printHead,
  tableName,
  type GeneratedKernel,
  type Ports,
} from '../signature.js';
import { coverBox } from '../work-group.js';
import { POINT_GROUP, printListedCell } from './places.js';

/** It writes a `real` for every point: -0 for those whose anchors lie outside the region. */
export function generateProbe(model: Model, probe: Probe): GeneratedKernel {
  const { real } = model;
  const { count, window } = probe.points;
  const isDouble = real === 'f64';
  const anchors: Table = { name: 'anchors', type: 'i32', values: probe.points.anchors };
  const weights: Table = {
    name: 'weights',
    type: real,
    values: isDouble ? probe.points.weights : new Float32Array(probe.points.weights),
  };
  const { tables, uniforms } = dataOf(model, [probe.value]);
  const ports: Ports = {
    inputs: [...new Set(nodesOf('read', [probe.value]).map(({ field }) => field))],
    outputs: [],
    tables: [anchors, weights, ...tables],
    uniforms,
  };

  const cell = new CellPrinter(model, ports);
  const [value] = cell.print([probe.value]);
  const starts = ['first', 'first + width_x', 'first + width_x + width_y'];
  const overWindow = AXES.reduce(
    (body, axis) => {
      const name = AXIS_NAMES[axis];
      const stated = `anchor_${name} - before_${name} + step_${name}`;
      return [
        `for (int step_${name} = 0; step_${name} < width_${name}; step_${name}++) {`,
        ...indent([
          `const ${C_TYPES[real]} weight_${name} = ${tableName(ports, weights)}[${starts[axis]} + step_${name}];`,
          `if (weight_${name} == 0) continue;`,
          `int ${name} = ${stated};`,
          ...(wraps(model, axis)
            ? [
                `if (${name} < ${HELD_LOW[axis]} || ${name} >= held_high_${name}) ${name} = ${wrapped(name, axis)};`,
              ]
            : []),
          ...body,
        ]),
        '}',
      ];
    },
    [
      `const int cell = ${CELL_INDEX};`,
      ...cell.lines,
      probe.isGuard
        ? `if (sample == 0) sample = ${value};`
        : `sample = fma(weight_x * weight_y * weight_z, ${value}, sample);`,
    ],
  );
  const anchor = printListedCell(
    model,
    'anchor_',
    (axis) => `${tableName(ports, anchors)}[3 * index + ${axis}]`,
  );
  const body = [
    'const int index = get_global_id(0);',
    'if (index >= count) return;',
    'const int first = index * (width_x + width_y + width_z);',
    ...anchor.lines,
    `${C_TYPES[real]} sample = ${printConstant(real, -0)};`,
    `if (${anchor.isInside}) {`,
    ...indent(overWindow),
    '}',
    isDouble
      ? 'vstore2(as_uint2(sample), index, findings + first_word);'
      : 'findings[first_word + index] = as_uint(sample);',
  ];

  const name = 'probe';
  const head = printHead(name, model, ports, {
    findings: true,
    extras: ['count', ...eachAxis('before'), ...eachAxis('width')],
  });
  const extras = [count, ...window.low, ...widthsOf(probe.points)];
  return {
    name,
    source: [...prologueFor(model, [probe.value]), ...head, ...indent(body), '}', ''].join('\n'),
    ports,
    workSize: (_, limits) => ({ ...coverBox([count, 1, 1], POINT_GROUP, limits), extras }),
    wordsFor: () => (isDouble ? 2 : 1) * count,
  };
}
