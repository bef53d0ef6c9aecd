/**
 * One level's loops over a row of the tile. Vectors well inside the grid and the block run the graph
 * with no boundary code. The few others run it with its boundaries resolved, and check their loads and stores.
 */
import type { Node, NodeOf, Table } from '../../graph/node.js';
import { foldGraph } from '../../graph/walk.js';
import {
  C_TYPES,
  indent,
  isComputation,
  printComputation,
  printConstant,
} from '../../kernel/expression.js';
import { versionOf, type Version } from '../../kernel/pass.js';
import {
  fieldName,
  inputName,
  outputName,
  scalarName,
  STORAGE_TYPES,
  tableName,
} from '../../kernel/signature.js';
import { valueTypeOf } from '../../model/model.js';
import { fieldAt, wraps } from '../../model/reach.js';
import {
  AXIS_NAMES,
  range,
  widest,
  type Axis,
  type Reach,
  type Vector,
} from '../../model/space.js';
import { resolveBoundaries } from '../boundaries.js';
import { plus, printHeld, printPlace, sizeName, spellOffset } from '../places.js';
import { awayFromFaces } from '../zones.js';
import type { Level, Ring, TilePlan } from './levels.js';
import {
  asVector,
  printVectorComputation,
  vectorTypeOf,
  type Operand,
} from './vector-expression.js';

class LevelPrinter {
  /** Declarations of the rows that the loops read and write, by name. */
  private readonly rows = new Map<string, string>();
  /** The level's values in the interior, and how far from the faces that lies. */
  private readonly interior: { readonly values: readonly Node[]; readonly depth: Reach };

  constructor(
    private readonly plan: TilePlan,
    private readonly level: Level,
  ) {
    const { values, depth } = awayFromFaces(
      level.versions.map(({ made }) => made.value),
      plan.model.shape,
    );
    this.interior = { values, depth: widest(depth, level.reach) };
  }

  print(): string[] {
    const { plan, level } = this;
    const { lanes, march } = plan;
    const inner = this.printVector(false);
    const outer = this.printVector(true);
    const isInnerRow = ([1, 2] as const)
      .filter((axis) => axis <= march)
      .map((axis) => {
        const place = printPlace(plan.model, axis, AXIS_NAMES[axis]);
        return `${place} >= ${this.interior.depth.low[axis]} && ${place} < ${plus(sizeName(axis), -this.interior.depth.high[axis])}`;
      });
    const row = [
      ...this.rows.values(),
      `const bool has_room = ${this.roomAround()};`,
      `const bool owns_row = ${this.ownership()};`,
      `const int inner_end = ${isInnerRow.join(' && ')} ? inner_high : inner_low;`,
      `for (int x = first_x; x < end_x; x += ${lanes}) {`,
      '  if (x == inner_low) {',
      `    for (; x < inner_end; x += ${lanes}) {`,
      ...indent(indent(indent(inner))),
      '    }',
      '    if (x >= end_x) break;',
      '  }',
      ...indent(outer),
      '}',
    ];
    const across = [
      { axis: march, place: plus('turn', -level.lag) },
      ...(march === 2 ? [{ axis: 1 as const, place: plus('row_turn', -level.rowLag) }] : []),
    ];
    const isNeeded = across.map(({ axis }) => {
      const [low, high] = this.extent(axis);
      return `${AXIS_NAMES[axis]} >= ${low} && ${AXIS_NAMES[axis]} < ${high}`;
    });
    return [
      ...across.map(({ axis, place }) => `const int ${AXIS_NAMES[axis]} = ${place};`),
      `if (${isNeeded.join(' && ')}) {`,
      ...indent([...this.printColumns(), ...row]),
      '}',
    ];
  }

  /** The places along an axis at which this level is needed. */
  private extent(axis: Axis): [low: string, high: string] {
    const { surplus } = this.level;
    const name = AXIS_NAMES[axis];
    const [low, high] = [
      plus(`own_low_${name}`, -surplus.low[axis]),
      plus(`own_high_${name}`, surplus.high[axis]),
    ];
    return wraps(this.plan.model, axis)
      ? [low, high]
      : [`max(${low}, 0)`, `min(${high}, ${sizeName(axis)})`];
  }

  /** Whether the buffer goes on, before and after every row that is read, for more than a read can stray. */
  private roomAround(): string {
    const { pass, lanes, march } = this.plan;
    const { low, high } = this.level.reach;
    const name = AXIS_NAMES[march];
    const stray = pass.reach.low[0] + pass.reach.high[0] + 2 * lanes;
    return [
      `${march === 2 ? 'plane' : 'row'}_pitch >= ${stray}`,
      `${plus(name, -low[march])} > origin_${name}`,
      `${plus(name, high[march] + 1)} < held_high_${name}`,
    ].join(' && ');
  }

  private ownership(): string {
    return AXIS_NAMES.slice(1, this.plan.march + 1)
      .map((name) => `${name} >= own_low_${name} && ${name} < own_high_${name}`)
      .join(' && ');
  }

  private printColumns(): string[] {
    const { lanes } = this.plan;
    const { depth } = this.interior;
    const [low, high] = this.extent(0);
    const innerLow = `max(own_low_x, ${plus('max(held_low_x, 0)', depth.low[0])})`;
    const innerHigh = `min(own_high_x, ${plus('min(held_high_x, NX)', -depth.high[0])})`;
    return [
      `const int first_x = (${low}) & -${lanes}, end_x = ${high};`,
      `const int inner_low = (${innerLow} + ${lanes - 1}) & -${lanes};`,
      `const int inner_high = ${innerHigh} & -${lanes};`,
    ];
  }

  private declareRow(stem: string, [, dy, dz]: Vector, type: string, start: string): string {
    const name = `${stem}_at_${spellOffset(dy)}_${spellOffset(dz)}`;
    this.rows.set(name, `${type} *${name} = ${start};`);
    return name;
  }

  private globalRow(buffer: string, type: string, offset: Vector): string {
    const held = (axis: Axis): string =>
      printHeld(this.plan.model, axis, plus(AXIS_NAMES[axis], offset[axis]));
    const planes = this.plan.march === 2 ? ` + ${held(2)} * plane_pitch` : '';
    return this.declareRow(buffer, offset, type, `${buffer} + (${held(1)} * row_pitch${planes})`);
  }

  private ringVector({ field }: Version, ring: Ring, offset: Vector): string {
    const { model, march, inset, ringPitch, ringRows } = this.plan;
    const type = C_TYPES[valueTypeOf(fieldAt(model, field).type)];
    // Counted from a plane before any that is read, so that the remainder is not negative.
    const plane = `(${plus(AXIS_NAMES[march], offset[march])} - ring_start) % ${ring.planes}`;
    const rows =
      march === 2
        ? `${plane} * ${ringRows} + ${plus('y - own_low_y', inset[1] + offset[1])}`
        : plane;
    const row = this.declareRow(
      ring.name,
      offset,
      `local ${type}`,
      `${ring.name} + (${rows}) * ${ringPitch}`,
    );
    return `((local loose_${type} *)(${plus(`${row} + (x - tile_x)`, inset[0] + offset[0])}))->vector`;
  }

  private printRead(version: Version, offset: Vector, isChecked: boolean): string {
    const { model, rings } = this.plan;
    const ring = rings.get(version);
    if (ring) return this.ringVector(version, ring, offset);
    const cell = STORAGE_TYPES[fieldAt(model, version.field).type];
    const row = this.globalRow(inputName(model, version.field), `global const ${cell}`, offset);
    return isChecked
      ? `gather_${cell}(${row}, ${plus('x', offset[0])}, origin_x, held_low_x, held_high_x, has_room)`
      : `load_${cell}(${plus(`${row} + (x - origin_x)`, offset[0])})`;
  }

  private printWrites(version: Version, value: string, isChecked: boolean): string[] {
    const { model, pass, rings } = this.plan;
    const ring = rings.get(version);
    const stores = pass.outputs
      .filter((output) => output.version === version)
      .map(({ field }) => {
        const cell = STORAGE_TYPES[fieldAt(model, field).type];
        const cells = `${this.globalRow(outputName(model, field), `global ${cell}`, [0, 0, 0])} + (x - origin_x)`;
        return isChecked
          ? `if (owns_row) scatter_${cell}(${cells}, ${value}, own_low_x - x, own_high_x - x);`
          : `if (owns_row) store_${cell}(${cells}, ${value});`;
      });
    return ring ? [`${this.ringVector(version, ring, [0, 0, 0])} = ${value};`, ...stores] : stores;
  }

  private printPlace({ axis }: NodeOf<'place'>, isChecked: boolean): Operand {
    const { model, lanes, march } = this.plan;
    if (axis > march) return { text: '0', isVector: false };
    if (axis > 0) return { text: printPlace(model, axis, AXIS_NAMES[axis]), isVector: false };
    const places =
      isChecked && wraps(model, 0)
        ? `(${range(lanes)
            .map((lane) => printPlace(model, 0, plus('x', lane)))
            .join(', ')})`
        : `(${range(lanes).join(', ')}) + x`;
    return { text: `(int${lanes})${places}`, isVector: true };
  }

  private printNode(node: Node, operands: readonly Operand[], isChecked: boolean): Operand {
    const { model, pass, lanes } = this.plan;
    const { before, stepOffset } = this.level.made;
    if (isComputation(node)) {
      const isVector = operands.some((each) => each.isVector);
      const nameOf = (table: Table): string => tableName(pass, table);
      const text = isVector
        ? printVectorComputation(node, operands, lanes, nameOf)
        : printComputation(
            node,
            operands.map((each) => each.text),
            nameOf,
          );
      return { text, isVector };
    }
    switch (node.kind) {
      case 'read':
        return {
          text: this.printRead(versionOf(before, node.field), node.offset, isChecked),
          isVector: true,
        };
      case 'place':
        return this.printPlace(node, isChecked);
      case 'step':
        return { text: plus('first_step', stepOffset), isVector: false };
      case 'scalar':
        return { text: scalarName(model, node.index), isVector: false };
      default:
        throw new TypeError(`The tiles schedule cannot run a ${node.kind} node.`);
    }
  }

  private printVector(isChecked: boolean): string[] {
    const { model, lanes } = this.plan;
    const results = this.level.versions.map((version, index) => ({
      version,
      root: isChecked ? resolveBoundaries(model, version.made) : this.interior.values[index]!,
    }));
    const lines: string[] = [];
    const operandOf = foldGraph<Operand>(
      results.map(({ root }) => root),
      (node, operands) => {
        if (node.kind === 'constant')
          return { text: printConstant(node.type, node.value), isVector: false };
        const { text, isVector } = this.printNode(node, operands, isChecked);
        const name =
          node.kind === 'read'
            ? [fieldName(model, node.field), ...node.offset.map(spellOffset)].join('_')
            : `t${lines.length}`;
        lines.push(
          `${isVector ? vectorTypeOf(node.type, lanes) : C_TYPES[node.type]} ${name} = ${text};`,
        );
        return { text: name, isVector };
      },
    );
    const writes = results.flatMap(({ version, root }) =>
      this.printWrites(version, asVector(operandOf(root), root.type, lanes), isChecked),
    );
    return [...lines, ...writes];
  }
}

export function printLevel(plan: TilePlan, level: Level): string[] {
  return new LevelPrinter(plan, level).print();
}
