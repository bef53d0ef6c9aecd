/** The marching loop of a streaming kernel, and the registers and local memory that it carries. */
import { C_TYPES, indent, printComputation, printConstant } from '../../kernel/expression.js';
import { fieldName, tableName } from '../../kernel/signature.js';
import { range } from '../../model/space.js';
import { plus, printHeld, printPlace, spellOffset } from '../places.js';
import type { Pipeline } from './pipeline.js';
import { planeName, printLoad, printStore, vectorType } from './print-memory.js';
import { inputOf, type Term, type Use } from './terms.js';

const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE);';

class MarchPrinter {
  private readonly numbers: Map<Term, number>;
  private readonly body: string[] = [];
  private readonly declared = new Set<string>();

  constructor(
    private readonly pipeline: Pipeline,
    /** With two pages of local memory, a turn reads one and writes the other, and saves a barrier. */
    private readonly pages: 1 | 2,
  ) {
    this.numbers = new Map(pipeline.terms.map((term, index) => [term, index]));
  }

  print(): string[] {
    const { terms, timing, schedule } = this.pipeline;
    const ofKind = (kind: Term['kind']): Term[] => terms.filter((term) => term.kind === kind);
    const published = ofKind('publish');
    const timed = terms.filter((term) => term.varies === 'byData');
    const others = timed.filter(({ kind }) => kind !== 'load' && kind !== 'publish');
    for (const term of [...ofKind('load'), ...others]) this.emit(term);
    if (published.length > 0) {
      this.body.push(this.pages === 1 ? BARRIER : `page ^= ${this.pipeline.tiling.workItems};`);
      for (const term of published) this.emit(term);
      this.body.push(BARRIER);
    }
    const turn = [...this.body, ...this.printAgeing()];

    const { unroll } = schedule;
    const [start, end] = [plus('slab_low', timing.start), plus('slab_high', timing.end)];
    const copies = [
      '#pragma unroll',
      `for (int copy = 0; copy < ${unroll}; copy++) {`,
      ...indent(['const int turn = first_turn + copy;', ...turn]),
      '}',
    ];
    const counter = unroll > 1 ? 'first_turn' : 'turn';
    return [
      ...this.printExchange(published, ofKind('fetch')),
      ...this.printRegisters(),
      '',
      '#pragma unroll 1',
      `for (int ${counter} = ${start}; ${counter} < ${end}; ${counter} += ${unroll}) {`,
      ...indent(unroll > 1 ? copies : turn),
      '}',
    ];
  }

  private printExchange(published: readonly Term[], fetches: readonly Term[]): string[] {
    const { workItems } = this.pipeline.tiling;
    if (published.length === 0) return [];
    const distances = new Set(
      fetches.flatMap((term) => (term.kind === 'fetch' ? [term.distance] : [])),
    );
    const neighbour = (distance: number): string =>
      `const int neighbour_${spellOffset(distance)} = clamp(${plus('(int)item', distance)}, 0, ${workItems - 1});`;
    return [
      ...published.map(
        (term) => `local ${this.typeOf(term)} ${this.nameOf(term)}[${this.pages * workItems}];`,
      ),
      ...[...distances].map(neighbour),
      ...(this.pages === 2 ? ['int page = 0;'] : []),
    ];
  }

  private printRegisters(): string[] {
    const { terms, timing } = this.pipeline;
    const invariants = terms
      .filter((term) => term.kind === 'compute' && term.varies === 'never')
      .map(
        (term) => `const ${this.typeOf(term)} ${this.nameOf(term)} = ${this.expression(term, 0)};`,
      );
    const carried = [...timing.carried].toReversed().map(([term, turns]) => {
      const zero = term.kind === 'load' ? `(${this.typeOf(term)})(0)` : printConstant(term.type, 0);
      const names = range(turns).map((age) => `${this.nameOf(term, age + 1)} = ${zero}`);
      return `${this.typeOf(term)} ${names.join(', ')};`;
    });
    return [...invariants, '', '// Values of earlier turns.', ...carried];
  }

  private printAgeing(): string[] {
    return [...this.pipeline.timing.carried].toReversed().map(([term, turns]) =>
      range(turns)
        .toReversed()
        .map((age) => `${this.nameOf(term, age + 1)} = ${this.nameOf(term, age)};`)
        .join(' '),
    );
  }

  private nameOf(term: Term, age = 0): string {
    const { model, names } = this.pipeline;
    if (term.kind === 'given') return term.text;
    const role = term.kind === 'compute' ? 't' : term.kind;
    const name =
      term.kind === 'load'
        ? `${fieldName(model, term.field)}_r${spellOffset(term.row)}_load${spellOffset(term.vector)}`
        : (names.get(term) ?? `${role}${this.numbers.get(term)}`);
    return age === 0 ? name : `${name}_ago${age}`;
  }

  private typeOf(term: Term): string {
    if (term.kind === 'load') return vectorType(this.pipeline, term.field);
    if (term.kind === 'fetch') return this.typeOf(inputOf(term).term);
    const width = term.kind === 'publish' ? term.inputs.length : 1;
    return C_TYPES[term.type] + (width > 1 ? width : '');
  }

  private declareOnce(type: string, name: string, value: () => string): string {
    if (!this.declared.has(name)) {
      this.declared.add(name);
      const text = value();
      this.body.push(`const ${type} ${name} = ${text};`);
    }
    return name;
  }

  /** An input's name, as a user with this lag sees it. */
  private operand({ term, plane }: Use, lag: number): string {
    const ownLag = lag - plane;
    if (term.varies === 'never') return this.nameOf(term);
    if (term.varies === 'byData')
      return this.nameOf(term, ownLag - this.pipeline.timing.lagOf(term));
    const name = `${this.nameOf(term)}_lag${spellOffset(ownLag)}`;
    return this.declareOnce(this.typeOf(term), name, () => this.expression(term, ownLag));
  }

  private declarePlane(lag: number): void {
    const { pipeline } = this;
    const index = printHeld(pipeline.model, pipeline.tiling.march, plus('turn', -lag));
    this.declareOnce('int', planeName(lag), () => `${index} * march_pitch`);
  }

  private expression(term: Term, lag: number): string {
    const { pipeline } = this;
    if (term.kind === 'fetch') {
      const page = this.pages === 2 ? 'page + ' : '';
      return `${this.nameOf(inputOf(term).term)}[${page}neighbour_${spellOffset(term.distance)}]`;
    }
    const operands = term.inputs.map((input) => this.operand(input, lag));
    switch (term.kind) {
      case 'compute':
        return printComputation(term.node, operands, (table) => tableName(pipeline.pass, table));
      case 'plane':
        return printPlace(pipeline.model, pipeline.tiling.march, plus('turn', -lag));
      case 'load':
        this.declarePlane(lag);
        return printLoad(pipeline, term, lag);
      case 'component':
        return `${operands[0]}.s${term.index}`;
      case 'shuffle':
        return `sub_group_shuffle_${term.distance < 0 ? 'up' : 'down'}(${operands[0]}, ${Math.abs(term.distance)}u)`;
      case 'publish':
        return operands.length > 1
          ? `(${this.typeOf(term)})(${operands.join(', ')})`
          : `${operands[0]}`;
      default:
        throw new TypeError(`A ${term.kind} term is no expression.`);
    }
  }

  private emit(term: Term): void {
    const lag = this.pipeline.timing.lagOf(term);
    if (term.kind === 'store') {
      const plane = plus('turn', -lag);
      this.declarePlane(lag);
      this.declareOnce(
        'bool',
        `owns_${planeName(lag)}`,
        () => `${plane} >= slab_low && ${plane} < slab_high`,
      );
      const cells = term.inputs.map((input) => this.operand(input, lag));
      this.body.push(...printStore(this.pipeline, term, lag, cells));
      return;
    }
    const value = this.expression(term, lag);
    const target =
      term.kind === 'publish'
        ? `${this.nameOf(term)}[${this.pages === 2 ? 'page + ' : ''}item]`
        : `const ${this.typeOf(term)} ${this.nameOf(term)}`;
    this.body.push(`${target} = ${value};`);
  }
}

export function printMarch(pipeline: Pipeline, pages: 1 | 2): string[] {
  return new MarchPrinter(pipeline, pages).print();
}
