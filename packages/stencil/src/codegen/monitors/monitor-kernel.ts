/** The kernel that reduces a group's monitors over a region, to a few words for each work-group. */
import type { DeviceInfo } from '@halocline/core';
import { cellsIn, nodesOf } from '../../ir/graph/walk.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { indent } from '../expression.js';
import { dataOf } from '../../plan/pass.js';
import type { ReducedCell, Reductions } from './reducer.js';
import {
  groupsOf,
  inputName,
  outputName,
  printHead,
  type GeneratedKernel,
  type Ports,
  type WorkSize,
} from '../signature.js';
import { elementOf } from '../storage.js';
import { fitGroup, type GroupLimits } from '../work-group.js';
import type { Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { range, roundDown, sizeOf, type Region } from '../../ir/space.js';
import { CellPrinter } from '../plain/cell.js';
import { prologueFor } from '../plain/plain.js';
import type { MonitorGroup } from '../../plan/fusion.js';
import { reductionsOf } from './reductions.js';

/** A row is cut into pieces, and a piece is read by some neighbouring work-items, its lanes. */
interface Geometry {
  /** Cells in one load. */
  readonly width: number;
  readonly groupSize: number;
  readonly mostLanes: number;
  /** Enough groups to fill the device several times, so that the last few hardly count. */
  readonly groups: number;
}

/** Software Vulkan drivers cut a shader's loops short after 65,535 rounds in all. */
const MOST_LOADS_PER_ITEM = 4096;

function geometryOf(device: DeviceInfo, { members }: Model, width: number): Geometry {
  if (device.type === 'cpu') {
    return {
      width,
      groupSize: 8,
      mostLanes: 1,
      groups: Math.ceil((4 * device.computeUnits) / members),
    };
  }
  const groups = Math.ceil(Math.max(1024, 16 * device.computeUnits) / members);
  return { width, groupSize: 256, mostLanes: 32, groups };
}

/** For each lane. */
const CELLS_PER_PIECE = 128;

const PARAMETERS = ['lanes', 'pieces', 'row_pieces', 'piece_cells'];

function workSizeOf(geometry: Geometry, region: Region, limits: GroupLimits): WorkSize {
  const { width, mostLanes, groups } = geometry;
  const [groupSize] = fitGroup([geometry.groupSize, 1, 1], limits);
  const [, height, depth] = sizeOf(region);
  const [rows, rowCells] = [height * depth, region.high[0] - roundDown(region.low[0], width)];
  const rowLoads = Math.ceil(rowCells / width);
  const lanes = Math.min(mostLanes, groupSize, 2 ** Math.floor(Math.log2(rowLoads)));
  const pieceCells = lanes * CELLS_PER_PIECE;
  const rowPieces = Math.ceil(rowCells / pieceCells);
  const pieces = rows * rowPieces;
  const fewest = Math.ceil((rowLoads * rows) / (MOST_LOADS_PER_ITEM * groupSize));
  const count = Math.min(Math.ceil((pieces * lanes) / groupSize), Math.max(groups, fewest));
  return {
    global: [count * groupSize],
    local: [groupSize],
    extras: [lanes, pieces, rowPieces, pieceCells],
  };
}

/** Adds the cells of one load, which starts at `load_x`. */
function printLoad(
  model: Model,
  group: MonitorGroup,
  ports: Ports,
  reductions: Reductions,
  width: number,
): string[] {
  const roots = group.monitors.map(({ value }) => value);
  if (width === 1) {
    const cell = new CellPrinter(model, ports);
    const additions = cell
      .print(roots)
      .flatMap((value, index) => reductions.add(index, [{ value }]));
    return ['const int x = load_x, cell = row_start + x;', ...cell.lines, ...additions];
  }

  const buffers = [
    ...ports.inputs.map((field) => ({ field, name: inputName(model, field) })),
    ...ports.outputs.map(({ field }) => ({ field, name: outputName(model, field) })),
  ];
  const loads = buffers.map(({ field, name }) => {
    const type = elementOf(fieldAt(model, field)) + width;
    return `const ${type} ${name}_cells = ${name}[(row_start + load_x) >> ${Math.log2(width)}];`;
  });
  const cellsOf = (index: number): Required<ReducedCell>[] =>
    range(width).map((lane) => ({ value: `term${index}_${lane}`, counts: `holds_${lane}` }));
  const terms = roots.map(
    ({ type }, index) =>
      `${C_TYPES[type]} ${cellsOf(index)
        .map(({ value }) => `${value} = 0`)
        .join(', ')};`,
  );
  // A loop that depends on data might never end on what lies outside the region.
  const lanes = range(width).flatMap((lane) => {
    const cell = new CellPrinter(model, ports, { load: (name) => `${name}_cells.s${lane}` });
    const values = cell.print(roots).map((value, index) => `term${index}_${lane} = ${value};`);
    return [
      `const bool holds_${lane} = load_x + ${lane} >= low_x && load_x + ${lane} < high_x;`,
      `if (holds_${lane}) {`,
      ...indent([`const int x = load_x + ${lane};`, ...cell.lines, ...values]),
      '}',
    ];
  });
  const additions = roots.flatMap((_, index) => reductions.add(index, cellsOf(index)));
  return [...loads, ...terms, ...lanes, ...additions];
}

function printMarch({ width, mostLanes }: Geometry, load: readonly string[]): string[] {
  return [
    'const int height = high_y - low_y;',
    'const uint teams = (uint)get_global_size(0) / lanes;',
    'const int lane = (int)get_local_id(0) & (lanes - 1);',
    'for (uint piece = (uint)get_global_id(0) / lanes; piece < (uint)pieces; piece += teams) {',
    ...indent([
      'const int row = piece / row_pieces;',
      'const int y = low_y + row % height, z = low_z + row / height;',
      'const int row_start = (y - origin_y) * row_pitch + (z - origin_z) * plane_pitch - origin_x;',
      `const int stride = ${mostLanes > 1 ? 'lanes * ' : ''}${width};`,
      `const int start = (low_x & -${width}) + (int)(piece % row_pieces) * piece_cells;`,
      'const int end = start + min(high_x - start, piece_cells);',
      `for (int load_x = start + lane * ${width}; load_x < end; load_x += stride) {`,
      ...indent(load),
      '}',
    ]),
    '}',
  ];
}

export function generateMonitors(
  model: Model,
  group: MonitorGroup,
  device: DeviceInfo,
): GeneratedKernel {
  const roots = group.monitors.map(({ value }) => value);
  const currentFields = new Set(nodesOf('current', roots).map(({ field }) => field));
  const ports: Ports = {
    inputs: group.kept,
    outputs: [...currentFields].map((field) => ({ field })),
    ...dataOf(model, roots),
  };
  const isPointwise = cellsIn(roots).every(
    ({ field, offset }) => !offset.some(Boolean) && !fieldAt(model, field).packing,
  );
  // A CPU's compiler makes vectors of a plain loop, unless an exact sum branches in it.
  const isVectorised =
    device.type === 'cpu' && group.monitors.every(({ reduction }) => reduction !== 'sum');
  const geometry = geometryOf(device, model, isPointwise && !isVectorised ? 4 : 1);
  const { width } = geometry;

  const reductions = reductionsOf(group.monitors);
  const load = printLoad(model, group, ports, reductions, width);
  const march = printMarch(geometry, load);
  const body = [...reductions.begin, ...march, ...reductions.end];

  const name = 'monitors';
  const lines = [
    ...prologueFor(model, roots, isPointwise),
    ...reductions.functions,
    ...printHead(name, model, ports, { width, extras: PARAMETERS, findings: true }),
    ...indent(body),
    '}',
    '',
  ];
  return {
    name,
    source: lines.join('\n'),
    ports,
    workSize: (region, limits) => workSizeOf(geometry, region, limits),
    measures: true,
    wordsFor: (size) => reductions.wordsFor(groupsOf(size)),
  };
}
