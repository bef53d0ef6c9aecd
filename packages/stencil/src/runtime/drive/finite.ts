/** Looks for NaN and infinities with ordinary monitors, so that it works however the grid is cut. */
import { bitcast, constant, current, operation, place, select } from '../../ir/graph/build.js';
import { isFloat, type Node } from '../../ir/graph/node.js';
import { cellsIn, nodesOf } from '../../ir/graph/walk.js';
import { labelOf, type Model, type Monitor } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { unitsOf } from '../../ir/rewrite.js';
import { AXES } from '../../ir/space.js';
import { NonFiniteError, type Flood } from '../errors.js';
import type { MemberStart } from '../state.js';
import type { MeasureOrder, Moment } from '../../plan/orders.js';
import { fusionOf, monitorGroupOf, type MonitorGroup } from '../../plan/fusion.js';
import { mayStartMissing, meantOf, originOf, reachedFrom } from './missing.js';
import type { OrderQueue } from './order-queue.js';

/** Ordinary arithmetic turns an infinity into NaN, but never NaN into an infinity. */
const SEVERITY = { finite: 0, nan: 1, infinite: 2 } as const;

const BITS = {
  f32: { type: 'i32', magnitude: 0x7fffffff, infinity: 0x7f800000 },
  f64: { type: 'i64', magnitude: 0x7fffffffffffffffn, infinity: 0x7ff0000000000000n },
} as const;

const int = (value: number): Node => constant('i32', value);

/** Told from the bits, since a driver may assume that no float is NaN. */
function severityOf(model: Model, field: number): Node {
  const real = fieldAt(model, field).type as 'f32' | 'f64';
  const { type, magnitude, infinity } = BITS[real];
  const bits = bitcast(type, current(real, field));
  const size = operation('and', bits, constant(type, magnitude));
  const limit = constant(type, infinity);
  const ifNotFinite = select(
    operation('equal', size, limit),
    int(SEVERITY.infinite),
    int(SEVERITY.nan),
  );
  return select(operation('less', size, limit), int(SEVERITY.finite), ifNotFinite);
}

/** How many cells are NaN in any of some fields. */
function countOfMissing(model: Model, fields: readonly number[]): Omit<Monitor, 'name'> {
  const isMissing = (field: number): Node =>
    operation('equal', severityOf(model, field), int(SEVERITY.nan));
  const value = fields.reduce((rest, field) => select(isMissing(field), int(1), rest), int(0));
  return { reduction: 'sum', value };
}

function groupOf(model: Model, monitors: readonly Omit<Monitor, 'name'>[]): MonitorGroup {
  return monitorGroupOf(
    model,
    monitors.map((each, index) => ({ ...each, name: `look${index}` })),
  );
}

function unsoundTableOf(model: Model): string | undefined {
  const lookups = nodesOf(
    'lookup',
    unitsOf(model).flatMap(({ roots }) => roots),
  );
  return [...new Set(lookups.map(({ table }) => table))].find(
    ({ values }) => !values.every(Number.isFinite),
  )?.name;
}

/** A field that is worse than the run may be. */
interface FieldFault {
  readonly field: number;
  readonly severity: number;
  readonly step: number;
  readonly flood?: Flood;
}

/** What one member of a batch may have of values that are not finite. */
interface Allowance {
  readonly name: string | undefined;
  /** The worst that each field may be, if not finite. */
  readonly tolerated: Map<number, number>;
  /** Of the missing cells that can spread. */
  origins: readonly string[];
  cells: number;
}

export type Fault = (FieldFault | { readonly monitor: string; readonly step: number }) & {
  readonly member: number;
};

export class FiniteWatch {
  /** The first that was found. Looks report when the queue is flushed. */
  fault: Fault | undefined;
  private readonly fields: readonly number[];
  private readonly written: readonly number[];
  private readonly severities: MonitorGroup;
  /** The severities, the missing cells of each written field, and those of all together. */
  private readonly census: MonitorGroup;
  private allowances: readonly Allowance[] = [];
  /** Whether missing cells must be counted. Until the starting grid has been seen, that is a guess. */
  counts = false;

  constructor(
    private readonly model: Model,
    private readonly queue: OrderQueue,
  ) {
    this.fields = [...model.fields.keys()].filter((field) => {
      const { type, isHidden } = fieldAt(model, field);
      return isFloat(type as Node['type']) && !isHidden;
    });
    this.written = fusionOf(model).run.writes.filter((field) => this.fields.includes(field));
    const severities = this.fields.map((field) => ({
      reduction: 'max' as const,
      value: severityOf(model, field),
    }));
    this.severities = groupOf(model, severities);
    const counted = [...this.written.map((field) => [field]), this.written];
    this.census = groupOf(model, [
      ...severities,
      ...counted.map((each) => countOfMissing(model, each)),
    ]);
  }

  /** Orders a look at the starting grid. What an input holds, or an `init` spells out, is meant. */
  checkStart(moment: Moment, starts: readonly MemberStart[]): void {
    const { model, fields, written } = this;
    this.fault = undefined;
    this.allowances = starts.map(({ name }) => ({
      name,
      tolerated: new Map(),
      origins: [],
      cells: 0,
    }));
    this.counts = fields.some((field) =>
      starts.some((start) => mayStartMissing(model, start, field)),
    );
    if (fields.length === 0) return;
    this.measure(this.severities, moment, (severities, member) => {
      const [start, allowance] = [starts[member]!, this.allowances[member]!];
      const severityIn = (field: number): number => severities[fields.indexOf(field)]!;
      const meant = [...meantOf(model, start, fields.filter(severityIn))];
      for (const field of meant) allowance.tolerated.set(field, severityIn(field));
      this.judge(member, severities, moment.step);
      if (meant.length === 0) return;

      for (const severity of [SEVERITY.nan, SEVERITY.infinite]) {
        const holders = meant.filter((field) => severityIn(field) === severity);
        for (const field of reachedFrom(model, holders)) allowance.tolerated.set(field, severity);
      }
      allowance.origins = meant
        .filter((field) => mayStartMissing(model, start, field))
        .filter((field) => written.some((other) => reachedFrom(model, [field]).has(other)))
        .map((field) => originOf(model, start.sources, field));
    });
    this.queue.whenDone(() => {
      this.counts = this.allowances.some(({ origins }) => origins.length > 0);
    });
  }

  /** Orders a look at the grid. */
  check(moment: Moment): void {
    this.look(moment, false);
  }

  /** Orders a look that lets the run keep as many missing cells as it now has. */
  allow(moment: Moment): void {
    if (this.counts) this.look(moment, true);
  }

  /** A member's name, and where its missing cells came from. */
  circumstancesOf(member: number): { member: string | undefined; origins: readonly string[] } {
    const { name, origins } = this.allowances[member]!;
    return { member: name, origins };
  }

  /** A monitor that was NaN. Only missing cells that it reads excuse it. */
  noteMonitor(member: number, { name, value }: Monitor, step: number): void {
    const { tolerated } = this.allowances[member]!;
    const isExcused = cellsIn([value]).some(({ field }) => tolerated.has(field));
    if (!isExcused) this.fault ??= { member, monitor: name, step };
  }

  /**
   * Describes a fault that the grid has now. Its first cell is found an axis at a time.
   *
   * @param lastGoodStep Where the step at which it began is not known.
   */
  async errorOf(fault: Fault, moment: Moment, lastGoodStep?: number): Promise<NonFiniteError> {
    const { model } = this;
    const { step, member } = fault;
    const circumstances = {
      member: this.allowances[member]!.name,
      lastGoodStep,
      method: model.clock?.method,
      table: unsoundTableOf(model),
    };
    if ('monitor' in fault) {
      return new NonFiniteError(
        { field: fault.monitor, cell: [], value: 'NaN', step },
        circumstances,
      );
    }
    const { field, severity, flood } = fault;
    let isWanted = operation('equal', severityOf(model, field), int(severity));
    const cell: number[] = [];
    for (const axis of AXES.slice(0, model.rank).reverse()) {
      const value = select(isWanted, place(axis), int(model.shape[axis]));
      this.measure(groupOf(model, [{ reduction: 'min', value }]), moment, ([lowest = 0], whose) => {
        if (whose !== member) return;
        cell.unshift(lowest - model.padding.low[axis]);
        isWanted = operation('and', isWanted, operation('equal', place(axis), int(lowest)));
      });
      await this.queue.flush();
    }
    const value = severity === SEVERITY.nan ? 'NaN' : 'infinite';
    const label = labelOf(fieldAt(model, field));
    return new NonFiniteError({ field: label, cell, value, step }, { ...circumstances, flood });
  }

  private look(moment: Moment, allows: boolean): void {
    if (this.fields.length === 0) return;
    this.measure(this.counts ? this.census : this.severities, moment, (values, member) => {
      this.judge(member, values, moment.step);
      if (this.allowances[member]!.origins.length === 0) return;
      this.judgeCounts(member, values.slice(this.fields.length), moment.step, allows);
    });
  }

  private judge(member: number, severities: readonly number[], step: number): void {
    const { tolerated } = this.allowances[member]!;
    for (const [index, field] of this.fields.entries()) {
      const severity = severities[index]!;
      if (severity > (tolerated.get(field) ?? 0)) this.note({ member, field, severity, step });
    }
  }

  private judgeCounts(
    member: number,
    counts: readonly number[],
    step: number,
    allows: boolean,
  ): void {
    const allowance = this.allowances[member]!;
    const count = counts.at(-1)!;
    if (allows) allowance.cells = count;
    const most = Math.max(...counts.slice(0, -1));
    const isTotal = most === this.model.shape.reduce((cells, size) => cells * size);
    if (count <= allowance.cells && !isTotal) return;
    const flood = { origins: allowance.origins, allowed: allowance.cells, count, isTotal };
    const field = this.written[counts.indexOf(most)]!;
    this.note({ member, field, severity: SEVERITY.nan, step, flood });
  }

  /** A field explains a monitor of the same step. */
  private note(fault: Fault): void {
    const known = this.fault;
    if (!known || ('monitor' in known && known.step >= fault.step)) this.fault = fault;
  }

  private measure(
    group: MonitorGroup,
    moment: Moment,
    take: (values: number[], member: number) => void,
  ): void {
    const order: MeasureOrder = { kind: 'measure', group, ...moment };
    this.queue.issue(order);
    this.queue.whenDone((findings) => {
      for (const member of moment.uniforms.keys()) take(findings.monitorsOf(order, member), member);
    });
  }
}
