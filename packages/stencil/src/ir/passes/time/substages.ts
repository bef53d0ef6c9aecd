/** Turns a stage of rates into the ordinary stages of a Runge-Kutta method. */
import { clockUniform, type Clock } from '../../clock.js';
import { constant, convert, param, read, select, substitute, valueOf } from '../../graph/build.js';
import { isOperation, operand, type Node } from '../../graph/node.js';
import { inOrder, nodesOf } from '../../graph/walk.js';
import { outsideValuesOf, type Field, type Model, type Stage, type Update } from '../../model.js';
import { rewriteBoundary } from '../../rewrite.js';
import { factored, type Scaled } from '../factors.js';
import { SUBSTAGES, type Combination, type Register, type Substage } from './methods.js';
import { addTwin, minus, ownCell, plus, swapped, times } from './terms.js';

/** A field that evolves, and the one that holds its step's error. */
export interface Estimate {
  readonly field: number;
  readonly error: number;
}

/** A rate's outer coefficients go with `dt`, and so cost a cell nothing. */
function scaledRate(rate: Node): Scaled {
  if (!isOperation(rate, 'select') || valueOf(operand(rate, 1)) !== 0) return factored(rate);
  const { factor, rest } = factored(operand(rate, 2));
  return { factor, rest: select(operand(rate, 0), operand(rate, 1), rest) };
}

/** As a uniform, so that substages which differ only in it share a program. */
const weight = (value: number): Node => param('method weight', constant('f64', value));

export class Evolution {
  readonly stages: Stage[];
  readonly estimates: Estimate[] = [];
  private readonly twins = new Map<string, number>();
  private readonly rates: readonly Update[];
  private readonly time: Node;
  private readonly dt: Node;

  /** @param fields Gains those that the method needs. */
  constructor(
    private readonly model: Model,
    clock: Clock,
    private readonly fields: Field[],
    { updates }: Stage,
  ) {
    this.time = clockUniform(clock, 'time', model.real);
    this.dt = clockUniform(clock, 'dt', model.real);
    this.rates = updates.filter(({ field }) => field !== model.guards?.field);
    const guards = updates.filter(({ field }) => field === model.guards?.field);
    const substages = SUBSTAGES[clock.method!];
    this.stages = substages.map((substage, index) => {
      const next = substages[index + 1];
      return {
        kind: 'stage',
        updates: [
          ...this.rates.flatMap((rate) => this.advance(rate, substage, next)),
          ...(next ? this.copiesFor(next) : []),
          ...guards.map(({ field, value }) => ({ field, value: this.seenBy(substage, value) })),
        ],
      };
    });
  }

  private advance(
    { field, value }: Update,
    substage: Substage,
    next: Substage | undefined,
  ): Update[] {
    const { real } = this.model;
    const { factor, rest } = scaledRate(convert(real, value));
    const slope = this.seenBy(substage, rest);
    const cell = (index: number): Node => convert(real, ownCell(this.fields, index));
    const termsOf = (combination: Combination): [Node, number][] =>
      Object.entries(combination)
        .filter(([, share]) => share)
        .map(([term, share]) => [
          term === 'slope' ? slope : cell(this.register(field, term as Register)),
          share,
        ]);
    const total = (combination: Combination, unit = 1): Node =>
      termsOf(combination)
        .map(([term, share]) => times(term, share / unit))
        .reduce(plus);
    const overStep = (combination: Combination): Node => {
      const unit = termsOf(combination)[0]![1];
      return times(
        times(this.dt, convert(real, times(factor, weight(unit)))),
        total(combination, unit),
      );
    };

    const { advance, gain, keep = {}, error } = substage;
    let change = overStep(advance);
    if (gain) {
      const gained = minus(cell(this.trial(field, substage)), cell(field));
      change = plus(change, times(convert(real, weight(gain)), gained));
    }
    const values = new Map([[next ? this.trial(field, next) : field, plus(cell(field), change)]]);
    for (const [name, combination] of Object.entries(keep)) {
      values.set(this.register(field, name as Register), total(combination));
    }
    if (error) {
      values.set(this.register(field, 'first'), overStep(error));
      this.estimates.push({ field, error: this.register(field, 'first') });
    }
    return [...values].map(([index, each]) => ({ field: index, value: convert(value.type, each) }));
  }

  /** The fields that do not evolve, but whose boundaries must be taken at a substage's time. */
  private get bystanders(): number[] {
    const neighbours = nodesOf(
      'read',
      this.rates.map(({ value }) => value),
    ).filter(({ offset }) => offset.some(Boolean));
    return [...new Set(neighbours.map(({ field }) => field))].filter(
      (field) => this.hasMovingBoundary(field) && !this.evolves(field),
    );
  }

  private copiesFor(substage: Substage): Update[] {
    return this.bystanders.map((field) => ({
      field: this.trial(field, substage),
      value: ownCell(this.fields, field),
    }));
  }

  /** A graph on a substage's trials, and at its time. */
  private seenBy(substage: Substage, root: Node): Node {
    if (substage.at === 0) return root;
    const { bystanders } = this;
    return substitute(root, (node) => {
      if (node === this.time) return this.timeOf(substage);
      if (node.kind !== 'read' || !(this.evolves(node.field) || bystanders.includes(node.field)))
        return undefined;
      return read(node.type, this.trial(node.field, substage), node.offset);
    });
  }

  private timeOf({ at }: Substage): Node {
    return plus(this.time, times(this.dt, convert(this.model.real, weight(at))));
  }

  private evolves(field: number): boolean {
    return this.rates.some((rate) => rate.field === field);
  }

  private hasMovingBoundary(field: number): boolean {
    return inOrder(outsideValuesOf(this.fields[field]!)).includes(this.time);
  }

  /** A boundary that follows the time takes a field for each time. */
  private trial(field: number, substage: Substage): number {
    if (!this.hasMovingBoundary(field)) return this.twin(field, 'trial');
    const later = (value: Node): Node => swapped(value, this.time, this.timeOf(substage));
    return this.twin(field, `trial at ${substage.at}`, rewriteBoundary(this.fields[field]!, later));
  }

  private register(field: number, name: Register): number {
    return this.twin(field, `${name} slope`);
  }

  private twin(field: number, role: string, boundary?: Field['boundary']): number {
    const key = `${role} ${field}`;
    if (!this.twins.has(key)) this.twins.set(key, addTwin(this.fields, field, role, boundary));
    return this.twins.get(key)!;
  }
}
