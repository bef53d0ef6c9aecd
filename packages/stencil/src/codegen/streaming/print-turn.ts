/** One turn of a streaming kernel's march: in full, or as it is in the interior. */
import { printComputation } from '../expression.js';
import { isStoredTerm, layoutName, tableName } from '../signature.js';
import { printWidened } from '../storage.js';
import { fieldAt } from '../../ir/reach.js';
import { AXIS_NAMES, range } from '../../ir/space.js';
import { plus, printHeld, printPlace, spellOffset } from '../places.js';
import { nameOf, typeOf } from './names.js';
import type { Pipeline } from './pipeline.js';
import { depositedName, printDeposit, printRowsHit } from './print-deposit.js';
import type { ExchangePrinter } from './print-exchange.js';
import {
  loadedPlaneName,
  planeName,
  printHeldImage,
  printLoad,
  printLookahead,
  printPackedVector,
  printStore,
} from './print-memory.js';
import { printSettingAside } from './print-reduce.js';
import type { RingPrinter } from './print-rings.js';
import { byConsumers, printBarrier } from './print-roles.js';
import { inputOf, type Slot, type Term, type Use } from './terms.js';

/** What prints the uses of local memory. */
export interface Locals {
  readonly exchange: ExchangePrinter;
  readonly rings: RingPrinter;
}

export interface Turn {
  readonly lines: readonly string[];
  /** The lags at which it looks at the place along the march. */
  readonly placeLags: readonly number[];
}

class TurnPrinter {
  private readonly lines: string[] = [];
  private declared = new Set<string>();
  private readonly packedIndices = new Map<string, string>();
  private readonly placeLags: number[] = [];

  constructor(
    private readonly pipeline: Pipeline,
    private readonly locals: Locals,
    private readonly isInterior: boolean,
  ) {}

  print(): Turn {
    const { pipeline, lines } = this;
    const { exchange, rings } = this.locals;
    const { tiling } = pipeline;
    const { terms } = this.isInterior ? pipeline.interior : pipeline;
    const timed = terms.filter((term) => term.varies === 'byData');
    const published = timed.filter(({ kind }) => kind === 'publish');
    for (const term of timed) if (term.kind === 'load') this.emit(term);
    for (const term of timed)
      if (term.kind === 'deposit') lines.push(printRowsHit(pipeline, term, this.spellerFor(term)));
    if (this.isInterior) lines.push(...printLookahead(pipeline));
    if (pipeline.pinsLoads) lines.push(...rings.wait(), printBarrier(tiling));
    lines.push(...rings.refilling(this.isInterior ? this.declareOwnPlane : undefined));

    const computed = timed.filter(({ kind }) => kind !== 'load' && kind !== 'publish');
    const isForAll = (term: Term): boolean => !tiling.producers || pipeline.forOthers.has(term);
    for (const term of computed) if (isForAll(term)) this.emit(term);
    this.forConsumers(() => {
      for (const term of computed) if (!isForAll(term)) this.emit(term);
      this.shift((term) => !isForAll(term));
    });

    if (published.length > 0) {
      lines.push(...(exchange.pages === 1 ? [printBarrier(tiling)] : exchange.pageTurns()));
      for (const term of published) this.emit(term);
    }
    this.shift(isForAll);
    return { lines, placeLags: this.placeLags };
  }

  /** Puts what `print` emits in a block, whose names end with it. */
  private forConsumers(print: () => void): void {
    const [before, declared] = [this.lines.length, new Set(this.declared)];
    print();
    this.lines.push(...byConsumers(this.pipeline.tiling, this.lines.splice(before)));
    this.declared = declared;
  }

  /** Makes some of the carried terms a turn older. */
  private shift(isWanted: (term: Term) => boolean): void {
    const { pipeline } = this;
    for (const [term, turns] of [...pipeline.timing.carried].toReversed()) {
      if (!isWanted(term)) continue;
      const shifts = range(turns).map(
        (age) => `${nameOf(pipeline, term, age + 1)} = ${nameOf(pipeline, term, age)};`,
      );
      this.lines.push(shifts.reverse().join(' '));
    }
  }

  private declareOnce(type: string, name: string, value: () => string): string {
    if (!this.declared.has(name)) {
      this.declared.add(name);
      const text = value();
      this.lines.push(`${type} ${name} = ${text};`);
    }
    return name;
  }

  /** An input's name, as a user with this lag sees it. */
  private operand({ term, plane }: Use, userLag: number): string {
    const { pipeline } = this;
    const lag = userLag - plane;
    if (term.varies === 'byData') return nameOf(pipeline, term, lag - pipeline.timing.lagOf(term));
    if (this.isInterior) {
      if (pipeline.interior.isFalse(term)) return 'false';
      const copied = pipeline.interior.copies.get(term);
      if (copied) return this.operand(copied, lag);
    }
    if (term.varies === 'never') return nameOf(pipeline, term);
    const name = `${nameOf(pipeline, term)}_lag${spellOffset(lag)}`;
    return this.declareOnce(typeOf(pipeline, term), name, () => this.expression(term, lag));
  }

  private spellerFor(user: Term): (input: Use) => string {
    return (input) => this.operand(input, this.pipeline.timing.lagOf(user));
  }

  /** @param field Where the plane is loaded, and so follows that field's image. */
  private declarePlane(lag: number, field?: number): string {
    const { pipeline } = this;
    const { model, tiling } = pipeline;
    const place = plus('turn', -lag);
    const named = (name: string): string =>
      field === undefined ? name : layoutName(model, field, name);
    const index = this.isInterior
      ? `(${place} - ${named(`origin_${AXIS_NAMES[tiling.march]}`)})`
      : field === undefined
        ? printHeld(model, tiling.march, place)
        : printHeldImage(pipeline, field, tiling.march, place);
    const name = field === undefined ? planeName(lag) : loadedPlaneName(pipeline, field, lag);
    return this.declareOnce('int', name, () => `${index} * ${named('march_pitch')}`);
  }

  /** Of a field's own cells, which follows no image. */
  private readonly declareOwnPlane = (lag: number, field: number): string =>
    this.declarePlane(lag, isStoredTerm(this.pipeline.model, field) ? field : undefined);

  private expression(term: Term, lag: number): string {
    const { pipeline } = this;
    if (term.kind === 'fetch') return this.locals.exchange.fetched(term);
    const copied = this.isInterior && pipeline.interior.copies.get(term);
    if (copied) return this.operand(copied, lag);
    const operands = term.inputs.map((input) => this.operand(input, lag));
    switch (term.kind) {
      case 'compute':
        return printComputation(term.node, operands, (table) => tableName(pipeline.pass, table));
      case 'plane':
        this.placeLags.push(lag);
        return printPlace(pipeline.model, pipeline.tiling.march, plus('turn', -lag));
      case 'load':
        this.declarePlane(lag, term.field);
        return printLoad(pipeline, term, lag, this.packedIndex(term, lag));
      case 'staged':
        return this.locals.rings.read(term, lag);
      case 'component': {
        const cell = pipeline.tiling.width > 1 ? `${operands[0]}.s${term.index}` : operands[0]!;
        const source = inputOf(term).term;
        if (source.kind === 'deposit') return depositedName(pipeline, source, term.index);
        return source.kind === 'load' || source.kind === 'staged'
          ? printWidened(fieldAt(pipeline.model, source.field), cell)
          : cell;
      }
      case 'shuffle':
        return `sub_group_shuffle_${term.distance < 0 ? 'up' : 'down'}(${operands[0]}, ${Math.abs(term.distance)}u)`;
      case 'publish':
        return operands.length > 1
          ? `(${typeOf(pipeline, term)})(${operands.join(', ')})`
          : `${operands[0]}`;
      default:
        throw new TypeError(`A ${term.kind} term is no expression.`);
    }
  }

  private packedIndex(slot: Slot, lag: number): string | undefined {
    const text = printPackedVector(this.pipeline, slot, lag);
    if (text === undefined) return undefined;
    if (!this.packedIndices.has(text))
      this.packedIndices.set(text, `packed${this.packedIndices.size}`);
    return this.declareOnce('int', this.packedIndices.get(text)!, () => text);
  }

  private emit(term: Term): void {
    const { pipeline } = this;
    const lag = pipeline.timing.lagOf(term);
    if (term.kind === 'store' || term.kind === 'reduce') {
      const plane = plus('turn', -lag);
      if (term.kind === 'store') this.declareOwnPlane(lag, term.field);
      this.declareOnce(
        'bool',
        `owns_${planeName(lag)}`,
        () => `(uint)(${plane} - slab_low) < (uint)slab_planes`,
      );
      const cells = term.inputs.map((input) => this.operand(input, lag));
      this.lines.push(
        ...(term.kind === 'store'
          ? printStore(pipeline, term, lag, cells, this.isInterior, this.packedIndex(term, lag))
          : printSettingAside(pipeline, term, lag, cells)),
      );
      return;
    }
    if (term.kind === 'deposit')
      return void this.lines.push(...printDeposit(pipeline, term, this.spellerFor(term)));
    const value = this.expression(term, lag);
    const name = nameOf(pipeline, term);
    const target =
      term.kind === 'publish'
        ? this.locals.exchange.slot(term)
        : `${typeOf(pipeline, term)} ${name}`;
    this.lines.push(`${target} = ${value};`);
  }
}

export function printTurn(pipeline: Pipeline, locals: Locals, isInterior: boolean): Turn {
  return new TurnPrinter(pipeline, locals, isInterior).print();
}
