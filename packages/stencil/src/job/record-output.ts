/** Monitors and probes in files: a table with a heading, or an array with a row for each step. */
import { createFile, createGrid, type CreateOptions, type Pending } from '@halocline/grid';
import { StencilError } from '../language/file/site.js';
import type { Model } from '../ir/model.js';
import { headingOf, MONITORS, recordColumns } from '../runtime/drive/recorder.js';
import type { History } from '../runtime/state.js';
import { tooManyToShow, type MemberFile } from './batch/member-files.js';
import type { Batch } from './batch/members.js';
import type { Conversion } from './conversion.js';
import { recordAxes } from './record-axes.js';
import { memberOf } from './views.js';

const ROWS_PER_WRITE = 1024;

export function isTable(path: string): boolean {
  return /\.(csv|tsv|txt)$/i.test(path);
}

/** All the monitors together, each probe, and then each monitor and scalar alone. */
export function recordableNames(model: Model): string[] {
  return [...recordColumns(model).keys(), ...valueNames(model)];
}

function valueNames({ run, scalars }: Model): string[] {
  return [...run.monitors, ...scalars.filter(({ isHidden }) => !isHidden)].map(({ name }) => name);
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
  batch: Batch,
  name: string,
  { path, further, places, metadata }: MemberFile,
  options: Pick<CreateOptions, 'storedType' | 'picture' | 'overwrite'>,
  conversion: Conversion,
): Promise<RecordOutput> {
  const { model } = batch;
  const record = recordOf(model, name);
  const column = 1 + valueNames(model).indexOf(name);
  const members = batch.members.filter(({ index }) => places.has(index));
  const wanted = (histories: readonly History[]): readonly History[] =>
    members.map(({ index }) =>
      record === name ? histories[index]! : narrowed(histories[index]!, column),
    );
  const isPicture = /\.(png|svg|jpe?g|gif)$/i.test(path);
  if (isPicture && members.length > 1) throw tooManyToShow(path, members.length);
  if (name === MONITORS && isPicture) {
    const [example] = valueNames(model);
    throw new StencilError(`A picture shows one monitor. Name it, as in --out ${example}=${path}.`);
  }
  if (isTable(path)) {
    const separator = /\.csv$/i.test(path) ? ',' : '\t';
    const file = await createFile(path);
    const write = async (histories: readonly History[]): Promise<Pending> => {
      for await (const text of tableOf({ ...batch, members }, wanted(histories), separator))
        await file.append(text);
      return file;
    };
    return { record, write, abort: () => file.abort() };
  }

  // The count of rows is known only at the end.
  const type = record === MONITORS ? 'f64' : model.real;
  const axes = recordAxes(members, name, metadata);
  const create = (shape: number[], steps: number[] = [0]): ReturnType<typeof createGrid> =>
    createGrid(path, { ...options, shape, type, arrayName: name, record: { ...axes, steps } });
  let output = await create([1, 1]);
  const write = async (whole: readonly History[]): Promise<Pending> => {
    const histories = wanted(whole);
    const width = histories[0]!.columns.length;
    const steps = histories.map(({ values }) =>
      Array.from({ length: values.length / width }, (_, sample) => values[sample * width]!),
    );
    const longest = steps.reduce((most, own) => (own.length > most.length ? own : most));
    if (longest.length === 0) {
      throw new StencilError(`The run ended before ${name} was taken, so ${path} would be empty.`);
    }
    // A probe's array is a picture of its points over time, where the step has no place.
    const skipped = name === MONITORS ? 0 : 1;
    const columns = width - skipped;
    // SEG-Y has one axis beyond its traces, of field records.
    const isSeismic = /\.se?gy$/i.test(path);
    await output.abort();
    output = await create(
      [columns, longest.length, ...(isSeismic ? [steps.length] : further)],
      longest,
    );
    const { storedType } = options;
    const target = storedType ? conversion.into(output, storedType) : output;
    for (const [member, { values }] of histories.entries()) {
      const [own, height] = [memberOf(target, 2, member), steps[member]!.length];
      await own.write({ origin: [0, 0], size: [columns, height] }, values, {
        offset: skipped,
        strides: [1, width],
      });
      // A member that ended before the others has no more rows.
      const rest = { origin: [0, height], size: [columns, longest.length - height] };
      if (!isSeismic) await own.write(rest, Float64Array.of(NaN), { offset: 0, strides: [0, 0] });
    }
    return output;
  };
  return { record, write, abort: () => output.abort() };
}

/** The first columns tell the members apart: by their place in the inputs, and by each varied param. */
async function* tableOf(
  { members, varied }: Batch,
  histories: readonly History[],
  delimiter: string,
): AsyncGenerator<string> {
  const { stringify } = await import('csv-stringify/sync');
  const hasGrids = members.some(({ input }) => input > 0);
  const keys = [
    ...(hasGrids ? ['member'] : []),
    ...varied.map((name) => headingOf('params', name)),
  ];
  yield stringify([[...keys, ...histories[0]!.columns]], { delimiter });
  for (const [place, { input, params }] of members.entries()) {
    const { columns, values } = histories[place]!;
    const key = [...(hasGrids ? [input] : []), ...Object.values(params)];
    const rows: number[][] = [];
    for (let start = 0; start < values.length; start += columns.length) {
      rows.push([...key, ...values.subarray(start, start + columns.length)]);
      if (rows.length === ROWS_PER_WRITE) yield stringify(rows.splice(0), { delimiter });
    }
    yield stringify(rows, { delimiter });
  }
}
