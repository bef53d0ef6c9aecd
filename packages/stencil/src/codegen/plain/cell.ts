import { operand, type Node, type NodeOf } from '../../ir/graph/node.js';
import { cellsIn, nodesOf } from '../../ir/graph/walk.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { fieldName, HELD_LOW, inputName, outputName, tableName, type Ports } from '../signature.js';
import { valueTypeOf, type Model } from '../../ir/model.js';
import { fieldAt, wraps } from '../../ir/reach.js';
import { AXES, AXIS_NAMES, perAxis, type Axis, type PerAxis } from '../../ir/space.js';
import { spellOffset } from '../places.js';
import { printNarrowed, printPackedIndex, printWidened } from '../storage.js';
import { printFold, shifted, wrapped, type Crossing } from './fold.js';
import { Statements, type Leaf } from './statements.js';

const PITCHES = ['', ' * row_pitch', ' * plane_pitch'] as const;

/** The element of a block's buffers that holds the cell at `x`, `y` and `z`. */
export const CELL_INDEX =
  '(x - origin_x) + (y - origin_y) * row_pitch + (z - origin_z) * plane_pitch';

/** Spells the element of a buffer that lies a number of elements from the cell's own. */
export type Loader = (buffer: string, shift: readonly string[]) => string;

type Cell = NodeOf<'read' | 'current'>;

/** How far a read goes along one axis: a number, or a variable between two numbers. */
interface Distance {
  readonly text: string;
  readonly least: number;
  readonly most: number;
}

const isZero = ({ least, most }: Distance): boolean => least === 0 && most === 0;
const spell = ({ least, most }: Distance): string => (least === most ? spellOffset(least) : 'any');

function moved(place: string, { text, least, most }: Distance): string {
  return least === most ? shifted(place, least) : `(${place} + ${text})`;
}

const loadScalar: Loader = (buffer, shift) => `${buffer}[${['cell', ...shift].join(' + ')}]`;

export interface CellOptions {
  readonly load?: Loader;
  /** Fields whose old values are in their outputs' buffers. */
  readonly inPlace?: readonly number[];
  readonly point?: (node: NodeOf<'point'>) => string;
}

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
    private readonly options: CellOptions = {},
  ) {
    this.statements = new Statements((table) => tableName(ports, table));
  }

  get lines(): readonly string[] {
    return this.statements.lines;
  }

  /** Adds what the roots need, and returns each as a name, a literal or text in parentheses. */
  print(roots: readonly Node[]): string[] {
    return this.statements.print(roots, (leaf, operands) => this.printLeaf(leaf, operands));
  }

  /** The statement that gives the cell a field's new value. */
  store(field: number, value: string): string {
    const { model } = this;
    const { packing } = fieldAt(model, field);
    const index = packing ? printPackedIndex(model, packing, AXIS_NAMES) : 'cell';
    const store = `${outputName(model, field)}[${index}] = ${printNarrowed(fieldAt(model, field), value)};`;
    return packing ? `if (${index} >= 0) ${store}` : store;
  }

  /** A field at some distance from the cell, extended by its boundary rules. */
  private read({ kind, field }: Cell, distances: PerAxis<Distance>): string {
    const { model, statements } = this;
    const { load = loadScalar, inPlace = [] } = this.options;
    const { type, boundary } = fieldAt(model, field);
    const folds = perAxis((axis) => {
      const distance = distances[axis];
      return printFold(statements, {
        axis,
        size: model.shape[axis],
        faces: boundary[axis],
        target: isZero(distance) ? '' : moved(this.place(axis), distance),
        excess: [Math.max(0, -distance.least), Math.max(0, distance.most)],
        name: `${AXIS_NAMES[axis]}_${spell(distance)}`,
      });
    });
    const shift = AXES.filter((axis) => !isZero(distances[axis])).map((axis) =>
      this.shift(axis, distances[axis], boundary[axis][0].rule === 'wrap', folds[axis].place),
    );

    const isCurrent = kind === 'current';
    const spelled = distances.slice(0, model.rank).map(spell);
    const name = [fieldName(model, field), isCurrent ? 'now' : 'at', ...spelled].join('_');
    const buffer = (isCurrent || inPlace.includes(field) ? outputName : inputName)(model, field);
    const define = (text: string): string => statements.define(valueTypeOf(type), text, name);
    const { packing } = fieldAt(model, field);
    const landing = AXES.map((axis) =>
      isZero(distances[axis]) ? AXIS_NAMES[axis] : folds[axis].place,
    );
    const index =
      packing && statements.define('i32', printPackedIndex(model, packing, landing), 'packed');
    const element = index ? `(${index} < 0 ? 0 : ${buffer}[${index}])` : load(buffer, shift);
    let value = define(printWidened(fieldAt(model, field), element));

    // The grid is padded along x first, so a face sees earlier axes unfolded and later ones folded.
    for (const axis of AXES) {
      for (const crossing of folds[axis].crossings.toReversed()) {
        const placeOn = (other: Axis): string => {
          if (other === axis) return crossing.place;
          const isFolded = other > axis && !isZero(distances[other]);
          return isFolded ? folds[other].place : moved(this.place(other), distances[other]);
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
    return this.statements.define('i32', wrapped(name, axis), `grid_${name}`);
  }

  /** How many elements away a read along one axis finds its cell. */
  private shift(axis: Axis, distance: Distance, isWrapped: boolean, place: string): string {
    const name = AXIS_NAMES[axis];
    let cells = `${place} - ${this.place(axis)}`;
    if (isWrapped) {
      const target = moved(name, distance);
      const isHeld = [
        ...(distance.least < 0 ? [`${target} >= ${HELD_LOW[axis]}`] : []),
        ...(distance.most > 0 ? [`${target} < held_high_${name}`] : []),
      ];
      cells = `${isHeld.join(' && ')} ? ${distance.text} : ${cells}`;
    }
    const text = axis === 0 ? cells : `(${cells})${PITCHES[axis]}`;
    return this.statements.define('i32', text, `to_${name}_${spell(distance)}`);
  }

  /** What an outside cell holds, given the cell that it folds to. Undefined if just the same. */
  private imageOf(
    value: string,
    { face }: Crossing,
    placeOn: (axis: Axis) => string,
  ): string | undefined {
    if (face.rule === 'value') return this.printOutside(face.value, placeOn);
    if (face.rule === 'reflect' && face.rise)
      return `${value} + ${this.printOutside(face.rise, placeOn)}`;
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
      leaf.kind === 'place' ? places[leaf.axis] : this.printLeaf(leaf, []);
    const text = this.outsideValues.get(key) ?? this.statements.print([root], printLeaf)[0]!;
    if (!this.statements.isInLoop) this.outsideValues.set(key, text);
    return text;
  }

  private printLeaf(leaf: Leaf, operands: readonly string[]): string {
    switch (leaf.kind) {
      case 'place':
        return this.place(leaf.axis);
      case 'step':
        return 'first_step';
      case 'point':
        return this.options.point!(leaf);
      case 'read':
      case 'current':
        return this.readWithin(leaf, leaf, []);
      case 'gather': {
        const [low, high] = [3, 4].map((index) => cellsIn([operand(leaf, index)])[0]!);
        return `((${C_TYPES[leaf.type]})${this.readWithin(low!, high!, operands)})`;
      }
      default:
        throw new TypeError(`Only the host knows the ${leaf.kind} ${leaf.name}.`);
    }
  }

  private readWithin(low: Cell, high: Cell, offsets: readonly string[]): string {
    const distances = perAxis((axis) => {
      const [least, most] = [low.offset[axis], high.offset[axis]];
      return { text: least === most ? String(least) : offsets[axis]!, least, most };
    });
    return this.read(low, distances);
  }
}
