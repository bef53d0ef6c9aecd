/** Spells a pass out for every cell of one work-item, with the traffic between work-items. */
import type { HeldFaces } from '../../ir/boundaries.js';
import type { Node } from '../../ir/graph/node.js';
import { foldGraph, nodesOf } from '../../ir/graph/walk.js';
import { isComputation, printComputation, type Computation } from '../expression.js';
import { versionOf, type Definition, type Pass, type Version } from '../../plan/pass.js';
import { fieldName } from '../signature.js';
import { valueTypeOf, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { modulo, range } from '../../ir/space.js';
import { resolveBoundaries } from '../boundaries.js';
import type { StreamingSchedule } from '../../plan/schedule.js';
import { isTerm, overhangOf } from '../../plan/shared-terms.js';
import { sourceZoneOf, zoneOf, type SourceZone, type Zone } from '../zones.js';
import { printCondition } from './conditions.js';
import { fillsOfLoads, fillsOfRing, heldFacesOf, type Fills } from './fills.js';
import { stagedFields } from './rings.js';
import { compute } from './simplify.js';
import { neededBy, shifted, TermTable, type Term, type Use, type Work } from './terms.js';
import type { Tiling } from '../../plan/tiling.js';

export interface Expansion {
  /** Each after its inputs, and stage by stage. */
  readonly terms: readonly Term[];
  /** For the terms that are a field's cell. */
  readonly names: ReadonlyMap<Term, string>;
  /** For the terms that compare the place along the march with a constant. */
  readonly zones: ReadonlyMap<Term, Zone>;
  /** For those that pick a source's planes. */
  readonly sources: ReadonlyMap<Term, SourceZone>;
  /** For each input. */
  readonly fills: ReadonlyMap<number, Fills>;
}

/** A cell by its distance from the work-item's first. */
interface Cell {
  readonly lane: number;
  readonly row: number;
}

class Expander {
  private readonly table = new TermTable();
  private readonly names = new Map<Term, string>();
  private readonly zones = new Map<Term, Zone>();
  private readonly sources = new Map<Term, SourceZone>();
  /** By a stage's order, for all its fields. */
  private readonly held = new Map<number, HeldFaces>();
  /** A work-item's own cells of each version, row by row. */
  private readonly own = new Map<Version, Use[][]>();

  constructor(
    private readonly model: Model,
    private readonly schedule: StreamingSchedule,
    private readonly tiling: Tiling,
    private readonly staged: ReadonlySet<number>,
    private readonly fills: Expansion['fills'],
  ) {}

  expand(pass: Pass): Expansion {
    const rows = range(this.tiling.y?.cells ?? 1);
    const { lanes } = this.schedule;
    const cells = rows.flatMap((row) => range(lanes).map((lane) => ({ lane, row })));
    const ages = new Map<number, number>();
    for (const version of pass.versions) {
      const age = version.made ? (ages.get(version.field) ?? 0) + 1 : 0;
      if (version.made) ages.set(version.field, age);
      const uses = this.evaluate(version, cells);
      for (const [index, { lane, row }] of cells.entries()) {
        const name = `${fieldName(this.model, version.field)}_v${age}_r${row}c${lane}`;
        if (!this.names.has(uses[index]!.term)) this.names.set(uses[index]!.term, name);
      }
      this.own.set(
        version,
        rows.map((row) => uses.slice(row * lanes, (row + 1) * lanes)),
      );
    }
    const vectors = range(lanes / this.tiling.width);
    const stores = pass.outputs.flatMap(({ field, version }) =>
      rows.flatMap((row) =>
        vectors.map((vector) =>
          this.result({ kind: 'store', field, row, vector }, this.vectorOf(version, row, vector)),
        ),
      ),
    );
    const reductions = pass.reduced.flatMap((version, index) =>
      rows.map((row) => this.result({ kind: 'reduce', index, row }, this.own.get(version)![row]!)),
    );
    const { names, zones, sources, fills } = this;
    return { terms: neededBy([...stores, ...reductions]), names, zones, sources, fills };
  }

  /** Its inputs are not shifted to one plane, as they would be in the table. */
  private result(work: Work, cells: readonly Use[]): Term {
    return { ...this.table.use(work, 'bool').term, inputs: cells };
  }

  private isStaged({ field, made }: Version): boolean {
    return !made && this.staged.has(field);
  }

  private heldFacesFor({ before, stage }: Definition): HeldFaces {
    const { model, fills } = this;
    const { march } = this.tiling;
    const held = before.map((source, field) =>
      heldFacesOf(source.made ? [] : (fills.get(source.field) ?? []), fieldAt(model, field)),
    );
    if (overhangOf(stage) || !held.some((axes) => axes[march]!.includes(true))) return held;
    // Along the march, one select serves all reads of a plane. If it must stay, the fills would only add cases to it.
    const keepsSelects = nodesOf(
      'read',
      stage.updates.map(({ value }) => value),
    ).some(
      ({ field, offset }) =>
        offset[march] !== 0 &&
        !isTerm(fieldAt(model, field)) &&
        held[field]![march]!.includes(false),
    );
    return keepsSelects ? held.map((axes) => axes.with(march, [false, false])) : held;
  }

  private evaluate({ field, made }: Version, cells: readonly Cell[]): Use[] {
    if (!made) return cells.map((cell) => this.loaded(field, cell));
    const held = this.held.get(made.order) ?? this.heldFacesFor(made);
    this.held.set(made.order, held);
    const root = resolveBoundaries(this.model, made, held);
    if (root.kind !== 'deposit') return cells.map((cell) => this.fold(made, [root], cell)(root));
    const { deposit, operands, type } = root;
    const folds = cells.map((cell) => this.fold(made, operands, cell));
    const inputs = operands.flatMap((operand) => folds.map((valueOf) => valueOf(operand)));
    const whole = this.table.use({ kind: 'deposit', deposit }, type, inputs);
    return cells.map((_, index) => this.table.use({ kind: 'component', index }, type, [whole]));
  }

  private fold(made: Definition, roots: readonly Node[], cell: Cell): (node: Node) => Use {
    const overhangs = overhangOf(made.stage) !== undefined;
    this.table.keepsPlanesApart = overhangs;
    return foldGraph<Use>(roots, (node, operands) => {
      const given = (text: string): Use => this.table.use({ kind: 'given', text }, node.type);
      if (isComputation(node)) {
        if (operands.length > 0) return this.computed(node, operands, cell, overhangs);
        return given(printComputation(node, [], () => ''));
      }
      switch (node.kind) {
        case 'read': {
          const [dx, dy] = node.offset;
          const target = { lane: cell.lane + dx, row: cell.row + (this.tiling.y ? dy : 0) };
          const [source, planes] = [
            versionOf(made.before, node.field),
            node.offset[this.tiling.march],
          ];
          const isRecalled = this.schedule.recall && this.isStaged(source);
          const value = isRecalled
            ? this.loaded(source.field, target, `${made.order} ${planes}`)
            : this.cellOf(source, target);
          return shifted(value, planes);
        }
        case 'place':
          if (node.axis === this.tiling.march) return this.table.use({ kind: 'plane' }, 'i32');
          return given([`x_${cell.lane}`, `y_${cell.row}`, '0'][node.axis] ?? '');
        case 'step':
          return given(`(first_step + ${made.stepOffset})`);
        default:
          throw new TypeError(`The streaming schedule cannot run a ${node.kind} node.`);
      }
    });
  }

  private computed(
    node: Computation,
    operands: readonly Use[],
    cell: Cell,
    overhangs: boolean,
  ): Use {
    const zone = zoneOf(node, this.model.shape, overhangs);
    const along = zone && [this.tiling.x, this.tiling.y][zone.axis];
    const condition =
      zone && along && printCondition(zone, along, along.axis ? cell.row : cell.lane);
    if (condition) return this.table.use({ kind: 'given', text: condition }, 'bool');
    const use = compute(this.table, node, operands);
    if (zone) this.zones.set(use.term, zone);
    const source = !overhangs && sourceZoneOf(node, this.tiling.march);
    if (source) this.sources.set(use.term, source);
    return use;
  }

  private component(vector: Use, lane: number): Use {
    const index = modulo(lane, this.tiling.width);
    return this.table.use({ kind: 'component', index }, vector.term.type, [vector]);
  }

  private loaded(field: number, { lane, row }: Cell, occasion = ''): Use {
    const type = valueTypeOf(fieldAt(this.model, field).type);
    const vector = Math.floor(lane / this.tiling.width);
    const work: Work = this.staged.has(field)
      ? { kind: 'staged', field, row, vector, occasion }
      : { kind: 'load', field, row, vector };
    return this.component(this.table.use(work, type), lane);
  }

  private vectorOf(version: Version, row: number, vector: number): Use[] {
    const { width } = this.tiling;
    return range(width).map((index) => this.cellOf(version, { lane: vector * width + index, row }));
  }

  private exchanged(values: readonly Use[], distance: number): Use {
    const type = values[0]?.term.type ?? 'f32';
    const published = this.table.use({ kind: 'publish' }, type, values);
    return this.table.use({ kind: 'fetch', distance }, type, [published]);
  }

  /** Any cell in sight: the work-item's own, one in memory, or a neighbour's. */
  private cellOf(version: Version, cell: Cell): Use {
    const mine = this.own.get(version)?.[cell.row]?.[cell.lane];
    if (mine) return mine;
    if (this.schedule.reload && !version.made) return this.loaded(version.field, cell);

    const { lanes, group, shuffle } = this.schedule;
    const rows = this.tiling.y?.cells ?? 1;
    const [alongX, lane] = [Math.floor(cell.lane / lanes), modulo(cell.lane, lanes)];
    const [alongY, row] = [Math.floor(cell.row / rows), modulo(cell.row, rows)];
    if (alongX !== 0 && shuffle) {
      const source = this.cellOf(version, { lane, row: cell.row });
      return this.table.use({ kind: 'shuffle', distance: alongX }, source.term.type, [source]);
    }
    if (alongY === 0) return this.exchanged([this.cellOf(version, { lane, row })], alongX);
    const vector = this.vectorOf(version, row, Math.floor(lane / this.tiling.width));
    return this.component(this.exchanged(vector, alongY * group[0] + alongX), lane);
  }
}

export function expand(
  model: Model,
  pass: Pass,
  schedule: StreamingSchedule,
  tiling: Tiling,
): Expansion {
  const staged = stagedFields(model, pass, schedule);
  const fillsOf = (field: number): Fills =>
    staged.has(field)
      ? fillsOfRing(model, pass, fieldAt(model, field))
      : fillsOfLoads(model, pass, fieldAt(model, field), tiling.width);
  const fills = new Map(pass.inputs.map((field) => [field, fillsOf(field)]));
  return new Expander(model, schedule, tiling, staged, fills).expand(pass);
}
