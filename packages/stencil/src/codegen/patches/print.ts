/** The body of a patches kernel: load, a loop over rounds in local memory, store. */
import { C_TYPES } from '../../ir/graph/literals.js';
import { BARRIER, indent } from '../expression.js';
import type { Pass } from '../../plan/pass.js';
import { fieldName, inputName, outputName, tableName } from '../signature.js';
import { printNarrowed, printWidened } from '../storage.js';
import { valueTypeOf } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import {
  AXES,
  AXIS_NAMES,
  perAxis,
  range,
  withComponent,
  ZERO,
  type Axis,
  type Vector,
} from '../../ir/space.js';
import { plus, printHeld, printPlace, spellOffset } from '../places.js';
import { Statements, type Leaf } from '../plain/statements.js';
import type { PatchesSchedule } from '../../plan/schedule.js';
import { spansGrid, type Patch, type PatchWork } from './patch.js';

class PatchPrinter {
  /** The numbers of a work-item's cells. */
  private readonly cells: readonly number[];

  constructor(
    private readonly patch: Patch,
    private readonly pass: Pass,
    private readonly schedule: PatchesSchedule,
  ) {
    this.cells = range(schedule.cells);
  }

  print(): string[] {
    const { patch, pass, cells } = this;
    const { model, shared, bordered } = patch;
    const fields = range(model.fields.length);
    const loaded = (field: number, cell: number): string =>
      pass.inputs.includes(field)
        ? printWidened(fieldAt(model, field), `${inputName(model, field)}[index_${cell}]`)
        : '0';
    const stores = (cell: number): string[] =>
      pass.outputs.map(({ field }) => {
        return `  ${outputName(model, field)}[index_${cell}] = ${printNarrowed(fieldAt(model, field), this.own(field, cell))};`;
      });
    return [
      ...shared.map(
        (field) => `local ${this.typeOf(field)} ${this.array(field)}[${bordered.join(' * ')}];`,
      ),
      ...this.printPosition(),
      ...fields.flatMap((field) =>
        cells.map(
          (cell) => `${this.typeOf(field)} ${this.own(field, cell)} = ${loaded(field, cell)};`,
        ),
      ),
      ...this.printSharing(shared),
      '',
      '#pragma unroll 1',
      `for (int round = 0; round < ${pass.rounds}; round++) {`,
      ...patch.stages.flatMap((updates) => indent(['{', ...indent(this.printStage(updates)), '}'])),
      '}',
      '',
      ...cells.flatMap((cell) => [`if (${this.ownership(cell)}) {`, ...stores(cell), '}']),
    ];
  }

  private typeOf(field: number): string {
    return C_TYPES[valueTypeOf(fieldAt(this.patch.model, field).type)];
  }

  private own(field: number, cell: number): string {
    return `${fieldName(this.patch.model, field)}_cell${cell}`;
  }

  private array(field: number): string {
    return `${fieldName(this.patch.model, field)}_patch`;
  }

  private inPatch(field: number, [dx, dy, dz]: Vector): string {
    const [width, height] = this.patch.bordered;
    return `${this.array(field)}[${plus('here', (dz * height + dy) * width + dx)}]`;
  }

  private placeOf(cell: number, axis: Axis): string {
    return plus(AXIS_NAMES[axis], axis === this.patch.last ? cell : 0);
  }

  private printPosition(): string[] {
    const { patch, schedule } = this;
    const { model, last, stride, margins, border, bordered } = patch;
    const { group } = schedule;
    const itemsBefore = [1, group[0], group[0] * group[1]];
    const places = AXES.flatMap((axis) => {
      const name = AXIS_NAMES[axis];
      const corner = spansGrid(patch, axis) ? '0' : plus(`own_low_${name}`, -margins.low[axis]);
      return [
        `const int inner_${name} = (int)(item / ${itemsBefore[axis]}u % ${group[axis]}u) * ${axis === last ? schedule.cells : 1};`,
        `const int own_low_${name} = low_${name} + ${axis === 2 ? 'group_z' : `(int)get_group_id(${axis})`} * ${stride[axis]};`,
        `const int own_high_${name} = min(own_low_${name} + ${stride[axis]}, high_${name});`,
        `const int ${name} = ${corner} + inner_${name};`,
      ];
    });
    const [x, y, z] = perAxis((axis) => plus(`inner_${AXIS_NAMES[axis]}`, border.low[axis]));
    const indexOf = (cell: number): string => {
      const [column, row, plane] = perAxis((axis) =>
        printHeld(model, axis, this.placeOf(cell, axis)),
      );
      return `const int index_${cell} = ${plane} * plane_pitch + ${row} * row_pitch + ${column};`;
    };
    return [
      'const uint item = get_local_id(0);',
      ...places,
      `const int here = ((${z}) * ${bordered[1]} + ${y}) * ${bordered[0]} + ${x};`,
      ...this.cells.map(indexOf),
    ];
  }

  private ownership(cell: number): string {
    return AXES.map((axis) => {
      const [place, name] = [this.placeOf(cell, axis), AXIS_NAMES[axis]];
      return `${place} >= own_low_${name} && ${place} < own_high_${name}`;
    }).join(' && ');
  }

  private printSharing(fields: readonly number[]): string[] {
    const copies = fields.flatMap((field) =>
      this.cells.map(
        (cell) =>
          `${this.inPatch(field, withComponent(ZERO, this.patch.last, cell))} = ${this.own(field, cell)};`,
      ),
    );
    return copies.length > 0 ? [...copies, BARRIER] : [];
  }

  private printLeaf(statements: Statements, leaf: Leaf, cell: number): string {
    const { model, last } = this.patch;
    switch (leaf.kind) {
      case 'read': {
        const offset = withComponent(leaf.offset, last, leaf.offset[last] + cell);
        const isOwn =
          !withComponent(offset, last, 0).some(Boolean) && this.cells.includes(offset[last]);
        const name = [fieldName(model, leaf.field), ...offset.map(spellOffset)].join('_');
        return statements.define(
          leaf.type,
          isOwn ? this.own(leaf.field, offset[last]) : this.inPatch(leaf.field, offset),
          name,
        );
      }
      case 'place':
        return `(${printPlace(model, leaf.axis, this.placeOf(cell, leaf.axis))})`;
      case 'step':
        return this.pass.countsSteps ? '(first_step + round)' : 'first_step';
      default:
        throw new TypeError(`A stage cannot hold a ${leaf.kind} node.`);
    }
  }

  /** Every read has a name of its own by the time that the first cell changes. */
  private printStage(updates: PatchWork['stages'][number]): string[] {
    const statements = new Statements((table) => tableName(this.pass, table));
    const values = updates.map(({ value }) => value);
    const assignments = this.cells.flatMap((cell) =>
      statements
        .print(values, (leaf) => this.printLeaf(statements, leaf, cell))
        .map((text, index) => `${this.own(updates[index]!.field, cell)} = ${text};`),
    );
    const changed = this.patch.shared.filter((field) =>
      updates.some((update) => update.field === field),
    );
    return [
      ...statements.lines,
      ...assignments,
      ...(changed.length > 0 ? [BARRIER] : []),
      ...this.printSharing(changed),
    ];
  }
}

export function printPatch(patch: Patch, pass: Pass, schedule: PatchesSchedule): string[] {
  return new PatchPrinter(patch, pass, schedule).print();
}
