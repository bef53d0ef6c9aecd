import type { Node } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import {
  fieldName,
  HELD_LOW,
  inputName,
  outputName,
  scalarName,
  tableName,
  type Ports,
} from '../signature.js';
import { bytesOf, valueTypeOf, type Model } from '../../ir/model.js';
import { fieldAt, wraps } from '../../ir/reach.js';
import { AXES, AXIS_NAMES, perAxis, type Axis, type PerAxis, type Vector } from '../../ir/space.js';
import { spellOffset } from '../places.js';
import { printFold, shifted, wrapped, type Crossing } from './fold.js';
import { Statements, type Leaf } from './statements.js';

const PITCHES = ['', ' * row_pitch', ' * plane_pitch'] as const;

/** The element of a block's buffers that holds the cell at `x`, `y` and `z`. */
export const CELL_INDEX =
  '(x - origin_x) + (y - origin_y) * row_pitch + (z - origin_z) * plane_pitch';

/** Spells the element of a buffer that lies a number of elements from the cell's own. */
export type Loader = (buffer: string, shift: readonly string[]) => string;

const loadScalar: Loader = (buffer, shift) => `${buffer}[${['cell', ...shift].join(' + ')}]`;

/**
 * Prints graphs for one cell of a kernel that has the common signature. The code before it defines
 * `x`, `y` and `z`, and `cell` as {@link CELL_INDEX}. A `current` node reads an output's buffer.
 */
export class CellPrinter {
  private readonly statements: Statements;
  private readonly outsideValues = new Map<string, string>();

  constructor(
    private readonly model: Model,
    ports: Ports,
    private readonly load: Loader = loadScalar,
  ) {
    this.statements = new Statements((table) => tableName(ports, table));
  }

  get lines(): readonly string[] {
    return this.statements.lines;
  }

  /** Adds what the roots need, and returns each as a name, a literal or text in parentheses. */
  print(roots: readonly Node[]): string[] {
    return this.statements.print(roots, (leaf) => this.printLeaf(leaf));
  }

  /** A field at an offset from the cell, extended by its boundary rules. */
  read(field: number, offset: Vector, isCurrent = false): string {
    const { model, statements } = this;
    const { type, boundary } = fieldAt(model, field);
    const folds = perAxis((axis) => {
      const [size, faces, distance] = [model.shape[axis], boundary[axis], offset[axis]];
      const from = distance === 0 ? '' : this.place(axis);
      return printFold(statements, { axis, size, faces, from, distance });
    });
    const shift = AXES.filter((axis) => offset[axis] !== 0).map((axis) =>
      this.shift(axis, offset[axis], boundary[axis][0].rule === 'wrap', folds[axis].place),
    );

    const distances = offset.slice(0, model.rank).map(spellOffset);
    const name = [fieldName(model, field), isCurrent ? 'now' : 'at', ...distances].join('_');
    const buffer = (isCurrent ? outputName : inputName)(model, field);
    const define = (text: string): string => statements.define(valueTypeOf(type), text, name);
    let value = define(this.widened(field, this.load(buffer, shift)));

    // The grid is padded along x first, so a face sees earlier axes unfolded and later ones folded.
    for (const axis of AXES) {
      for (const crossing of folds[axis].crossings.toReversed()) {
        const placeOn = (other: Axis): string => {
          if (other === axis) return crossing.place;
          const isFolded = other > axis && offset[other] !== 0;
          return isFolded ? folds[other].place : shifted(this.place(other), offset[other]);
        };
        const image = this.imageOf(value, crossing, placeOn);
        if (image) value = define(`${crossing.isOutside} ? ${image} : ${value}`);
      }
    }
    return value;
  }

  /** The cell's place in the grid, which a block that overhangs a wrapped axis lies beyond. */
  private place(axis: Axis): string {
    const name = AXIS_NAMES[axis];
    if (!wraps(this.model, axis)) return name;
    return this.statements.define('i32', wrapped(name, this.model.shape[axis]), `grid_${name}`);
  }

  /** How many elements away a read along one axis finds its cell. */
  private shift(axis: Axis, distance: number, isWrapped: boolean, place: string): string {
    const name = AXIS_NAMES[axis];
    let cells = `${place} - ${this.place(axis)}`;
    if (isWrapped) {
      const target = shifted(name, distance);
      const isHeld =
        distance < 0 ? `${target} >= ${HELD_LOW[axis]}` : `${target} < held_high_${name}`;
      cells = `${isHeld} ? ${distance} : ${cells}`;
    }
    const text = axis === 0 ? cells : `(${cells})${PITCHES[axis]}`;
    return this.statements.define('i32', text, `to_${name}_${spellOffset(distance)}`);
  }

  private widened(field: number, element: string): string {
    const { type } = fieldAt(this.model, field);
    return bytesOf(type) < 4 ? `(${C_TYPES[valueTypeOf(type)]})${element}` : element;
  }

  /** What an outside cell holds, given the cell that it folds to. Undefined if just the same. */
  private imageOf(
    value: string,
    { face }: Crossing,
    placeOn: (axis: Axis) => string,
  ): string | undefined {
    if (face.rule === 'value') return this.printOutside(face.value, placeOn);
    if (face.rule !== 'odd' && face.rule !== 'odd-mirror') return undefined;
    if (!face.about) return `-${value}`;
    const about = this.printOutside(face.about, placeOn);
    return `(${about} + ${about}) - ${value}`;
  }

  private printOutside(root: Node, placeOn: (axis: Axis) => string): string {
    const used = nodesOf('place', [root]).map(({ axis }) => axis);
    const places: PerAxis<string> = perAxis((axis) => (used.includes(axis) ? placeOn(axis) : ''));
    const key = `${root.id} ${places}`;
    const printLeaf = (leaf: Leaf): string =>
      leaf.kind === 'place' ? places[leaf.axis] : this.printLeaf(leaf);
    const text = this.outsideValues.get(key) ?? this.statements.print([root], printLeaf)[0]!;
    this.outsideValues.set(key, text);
    return text;
  }

  private printLeaf(leaf: Leaf): string {
    switch (leaf.kind) {
      case 'place':
        return this.place(leaf.axis);
      case 'step':
        return 'first_step';
      case 'scalar':
        return scalarName(this.model, leaf.index);
      case 'read':
      case 'current':
        return this.read(leaf.field, leaf.offset, leaf.kind === 'current');
      case 'monitor':
        throw new TypeError(`Only the host knows the monitor ${leaf.name}.`);
    }
  }
}
