/** The objective's terms. Each is a function from what a run shows to a value and cotangents. */
import {
  arrayGrid,
  cellCount,
  formatShape,
  openGrid,
  readAll,
  type CellArray,
  type ReadableGrid,
  type Shape,
} from '@halocline/grid';
import type { Observed } from '../../ir/adjoint/activity.js';
import { isFloat } from '../../ir/graph/node.js';
import type { Probe } from '../../ir/model.js';
import { outlineOf } from '../../language/analysis/bindings.js';
import { StencilError } from '../../language/file/site.js';
import type { Stencil } from '../../language/file/stencil.js';
import { suggest } from '../../language/file/wording.js';
import type { Batch } from '../batch/members.js';
import type { InputOptions, NamedPath } from '../options.js';
import { isTable } from '../record-output.js';
import { selectFields, type Selection } from '../selection.js';
import type { FieldValues } from '../simulation/simulation.js';
import type { Objective, QuestionOptions } from './options.js';
import { refuseIntegers } from './unknowns.js';

/** Something that a run shows. */
export type Subject =
  | { readonly kind: 'field'; readonly selection: Selection }
  | { readonly kind: 'probe' | 'monitor' }
  | { readonly kind: 'scalar'; readonly index: number };

export interface Terms {
  readonly terms: readonly Objective[];
  readonly subjects: ReadonlyMap<string, Subject>;
  readonly observed: Observed;
  /** The data that is fitted, to tell one fit from another. */
  readonly data: readonly (readonly [name: string, grid: ReadableGrid])[];
}

interface Setting {
  readonly stencil: Stencil;
  readonly batch: Batch;
  readonly shape: Shape;
}

const ADVICE = {
  of: ['monitor or scalar', 'A field or a probe needs data to be compared with: give it to `fit`.'],
  fit: ['field or probe', 'A monitor or a scalar is a term as it is: give it to `of`.'],
  objective: ['field, probe, monitor or scalar', ''],
} as const;

function subjectOf(
  { stencil, batch: { model } }: Setting,
  name: string,
  option: keyof typeof ADVICE,
): Subject {
  const { fields } = outlineOf(stencil);
  const arrays = new Map<string, Subject>(
    model.probes.map((probe) => [probe.name, { kind: 'probe' }]),
  );
  for (const each of [...fields.map((field) => field.name), name]) {
    if (!fields.some((field) => field.name === each.replace(/\[.*/, ''))) continue;
    arrays.set(each, { kind: 'field', selection: selectFields(fields, each) });
  }
  const numbers = new Map<string, Subject>([
    ...model.scalars.flatMap((scalar, index) =>
      scalar.isHidden ? [] : [[scalar.name, { kind: 'scalar', index }] as const],
    ),
    ...model.run.monitors.map((monitor) => [monitor.name, { kind: 'monitor' }] as const),
  ]);
  const choices = { of: numbers, fit: arrays, objective: new Map([...numbers, ...arrays]) }[option];
  const subject = choices.get(name);
  if (!subject) {
    const [kinds, otherWay] = ADVICE[option];
    const hint =
      arrays.has(name) || numbers.has(name)
        ? otherWay
        : suggest(name, [...choices.keys()], 'choices');
    throw new StencilError(`${stencil.name} has no ${kinds} ${name}. ${hint}`);
  }
  if (subject.kind === 'field') refuseIntegers(model, subject.selection);
  const monitor =
    subject.kind === 'monitor' && model.run.monitors.find((each) => each.name === name);
  if (monitor && !isFloat(monitor.value.type)) {
    throw new StencilError(`The monitor ${name} is a whole number, so it has no derivative.`);
  }
  return subject;
}

/** The numbers of each member, or of all alike. */
interface Data {
  readonly source: string;
  readonly cells: CellArray;
  readonly members: number;
}

const longAxes = (shape: Shape): number[] => shape.filter((size) => size !== 1);

/** @param own A member's shape. A size that is undefined is any. */
function membersIn(
  grid: ReadableGrid,
  own: readonly (number | undefined)[],
  batch: Shape,
  subject: string,
): number {
  const count = cellCount(batch);
  const fits = (further: Shape): boolean => {
    const known = cellCount([...own.filter((size) => size !== undefined), ...further]);
    const whole = [...own.map((size) => size ?? cellCount(grid.shape) / known), ...further];
    const isFlat =
      grid.name === subject && grid.shape.length === 1 && whole.every(Number.isInteger);
    return isFlat
      ? cellCount(whole) === grid.shape[0]
      : `${longAxes(whole)}` === `${longAxes(grid.shape)}`;
  };
  // SEG-Y has one axis for all of a batch.
  if (fits(batch) || fits([count])) return count;
  if (fits([])) return 1;
  const wanted = [...own.map((size) => size ?? 'ROWS'), ...batch].join('x');
  throw new StencilError(
    `${subject} is ${wanted}, but the data for it is ${formatShape(grid.shape)}${grid.name === subject ? '' : `, in ${grid.name}`}. ` +
      'Sizes are x first, the reverse of NumPy, and as a run writes them.',
  );
}

async function dataOf(
  setting: Setting,
  name: string,
  subject: Subject,
  grid: ReadableGrid,
): Promise<Data> {
  const { batch, shape } = setting;
  const cells = await readAll(grid);
  if (cells.includes(Infinity) || cells.includes(-Infinity)) {
    throw new StencilError(
      `The data for ${name} has an infinite value. Mark what was not observed with NaN.`,
    );
  }
  const source = grid.name === name ? `the data for ${name}` : grid.name;
  if (subject.kind === 'field') {
    const own = subject.selection.hasComponents
      ? [...shape, subject.selection.fields.length]
      : shape;
    return { source, cells, members: membersIn(grid, own, batch.shape, name) };
  }
  const { count } = (batch.model.probes.find((probe) => probe.name === name) as Probe).points;
  // A run's own table starts with the columns that tell the member and the step.
  const keys = 1 + batch.varied.length + Number(batch.members.some(({ input }) => input > 0));
  if (isTable(grid.name) && grid.shape[0] === keys + count && grid.shape.length === 2) {
    const kept = cells.filter((_, index) => index % (keys + count) >= keys);
    return { source, cells: kept, members: batch.members.length };
  }
  return { source, cells, members: membersIn(grid, [count, undefined], batch.shape, name) };
}

function misfit(name: string, { source, cells, members }: Data, width: number): Objective {
  const length = cells.length / members;
  return {
    of: [name],
    evaluate(values, { index }) {
      const computed = values[name] as CellArray;
      const seen = cells.subarray(members > 1 ? index * length : 0).subarray(0, length);
      // A member that ends before the others has NaN in the rest of its rows.
      if (computed.length > length || !seen.subarray(computed.length).every(Number.isNaN)) {
        throw new StencilError(
          `The run takes ${name} ${computed.length / width} times, but ${source} has ${length / width} rows. ` +
            'Give it a row for each time, with NaN where nothing was observed, or change the steps.',
        );
      }
      const residuals = new Float64Array(computed.length);
      // Kahan's sum, so that a fit can tell small gains on a large grid.
      let [sum, lost] = [0, 0];
      for (let cell = 0; cell < residuals.length; cell++) {
        if (Number.isNaN(seen[cell])) continue;
        const residual = (residuals[cell] = computed[cell]! - seen[cell]!);
        const term = residual * residual - lost;
        const next = sum + term;
        lost = next - sum - term;
        sum = next;
      }
      return { value: sum / 2, cotangents: { [name]: residuals } };
    },
  };
}

export async function termsOf(
  options: QuestionOptions & Pick<InputOptions, 'axes'>,
  setting: Setting,
): Promise<Terms> {
  const { of = [], fit = [], objective } = options;
  const { model } = setting.batch;
  const subjects = new Map<string, Subject>();
  const note = (name: string, option: keyof typeof ADVICE): Subject =>
    subjects.set(name, subjectOf(setting, name, option)).get(name)!;
  const terms: Objective[] = of.map((name) => {
    note(name, 'of');
    return {
      of: [name],
      evaluate: (values) => ({ value: values[name] as number, cotangents: { [name]: 1 } }),
    };
  });
  const data: [string, ReadableGrid][] = [];
  const given = Array.isArray(fit)
    ? (fit as NamedPath[]).map(
        ({ name = model.probes[0]?.name ?? model.fields[0]!.name, path }) => [name, path] as const,
      )
    : Object.entries(fit as FieldValues);
  for (const [name, source] of given) {
    const subject = note(name, 'fit');
    const isField = subject.kind === 'field';
    await using file =
      typeof source === 'string'
        ? await openGrid(source, isField ? { axes: options.axes } : {})
        : undefined;
    const grid =
      file ??
      (ArrayBuffer.isView(source)
        ? { ...arrayGrid(source, [source.length]), name }
        : (source as ReadableGrid));
    if (typeof grid?.read !== 'function')
      throw new StencilError(`The data for ${name} must be a typed array or a grid.`);
    const own = await dataOf(setting, name, subject, grid);
    data.push([name, arrayGrid(own.cells, [own.cells.length])]);
    terms.push(
      misfit(
        name,
        own,
        isField ? 1 : model.probes.find((probe) => probe.name === name)!.points.count,
      ),
    );
  }
  for (const name of objective?.of ?? []) note(name, 'objective');
  if (objective) terms.push(objective);
  if (terms.length === 0) {
    throw new StencilError(
      'A gradient needs an objective. Name a monitor with `of`, or data with `fit`.',
    );
  }

  const namesOf = (kind: Subject['kind']): string[] =>
    [...subjects].filter(([, subject]) => subject.kind === kind).map(([name]) => name);
  const observed = {
    fields: [...subjects.values()].flatMap((each) =>
      each.kind === 'field' ? each.selection.fields : [],
    ),
    scalars: [...subjects.values()].flatMap((each) => (each.kind === 'scalar' ? each.index : [])),
    monitors: namesOf('monitor'),
    probes: namesOf('probe'),
  };
  return { terms, subjects, observed, data };
}
