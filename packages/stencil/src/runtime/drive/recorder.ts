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
export function recordColumns(model: Model): Map<string, string[]> {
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

interface Rows {
  readonly columns: readonly string[];
  values: Float64Array;
  length: number;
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
      this.rows.set(name, { columns, values, length: values.length });
    }
  }

  add(name: string, step: number, values: ArrayLike<number>): void {
    const rows = this.rows.get(name);
    if (!rows) return;
    const length = rows.length + rows.columns.length;
    if (length > rows.values.length) {
      const larger = new Float64Array(2 * length);
      larger.set(rows.values);
      rows.values = larger;
    }
    rows.values[rows.length] = step;
    rows.values.set(values, rows.length + 1);
    rows.length = length;
  }

  /** Drops the last row, if it is that of the given step. */
  forget(name: string, step: number): void {
    const rows = this.rows.get(name);
    if (rows?.values[rows.length - rows.columns.length] === step)
      rows.length -= rows.columns.length;
  }

  get histories(): Record<string, History> {
    const entries = [...this.rows].map(([name, { columns, values, length }]) => [
      name,
      { columns, values: values.subarray(0, length) },
    ]);
    return Object.fromEntries(entries);
  }
}
