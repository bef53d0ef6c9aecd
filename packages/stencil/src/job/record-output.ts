/** Monitors and probes in files: a table with a heading, or an array with a row for each step. */
import { createFile, createGrid, type CreateOptions, type Pending } from '@halocline/grid';
import { StencilError } from '../language/file/site.js';
import type { Model } from '../ir/model.js';
import { MONITORS, recordColumns } from '../runtime/drive/recorder.js';
import type { History } from '../runtime/state.js';
import type { Conversion } from './conversion.js';

const ROWS_PER_WRITE = 1024;

export function isTable(path: string): boolean {
  return /\.(csv|tsv|txt)$/i.test(path);
}

/** All the monitors together, each probe, and then each monitor and scalar alone. */
export function recordableNames(model: Model): string[] {
  return [...recordColumns(model).keys(), ...valueNames(model)];
}

function valueNames({ run, scalars }: Model): string[] {
  return [...run.monitors, ...scalars].map(({ name }) => name);
}

/** The record that holds what a name stands for. */
export function recordOf(model: Model, name: string): string {
  return recordColumns(model).has(name) ? name : MONITORS;
}

/** The step, and one column. */
function narrowed({ columns, values }: History, column: number): History {
  const kept = [0, column];
  return {
    columns: kept.map((index) => columns[index]!),
    values: values.filter((_, index) => kept.includes(index % columns.length)),
  };
}

export interface RecordOutput {
  /** Its key in `RunState.records`. */
  readonly record: string;
  /** @param histories One for each member of the batch. */
  write(histories: readonly History[]): Promise<Pending>;
  abort(): Promise<void>;
}

/** A bad path fails here. */
export async function openRecordOutput(
  model: Model,
  name: string,
  path: string,
  options: Pick<CreateOptions, 'storedType' | 'picture' | 'overwrite'>,
  conversion: Conversion,
): Promise<RecordOutput> {
  const record = recordOf(model, name);
  const column = 1 + valueNames(model).indexOf(name);
  const wanted = (histories: readonly History[]): readonly History[] =>
    record === name ? histories : histories.map((history) => narrowed(history, column));
  if (name === MONITORS && /\.(png|gif)$/i.test(path)) {
    const [example] = valueNames(model);
    throw new StencilError(`A picture shows one monitor. Name it, as in --out ${example}=${path}.`);
  }
  if (isTable(path)) {
    const separator = /\.csv$/i.test(path) ? ',' : '\t';
    const file = await createFile(path);
    const write = async (histories: readonly History[]): Promise<Pending> => {
      for (const text of tableOf(wanted(histories), separator)) await file.append(text);
      return file;
    };
    return { record, write, abort: () => file.abort() };
  }

  // The count of rows is known only at the end.
  const type = record === MONITORS ? 'f64' : model.real;
  const create = (shape: number[]): ReturnType<typeof createGrid> =>
    createGrid(path, { ...options, shape, type, arrayName: name });
  let output = await create([1, 1]);
  const write = async (whole: readonly History[]): Promise<Pending> => {
    const histories = wanted(whole);
    const width = histories[0]!.columns.length;
    const heights = histories.map(({ values }) => values.length / width);
    const height = heights.reduce((sum, rows) => sum + rows, 0);
    if (height === 0) {
      throw new StencilError(`The run ended before ${name} was taken, so ${path} would be empty.`);
    }
    // A probe's array is a picture of its points over time, where the step has no place.
    const skipped = name === MONITORS ? 0 : 1;
    await output.abort();
    output = await create([width - skipped, height]);
    const { storedType } = options;
    const target = storedType ? conversion.into(output, storedType) : output;
    let row = 0;
    for (const [member, { values }] of histories.entries()) {
      const box = { origin: [0, row], size: [width - skipped, heights[member]!] };
      await target.write(box, values, { offset: skipped, strides: [1, width] });
      row += heights[member]!;
    }
    return output;
  };
  return { record, write, abort: () => output.abort() };
}

/** With several members, the first column tells them apart. */
function* tableOf(histories: readonly History[], separator: string): Generator<string> {
  const isBatch = histories.length > 1;
  const lineOf = (member: string | number, row: Iterable<string | number>): string =>
    `${(isBatch ? [member, ...row] : [...row]).join(separator)}\n`;
  yield lineOf('member', histories[0]!.columns);
  for (const [member, { columns, values }] of histories.entries()) {
    const lines: string[] = [];
    for (let start = 0; start < values.length; start += columns.length) {
      lines.push(lineOf(member, values.subarray(start, start + columns.length)));
      if (lines.length === ROWS_PER_WRITE) yield lines.splice(0).join('');
    }
    yield lines.join('');
  }
}
