/** The grids that fields start from, and what they tell about the run's own. */
import {
  axesOf,
  cellCount,
  formatShape,
  openGrid,
  spatialShape,
  type GridMetadata,
  type ReadableGrid,
  type Shape,
} from '@halocline/grid';
import { missingInput, outlineOf, type Bindings } from '../language/analysis/bindings.js';
import { StencilError } from '../language/file/site.js';
import type { Stencil } from '../language/file/stencil.js';
import type { Model } from '../ir/model.js';
import { fieldAt } from '../ir/reach.js';
import type { Sources } from '../runtime/partitions.js';
import type { Cleanup } from './cleanup.js';
import { agreedMetadata, type Statement } from './geometry.js';
import { refusingMisfits } from './input-types.js';
import type { InputOptions, StencilOptions } from './options.js';
import { selectFields, type Selection } from './selection.js';
import { isTableOf, type TableInputs } from './tables.js';
import { asSource, memberOf } from './views.js';

export interface Input {
  readonly selection: Selection;
  readonly grid: ReadableGrid;
}

/** What the inputs tell a stencil. */
export interface Known extends Bindings {
  /** By field. */
  readonly grids?: ReadonlyMap<string, ReadableGrid>;
  readonly tableInputs?: TableInputs;
}

interface ShapedInput extends Input {
  readonly shape: Shape;
  /** The further axes, each of whose members is a run of its own. */
  readonly batch: Shape;
}

export async function openInputs(
  stencil: Stencil,
  { inputs = [], axes, raw, shape }: InputOptions & StencilOptions,
  cleanup: Cleanup,
): Promise<InputSet> {
  const outline = outlineOf(stencil);
  const opened: Input[] = [];
  const tables = new Map<string, string>();
  for (const { name, path } of inputs) {
    if (isTableOf(stencil, name)) {
      if (tables.has(name)) {
        throw new StencilError(
          `The table ${name} has two inputs, ${tables.get(name)} and ${path}.`,
        );
      }
      tables.set(name, path);
      continue;
    }
    const selection = selectFields(
      outline.fields,
      name,
      Object.keys(stencil.definition.tables ?? {}),
    );
    const stated = raw?.shape ?? shape ?? outline.shape;
    const whole = stated && selection.hasComponents ? [...stated, selection.fields.length] : stated;
    const grid = await openGrid(path, { axes, raw: { shape: whole, type: raw?.type } });
    cleanup.defer(() => grid.close());
    opened.push({ selection, grid });
  }
  return new InputSet(opened, shape, tables);
}

function shaped(input: Input): ShapedInput {
  const { selection, grid } = input;
  if (!selection.hasComponents) {
    const shape = spatialShape(grid);
    return { ...input, shape, batch: grid.shape.slice(shape.length) };
  }
  const count = selection.fields.length;
  if (grid.shape.at(-1) !== count || grid.shape.length < 2 || grid.shape.length > 4) {
    throw new StencilError(
      `${selection.name} has ${count} components, but ${grid.name} is ${formatShape(grid.shape)}. ` +
        `It needs the grid's axes and then one of ${count}, which NumPy shows first. ` +
        `Or give each component a file, as in ${selection.name}[0]=PATH.`,
    );
  }
  return { ...input, shape: grid.shape.slice(0, -1), batch: [] };
}

function statementOf({ grid, selection, shape }: ShapedInput): Statement {
  const described = selection.hasComponents ? memberOf(grid, shape.length, 0) : grid;
  return { name: grid.name, metadata: { ...described.metadata, axes: axesOf(described) } };
}

/** Trailing axes of one cell make no difference. */
function isSameShape(a: Shape, b: Shape): boolean {
  return [...a, ...b].every((_, axis) => (a[axis] ?? 1) === (b[axis] ?? 1));
}

function checkEachFieldOnce(inputs: readonly Input[]): void {
  const owners = new Map<number, Input>();
  for (const input of inputs) {
    for (const field of input.selection.fields) {
      const earlier = owners.get(field);
      if (earlier) {
        throw new StencilError(
          `${input.selection.name} has two inputs, ${earlier.grid.name} and ${input.grid.name}. ` +
            'Name the field of each, as in --in FIELD=PATH.',
        );
      }
      owners.set(field, input);
    }
  }
}

function checkAgreement(first: ShapedInput, inputs: readonly ShapedInput[], stated?: Shape): void {
  const describe = ({ grid, selection }: Input): string =>
    `${grid.name} (${selection.name}) is ${formatShape(grid.shape)}`;
  if (stated && !isSameShape(stated, first.shape)) {
    const isReversed = isSameShape(stated.toReversed(), first.shape);
    throw new StencilError(
      `The shape is given as ${formatShape(stated)}, but ${describe(first)}. ` +
        (isReversed ? 'Sizes are x first, the reverse of NumPy. ' : '') +
        'An input tells the shape, so it can be left out.',
    );
  }
  const odd = inputs.find(
    ({ shape, batch }) =>
      !isSameShape(shape, first.shape) ||
      (cellCount(batch) > 1 && !isSameShape(batch, first.batch)),
  );
  if (odd) {
    throw new StencilError(
      `The inputs must have one shape, but ${describe(first)} and ${describe(odd)}.`,
    );
  }
}

/** Inputs that agree with each other. */
export class InputSet {
  /** The size of the further axes. Inputs that lack them serve every member. */
  readonly batch: Shape;
  /** For an output with the axes of space and of the batch. */
  readonly metadata: GridMetadata = {};
  readonly inputs: readonly ShapedInput[];
  /** The input that outputs take after. */
  private readonly template: ShapedInput | undefined;

  /** @param stated A shape that the caller gave. */
  constructor(
    inputs: readonly Input[],
    stated: Shape | undefined,
    private readonly tableInputs: TableInputs,
  ) {
    checkEachFieldOnce(inputs);
    this.inputs = inputs.map(shaped);
    this.template = this.inputs.find(({ batch }) => cellCount(batch) > 1) ?? this.inputs[0];
    this.batch = this.template?.batch ?? [];
    if (!this.template) return;
    checkAgreement(this.template, this.inputs, stated);
    const statements = [...new Set([this.template, ...this.inputs])].map(statementOf);
    this.metadata = agreedMetadata(statements, this.template.shape.length);
  }

  get shape(): Shape | undefined {
    return this.template?.shape;
  }

  get bindings(): Known {
    const { tableInputs } = this;
    if (!this.template) return { tableInputs };
    const { shape, grid } = this.template;
    const { spacing, descending, origin, direction } = this.metadata;
    return {
      shape,
      shapeSource: grid.name,
      tableInputs,
      grids: new Map(this.inputs.map((input) => [input.selection.base, input.grid])),
      spacing: spacing?.slice(0, shape.length),
      units: this.metadata.units?.slice(0, shape.length),
      wholeInputs: this.inputs
        .filter((input) => !input.grid.type.startsWith('f'))
        .map(({ selection }) => selection.name),
      origin,
      direction,
      reversed: descending,
    };
  }

  checkRequired(model: Model): void {
    const given = this.inputs.flatMap(({ selection }) => selection.fields);
    const missing = model.fields.find(
      (field, index) => field.inputRequired && !given.includes(index),
    );
    if (missing) throw missingInput(model.name, missing.name);
  }

  sources(model: Model, member: number): Sources {
    const entries = this.inputs.flatMap(({ selection, grid, shape, batch }) =>
      selection.fields.map((field, component) => {
        const index = cellCount(batch) > 1 ? member : component;
        const exact = refusingMisfits(grid, fieldAt(model, field));
        return [field, asSource(model, memberOf(exact, shape.length, index))] as const;
      }),
    );
    return new Map(entries);
  }
}
