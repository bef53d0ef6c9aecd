/**
 * The local memory through which work-items hand values to their neighbours. Values of one type share
 * an array, so that a compiler finds them all at fixed distances from one address.
 */
import { groupBy } from '../../ir/space.js';
import type { Producers } from '../../plan/tiling.js';
import { plus } from '../places.js';
import type { LocalMemory } from './local-memory.js';
import { typeOf } from './names.js';
import type { Pipeline } from './pipeline.js';
import { inputOf, type Term } from './terms.js';

export class ExchangePrinter {
  private readonly byType: Map<string, Term[]>;

  constructor(
    private readonly pipeline: Pipeline,
    readonly pages: LocalMemory['pages'],
  ) {
    const published = pipeline.terms.filter(({ kind }) => kind === 'publish');
    this.byType = groupBy(published, (term) => typeOf(pipeline, term));
  }

  declarations(): string[] {
    return [...this.byType].flatMap(([type, terms]) => [
      `local ${type} ${type}_exchange[${this.pages * this.pageOf(terms)}];`,
      ...(this.pages === 2 ? [`int ${type}_page = 0;`] : []),
    ]);
  }

  pageTurns(): string[] {
    return [...this.byType].map(([type, terms]) => `${type}_page ^= ${this.pageOf(terms)};`);
  }

  fetched(fetch: Term & { kind: 'fetch' }): string {
    const { forOthers, tiling } = this.pipeline;
    const idle = forOthers.has(fetch) ? undefined : tiling.producers;
    return this.slot(inputOf(fetch).term, fetch.distance, idle);
  }

  /**
   * Of the work-item `distance` further on. Beyond the group's ends, any value will do.
   * @param idle The work-items at each end that do not ask for it.
   */
  slot(published: Term, distance = 0, idle: Producers = [0, 0]): string {
    const { workItems } = this.pipeline.tiling;
    const type = typeOf(this.pipeline, published);
    const terms = this.byType.get(type)!;
    const offset = terms.indexOf(published) * workItems + distance;
    const last = this.pageOf(terms) - 1;
    const array = `${type}_exchange${this.pages === 2 ? ` + ${type}_page` : ''}`;
    if (offset + idle[0] >= 0 && offset + workItems - idle[1] - 1 <= last)
      return offset < 0 ? `(${array})[item - ${-offset}u]` : `(${array} + item)[${offset}]`;
    return `(${array})[clamp(${plus('(int)item', offset)}, 0, ${last})]`;
  }

  private pageOf(terms: readonly Term[]): number {
    return terms.length * this.pipeline.tiling.workItems;
  }
}
