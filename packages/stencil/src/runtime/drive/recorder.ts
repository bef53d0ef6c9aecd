import { StencilError } from '../../language/file/site.js';
import type { Model } from '../../ir/model.js';
import { range } from '../../ir/space.js';
import type { History } from '../state.js';

/** The name under which the run's monitors and scalars are recorded. */
export const MONITORS = 'monitors';

/** What a table's first columns are called. */
const OWN_COLUMNS = ['member', 'step'];

/** The heading of a user's column, which must differ from the table's own. */
export function headingOf(key: string, name: string): string {
  return OWN_COLUMNS.includes(name) ? `${key}.${name}` : name;
}

/** The columns of everything that a model can record, by name. */
export function recordColumns(model: Model): ReadonlyMap<string, readonly string[]> {
  if (!knownColumns.has(model)) knownColumns.set(model, columnsOf(model));
  return knownColumns.get(model)!;
}

const knownColumns = new WeakMap<Model, Map<string, string[]>>();

function columnsOf(model: Model): Map<string, string[]> {
  const columns = new Map<string, string[]>();
  const values = [
    ...model.run.monitors.map(({ name }) => headingOf('monitors', name)),
    ...model.scalars
      .filter(({ isHidden }) => !isHidden)
      .map(({ name }) => headingOf('scalars', name)),
  ];
  if (values.length > 0) columns.set(MONITORS, ['step', ...values]);
  for (const { name, points } of model.probes) {
    if (columns.has(name)) {
      throw new StencilError(`The probe ${name} would hide the monitors. Give it another name.`);
    }
    const names = range(points.count).map((index) =>
      points.count === 1 ? headingOf('probes', name) : `${name}_${index}`,
    );
    columns.set(name, ['step', ...names]);
  }
  return columns;
}

/** A row this long is left where it is until somebody asks, since the device would wait for its copy. */
const WIDE_ROW = 1024;

class Rows {
  /** Of those that are in `values`, and then of those that are waiting. */
  count: number;
  private readonly waiting: { readonly step: number; readonly row: ArrayLike<number> }[] = [];

  constructor(
    readonly columns: readonly string[],
    private values: Float64Array,
  ) {
    this.count = values.length / columns.length;
  }

  add(step: number, row: ArrayLike<number>): void {
    this.waiting.push({ step, row });
    this.count++;
    if (row.length < WIDE_ROW) this.gather();
  }

  /** The first so many. */
  history(count: number): History {
    this.gather();
    return { columns: this.columns, values: this.values.subarray(0, count * this.columns.length) };
  }

  private gather(): void {
    const width = this.columns.length;
    let length = (this.count - this.waiting.length) * width;
    if (this.count * width > this.values.length) {
      const larger = new Float64Array(Math.max(this.count * width, 2 * length));
      larger.set(this.values.subarray(0, length));
      this.values = larger;
    }
    for (const { step, row } of this.waiting.splice(0)) {
      this.values[length] = step;
      this.values.set(row, length + 1);
      length += width;
    }
  }
}

/** Collects the rows of the monitors and probes that somebody wants. */
export class Recorder {
  private readonly rows = new Map<string, Rows>();

  constructor(model: Model, wanted: readonly string[], earlier: Readonly<Record<string, History>>) {
    for (const [name, columns] of recordColumns(model)) {
      if (!wanted.includes(name)) continue;
      const values = Object.hasOwn(earlier, name)
        ? earlier[name]!.values.slice()
        : new Float64Array();
      this.rows.set(name, new Rows(columns, values));
    }
  }

  /** It keeps `values`, which must not change. */
  add(name: string, step: number, values: ArrayLike<number>): void {
    this.rows.get(name)?.add(step, values);
  }

  /** Drops the last row, if it is that of the given step. */
  forget(name: string, step: number): void {
    const rows = this.rows.get(name);
    if (rows?.history(rows.count).values.at(-rows.columns.length) === step) rows.count--;
  }

  /** As they are now, whenever each is read. */
  get histories(): Record<string, History> {
    const histories = {};
    for (const [name, rows] of this.rows) {
      const { count } = rows;
      Object.defineProperty(histories, name, { enumerable: true, get: () => rows.history(count) });
    }
    return histories;
  }
}
