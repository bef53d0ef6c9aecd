/** The kernel that lays a chunk out for a hand-written one: with no gaps, and with a fresh halo. */
import type { Node } from '../ir/graph/node.js';
import { indent } from './expression.js';
import {
  HELD_LOW,
  inputName,
  outputName,
  printPrologue,
  printHead,
  tableName,
  type GeneratedKernel,
} from './signature.js';
import { dataOf } from '../plan/pass.js';
import { coverBox } from './work-group.js';
import { read } from '../ir/graph/build.js';
import type { Model } from '../ir/model.js';
import { fieldAt, wraps } from '../ir/reach.js';
import {
  AXES,
  AXIS_NAMES,
  perAxis,
  sizeOf,
  ZERO,
  type Axis,
  type PerAxis,
  type Vector,
} from '../ir/space.js';
import { CELL_INDEX } from './plain/cell.js';
import { printFold, wrapped, type Fold } from './plain/fold.js';
import { Statements } from './plain/statements.js';

const GROUP: Vector = [32, 4, 1];

/** Where the rules send `place_x`, say, which may lie beyond either face. */
function foldAlong(statements: Statements, model: Model, axis: Axis, halo: number): Fold {
  return printFold(statements, {
    axis,
    size: model.shape[axis],
    faces: fieldAt(model, 0).boundary[axis],
    target: `place_${AXIS_NAMES[axis]}`,
    excess: [halo, halo],
    name: `folded_${AXIS_NAMES[axis]}`,
  });
}

/** Names the place in the block of the cell that a fold lands on. */
function locate(statements: Statements, model: Model, axis: Axis, fold: Fold): void {
  const name = AXIS_NAMES[axis];
  const near = `(low_${name} + offset_${name})`;
  const isHeld = `${near} >= ${HELD_LOW[axis]} && ${near} < held_high_${name}`;
  const place = wraps(model, axis) ? `${isHeld} ? ${near} : ${fold.place}` : fold.place;
  statements.lines.push(`const int ${name} = ${place};`);
}

function printValue(statements: Statements, model: Model, folds: PerAxis<Fold>): string {
  let value = statements.define('f32', `${inputName(model, 0)}[${CELL_INDEX}]`, 'cell');
  // The grid is padded along x first, so a face sees earlier axes unfolded and later ones folded.
  for (const axis of AXES) {
    for (const { face, isOutside, place } of folds[axis].crossings.toReversed()) {
      const places = perAxis((other) => {
        if (other === axis) return place;
        return other > axis ? folds[other].place : `place_${AXIS_NAMES[other]}`;
      });
      const outside = (root: Node): string =>
        statements.print([root], (leaf) =>
          leaf.kind === 'place' ? places[leaf.axis] : 'first_step',
        )[0]!;
      let image: string | undefined;
      if (face.rule === 'value') {
        image = outside(face.value);
      } else if (face.rule === 'reflect' && face.rise) {
        image = `${value} + ${outside(face.rise)}`;
      } else if (face.rule === 'odd' || face.rule === 'odd-mirror') {
        const about = face.about && outside(face.about);
        image = about ? `(${about} + ${about}) - ${value}` : `-${value}`;
      }
      if (image) value = statements.define('f32', `${isOutside} ? ${image} : ${value}`, 'cell');
    }
  }
  return value;
}

/** Its region is a chunk without the halo, which does not straddle an end of the grid. */
export function generateHalo(model: Model, halo: number): GeneratedKernel {
  const name = 'fill_halo';
  const data = dataOf(model, [read('f32', 0, ZERO)]);
  const ports = { inputs: [0], outputs: [{ field: 0 }], ...data };
  const statements = new Statements((table) => tableName(ports, table));
  const folds = perAxis((axis) => foldAlong(statements, model, axis, halo));
  for (const axis of AXES) locate(statements, model, axis, folds[axis]);
  const value = printValue(statements, model, folds);

  const position = AXIS_NAMES.flatMap((axis, index) => [
    `const int size_${axis} = high_${axis} - low_${axis} + 2 * HALO;`,
    `const int offset_${axis} = (int)get_global_id(${index}) - HALO;`,
    `if (offset_${axis} + HALO >= size_${axis}) return;`,
    `const int place_${axis} = ${wrapped(`low_${axis}`, AXES[index]!)} + offset_${axis};`,
  ]);
  const target = '((offset_z + HALO) * size_y + offset_y + HALO) * size_x + offset_x + HALO';
  const body = [
    ...position,
    '',
    ...statements.lines,
    `${outputName(model, 0)}[${target}] = ${value};`,
  ];
  const head = [...printPrologue(model), `#define HALO ${halo}`, ''];
  return {
    name,
    ports,
    source: [...head, ...printHead(name, model, ports), ...indent(body), '}', ''].join('\n'),
    workSize(region, limits) {
      const size = perAxis((axis) => sizeOf(region)[axis] + 2 * halo);
      return { ...coverBox(size, GROUP, limits), extras: [] };
    },
  };
}
