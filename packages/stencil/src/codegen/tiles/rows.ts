/** Pointers to the rows that a level reads and writes, and the loads and stores through them. */
import type { NodeOf } from '../../ir/graph/node.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { versionOf, type Version } from '../../plan/pass.js';
import { fieldName, inputName, outputName } from '../signature.js';
import { elementOf } from '../storage.js';
import { accessOf, packedLike } from './print-access.js';
import { valueTypeOf } from '../../ir/model.js';
import { fieldAt, wraps } from '../../ir/reach.js';
import { AXIS_NAMES, modulo, perAxis, type Axis, type Vector } from '../../ir/space.js';
import { plus, printHeld, printHeldPlace, spellOffset } from '../places.js';
import type { Form, Result } from './band.js';
import type { Level } from './levels.js';
import { ageOf, type Ring, type TilePlan } from './plan.js';
import type { Memory } from './print-vectors.js';

/** A parameter of a level's function, and what the kernel passes for it. */
export interface Parameter {
  readonly declaration: string;
  readonly argument: string;
}

export const ringName = (plan: TilePlan, { field, made }: Version): string =>
  `${fieldName(plan.model, field)}_ring${made?.order}`;

export const ringType = (plan: TilePlan, { field }: Version): string =>
  C_TYPES[valueTypeOf(fieldAt(plan.model, field).type)];

export const cellType = (plan: TilePlan, field: number): string =>
  elementOf(fieldAt(plan.model, field));

function times(count: number, pitch: string): string {
  if (count === 0) return '';
  return ` ${count < 0 ? '-' : '+'} ${Math.abs(count) === 1 ? '' : `${Math.abs(count)} * `}${pitch}`;
}

export class Rows {
  /** The buffers and rings that the loads and stores so far need, by name. */
  readonly parameters = new Map<string, Parameter>();
  private readonly pointers = new Map<string, string>();

  constructor(
    private readonly plan: TilePlan,
    private readonly level: Level,
  ) {}

  memoryFor(form: Form): Memory {
    return {
      isAtEdge: form.stretch === 'edge',
      load: (read) => this.load(read, form),
      store: (result, value) => this.store(result, value, form),
    };
  }

  /** Declares the pointers that have been used since the last call. */
  takePointers(): string[] {
    const declarations = [...this.pointers.values()];
    this.pointers.clear();
    return declarations;
  }

  private load({ field, offset }: NodeOf<'read'>, form: Form): string {
    const { model, rings } = this.plan;
    const version = versionOf(this.level.made.before, field);
    const ring = rings.get(version);
    if (ring) return this.inRing(`${fieldName(model, field)}_old`, version, ring, offset, form);

    const cell = cellType(this.plan, version.field);
    const buffer = inputName(model, version.field);
    const stored = fieldAt(model, version.field);
    const [kind, x] = [accessOf(stored), plus('x', offset[0])];
    if (stored.packing)
      return `load_packed${packedLike(model, stored)}(launch, ${this.packed(buffer, `const ${cell}`, offset)})`;
    const row = this.inBuffer(buffer, `const ${cell}`, offset, form);
    if (form.stretch === 'edge') {
      if (form.span === 'row') return `gather_${kind}(launch, ${buffer}, ${row}, ${x})`;
      if (wraps(model, 0)) return `load_wrapped_${kind}(launch, ${row}, ${x})`;
    }
    return `load_${kind}(${plus(`${row} + (x - origin_x)`, offset[0])})`;
  }

  private store({ version, row }: Result, value: string, form: Form): string[] {
    const { model, pass, rings } = this.plan;
    const outputs = pass.outputs.filter((output) => output.version === version);
    const stores = outputs.map(({ field }) => {
      const cell = cellType(this.plan, field);
      const stored = fieldAt(model, field);
      const kind = accessOf(stored);
      if (stored.packing) {
        const place = this.packed(outputName(model, field), cell, row);
        return `if (is_own) store_packed${packedLike(model, stored)}(${place}, ${value}, own_low_x - x, own_high_x - x);`;
      }
      const cells = `${this.inBuffer(outputName(model, field), cell, row, form)} + (x - origin_x)`;
      return form.stretch === 'inner'
        ? `if (is_own) store_${kind}(${cells}, ${value});`
        : `if (is_own) scatter_${kind}(${cells}, ${value}, own_low_x - x, own_high_x - x);`;
    });
    const ring = rings.get(version);
    if (!ring) return stores;
    const name = `${fieldName(model, version.field)}_new`;
    return [`${this.inRing(name, version, ring, row, form)} = ${value};`, ...stores];
  }

  /** A packed field's buffer, and a vector's place in the grid. */
  private packed(name: string, cell: string, offset: Vector): string {
    const { model, march } = this.plan;
    this.parameters.set(name, { declaration: `global ${cell} *restrict ${name}`, argument: name });
    const held = (axis: Axis): string =>
      axis > march ? '0' : printHeldPlace(model, axis, plus(AXIS_NAMES[axis], offset[axis]));
    return `${name}, ${plus('x', offset[0])}, ${held(1)}, ${held(2)}`;
  }

  private pointer(stem: string, [, dy, dz]: Vector, type: string, start: string): string {
    const name = `${stem}_at_${spellOffset(dy)}_${spellOffset(dz)}`;
    this.pointers.set(name, `${type} *${name} = ${start};`);
    return name;
  }

  private inBuffer(name: string, cell: string, offset: Vector, form: Form): string {
    const { model, march } = this.plan;
    this.parameters.set(name, { declaration: `global ${cell} *restrict ${name}`, argument: name });
    const held = (axis: Axis): string =>
      axis > march ? '0' : printHeld(model, axis, plus(AXIS_NAMES[axis], offset[axis]));
    const index =
      form.span === 'row'
        ? `${held(1)} * row_pitch + ${held(2)} * plane_pitch`
        : `band_start${times(offset[1], 'row_pitch')}${times(offset[2], 'plane_pitch')}`;
    return this.pointer(name, offset, `global ${cell}`, `${name} + (${index})`);
  }

  private inRing(name: string, version: Version, ring: Ring, offset: Vector, form: Form): string {
    const { plan, level } = this;
    const type = ringType(plan, version);
    const declaration = `local ${type} *restrict ${name}`;
    this.parameters.set(name, { declaration, argument: ringName(plan, version) });

    const row = perAxis((axis) => offset[axis] + ring.lag[axis] - level.lag[axis]);
    const inBand = modulo(row[2], plan.band[2]) * plan.band[1] + modulo(row[1], plan.band[1]);
    const index =
      form.span === 'row'
        ? `ring_row(turn, ${plus('y - first_y', row[1])}, ${plus('z - first_z', row[2])}, ${ring.bands})`
        : plus(`ring_band(${plus('turn', -ageOf(plan, row))}, ${ring.bands})`, inBand);
    const pointer = this.pointer(
      name,
      offset,
      `local ${type}`,
      `${name} + (${index}) * RING_PITCH`,
    );
    return `((local loose_${type} *)(${plus(`${pointer} + (x - ring_x)`, offset[0])}))->vector`;
  }
}
