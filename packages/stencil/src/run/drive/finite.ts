/** Looks for NaN and infinities with ordinary monitors, so that it works under every executor. */
import { bitcast, constant, current, operation, place, select } from '../../graph/build.js';
import { isFloat, type Node } from '../../graph/node.js';
import { nodesOf } from '../../graph/walk.js';
import { labelOf, type Model } from '../../model/model.js';
import { fieldAt } from '../../model/reach.js';
import { AXES } from '../../model/space.js';
import type { NonFiniteCell } from '../errors.js';
import type { Gauge, MeasureOrder, Moment } from '../orders.js';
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

/** A field that is worse than the run may be. */
export interface Fault {
  readonly field: number;
  readonly severity: number;
  readonly step: number;
}

export class FiniteWatch {
  private readonly fields: readonly number[];
  private readonly gauge: Gauge;
  private tolerated: number = SEVERITY.finite;

  constructor(
    private readonly model: Model,
    private readonly queue: OrderQueue,
  ) {
    this.fields = [...model.fields.keys()].filter((field) =>
      isFloat(fieldAt(model, field).type as Node['type']),
    );
    const monitors = this.fields.map((field) => ({
      name: `severity${field}`,
      reduction: 'max' as const,
      value: severityOf(model, field),
    }));
    this.gauge = { monitors, depth: 0 };
  }

  /** Orders a look at the starting grid. What an input holds, or an `init` spells out, is meant. */
  checkStart(
    moment: Moment,
    isLoaded: (field: number) => boolean,
    report: (fault: Fault) => void,
  ): void {
    this.tolerated = SEVERITY.finite;
    const isMeant = ({ field }: Fault): boolean =>
      isLoaded(field) ||
      nodesOf('constant', [fieldAt(this.model, field).init]).some(
        ({ value }) => !Number.isFinite(Number(value)),
      );
    this.look(moment, (faults) => {
      const worst = Math.max(...faults.map(({ severity }) => severity));
      if (faults.some(isMeant)) this.tolerated = worst;
      else report(faults[0]!);
    });
  }

  /** Orders a look at the grid. `report` is called, if at all, when the queue is flushed. */
  check(moment: Moment, report: (fault: Fault) => void): void {
    this.look(moment, (faults) => report(faults[0]!));
  }

  /** Finds the first cell of a fault that the grid has now, an axis at a time. */
  async locate({ field, severity, step }: Fault, moment: Moment): Promise<NonFiniteCell> {
    const { model } = this;
    let isWanted = operation('equal', severityOf(model, field), int(severity));
    const cell: number[] = [];
    for (const axis of AXES.slice(0, model.rank).reverse()) {
      const value = select(isWanted, place(axis), int(model.shape[axis]));
      const gauge: Gauge = { monitors: [{ name: 'place', reduction: 'min', value }], depth: 0 };
      this.measure(gauge, moment, ([lowest = 0]) => {
        cell.unshift(lowest - model.padding.low[axis]);
        isWanted = operation('and', isWanted, operation('equal', place(axis), int(lowest)));
      });
      await this.queue.flush();
    }
    const value = severity === SEVERITY.nan ? 'NaN' : 'infinite';
    return { field: labelOf(fieldAt(model, field)), cell, value, step };
  }

  private look(moment: Moment, report: (faults: Fault[]) => void): void {
    if (this.fields.length === 0 || this.tolerated === SEVERITY.infinite) return;
    this.measure(this.gauge, moment, (severities) => {
      const faults = severities
        .map((severity, index) => ({ field: this.fields[index]!, severity, step: moment.step }))
        .filter(({ severity }) => severity > this.tolerated);
      if (faults.length > 0) report(faults);
    });
  }

  private measure(gauge: Gauge, moment: Moment, take: (values: number[]) => void): void {
    const order: MeasureOrder = { kind: 'measure', gauge, ...moment };
    this.queue.issue(order);
    this.queue.whenDone((findings) => take(findings.monitorsOf(order)));
  }
}
