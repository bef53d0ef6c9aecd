/** A stencil, its objective and its unknowns, ready to be evaluated at any values of those. */
import { arrayGrid, type ReadableGrid, type Shape } from '@halocline/grid';
import { nameOf } from '../../ir/adjoint/activity.js';
import { NoDerivativeError } from '../../ir/adjoint/errors.js';
import { rebind, type Row } from '../../ir/binding.js';
import { evaluate } from '../../ir/graph/evaluate.js';
import { isFloat, isOperation, operand, type Node, type Table } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import { valueTypeOf, type Model } from '../../ir/model.js';
import { unitsOf } from '../../ir/rewrite.js';
import { outlineOf } from '../../language/analysis/bindings.js';
import { tablesOf } from '../../language/analysis/tables.js';
import type { Stencil } from '../../language/file/stencil.js';
import { programOf, type Program } from '../../plan/adjoint/program.js';
import { fusionOf } from '../../plan/fusion.js';
import type { Sources } from '../../runtime/partitions.js';
import { batchOf, type Batch, type Member } from '../batch/members.js';
import type { Cleanup } from '../cleanup.js';
import { userShape } from '../execution.js';
import { openInputs, type InputSet } from '../inputs.js';
import { binderOf, warn } from '../load.js';
import type { NamedPath } from '../options.js';
import type { FieldValues } from '../simulation/simulation.js';
import { inputSetOf } from '../simulation/values.js';
import { loadTables, type TableInputs } from '../tables.js';
import { asSource } from '../views.js';
import { termsOf, type Terms } from './objective.js';
import type { GradientOptions } from './options.js';
import { cellsOf, sliceOf, unknownsOf, type Unknown } from './unknowns.js';

/** One member at some values of the unknowns. */
export interface Case {
  readonly program: Program;
  readonly row: Row;
  readonly params: ReadonlyMap<string, number>;
  readonly sources: Sources;
  /** Those of the program that hold unknowns. */
  readonly tables: readonly Table[];
}

type Compiled = Pick<Case, 'program' | 'tables'>;

export class Problem {
  private readonly compiled = new Map<Member, Compiled>();
  private latest: Compiled | undefined;

  /** @param isFitted Whether the unknowns will be given other values, and so follow nothing. */
  private constructor(
    readonly stencil: Stencil,
    readonly options: GradientOptions,
    readonly inputs: InputSet,
    readonly batch: Batch,
    readonly shape: Shape,
    readonly unknowns: readonly Unknown[],
    readonly objective: Terms,
    private readonly tables: ReadonlyMap<string, ReadableGrid>,
    private readonly isFitted: boolean,
  ) {}

  static async open(
    stencil: Stencil,
    stated: GradientOptions,
    isFitted: boolean,
    cleanup: Cleanup,
  ): Promise<Problem> {
    const warned = new Set<string>();
    const onWarning = (message: string): void => {
      if (!warned.has(message)) warn(stated, message);
      warned.add(message);
    };
    const options = { ...stated, onWarning };
    const { inputs: given = [], wrt } = options;
    const inputs = Array.isArray(given)
      ? await openInputs(stencil, { ...options, inputs: given as NamedPath[] }, cleanup)
      : inputSetOf(stencil, given as FieldValues, options.shape, true);
    // A table that is listed in the stencil would be folded into its code.
    const shaped = tablesOf(stencil, await loadTables(stencil, inputs.bindings.tableInputs), 'f64');
    const tables = new Map(
      [...shaped].flatMap(([name, { table, shape }]) =>
        wrt?.includes(name) ? [[name, arrayGrid(table.values, shape)] as const] : [],
      ),
    );
    const tableInputs: TableInputs = new Map([...(inputs.bindings.tableInputs ?? []), ...tables]);
    const binder = await binderOf(stencil, options, {
      ...inputs.bindings,
      tableInputs,
      unknowns: wrt,
    });
    const batch = batchOf(binder, inputs.batch, { ...options, inputs: [] });
    const { model } = batch;
    inputs.checkRequired(model);
    const shape = userShape(model, inputs.shape ?? options.shape ?? outlineOf(stencil).shape);
    const unknowns = unknownsOf(wrt, {
      stencil,
      model,
      inputs,
      shape,
      tables: shaped,
      varied: batch.varied,
    });
    const objective = await termsOf(options, { stencil, batch, shape });
    const problem = new Problem(
      stencil,
      options,
      inputs,
      batch,
      shape,
      unknowns,
      objective,
      tables,
      isFitted,
    );
    problem.latest = problem.compile(batch.members[0]!.model);
    problem.checkDependence(problem.latest.program);
    return problem;
  }

  get length(): number {
    return this.unknowns.reduce((sum, { length }) => sum + length, 0);
  }

  /** As the stencil, the inputs and the options give them. Fields are left at 0. */
  async fixedValues(): Promise<Float64Array> {
    const vector = new Float64Array(this.length);
    const params = nodesOf('param', this.batch.members[0]!.model.assumptions);
    for (const unknown of this.unknowns) {
      const { kind, name, start } = unknown;
      if (kind === 'param')
        vector[start] = Number(evaluate(params.find((node) => node.name === name)!));
      const table = this.tables.get(name);
      await table?.read(
        { origin: table.shape.map(() => 0), size: table.shape },
        sliceOf(vector, unknown),
      );
    }
    return vector;
  }

  /** @param at The unknowns' values, unless they are as given. */
  async caseOf(member: Member, at?: Float64Array): Promise<Case> {
    const { stencil, options, inputs, shape } = this;
    const unknowns = at ? this.unknowns : [];
    const params = new Map(Object.entries(member.params));
    for (const { kind, name, start } of unknowns)
      if (kind === 'param') params.set(name, at![start]!);
    const rowIn = ({ program, tables }: Compiled): Row | undefined => {
      for (const unknown of unknowns) {
        for (const { name, values } of tables)
          if (name === unknown.name) values.set(sliceOf(at!, unknown));
      }
      return rebind(program.model, params);
    };

    let compiled = this.compiled.get(member) ?? this.latest!;
    let row = rowIn(compiled) ?? rowIn((compiled = this.latest!));
    if (!row) {
      const tableInputs = new Map([...(inputs.bindings.tableInputs ?? []), ...this.tables]);
      for (const unknown of unknowns) {
        if (unknown.kind === 'table')
          tableInputs.set(unknown.name, arrayGrid(sliceOf(at!, unknown), unknown.shape));
      }
      const stated = { ...options, params: { ...options.params, ...Object.fromEntries(params) } };
      const binder = await binderOf(stencil, stated, {
        ...inputs.bindings,
        tableInputs,
        unknowns: options.wrt,
      });
      row = rowIn((compiled = this.compile(binder.bind().model)))!;
    }
    this.compiled.set(member, (this.latest = compiled));

    const { forward } = compiled.program;
    const sources = new Map(inputs.sources(forward, member.input));
    for (const unknown of unknowns) {
      if (unknown.kind !== 'field') continue;
      for (const [component, field] of unknown.selection.fields.entries()) {
        sources.set(
          field,
          asSource(forward, arrayGrid(cellsOf(at!, unknown, member.input, component), shape)),
        );
      }
    }
    return { ...compiled, row, params, sources };
  }

  private namesOf(kind: Unknown['kind']): string[] {
    return this.unknowns.filter((unknown) => unknown.kind === kind).map(({ name }) => name);
  }

  private compile(model: Model): Compiled {
    const { isFitted, inputs, batch, objective } = this;
    const fields = this.unknowns.flatMap((each) =>
      each.kind === 'field' ? each.selection.fields : [],
    );
    const unknowns = { fields, params: this.namesOf('param'), tables: this.namesOf('table') };
    const program = programOf(model, {
      unknowns,
      observed: objective.observed,
      loaded: [
        ...inputs.inputs.flatMap(({ selection }) => selection.fields),
        ...(isFitted ? fields : []),
      ],
      given: [...batch.varied, ...(isFitted ? unknowns.params : [])],
    });
    for (const condition of model.builtIn) refuseBuiltIn(program, condition);
    const roots = [
      ...unitsOf(model).flatMap((unit) => unit.roots),
      ...model.uniforms.map(({ value }) => value),
      ...model.assumptions,
    ];
    const tables = [...new Set(nodesOf('lookup', roots).map(({ table }) => table))];
    return {
      program,
      tables: tables.filter(({ name, isData }) => isData && unknowns.tables.includes(name)),
    };
  }

  /** A gradient of 0 for want of any path is seldom what was meant. */
  private checkDependence({ activity, forward }: Program): void {
    const rounded = fusionOf(forward).run.writes.find(
      (field) => !isFloat(valueTypeOf(forward.fields[field]!.type)) && activity.isRounded(field),
    );
    for (const unknown of this.unknowns) {
      const { name } = unknown;
      const matters =
        unknown.kind === 'field'
          ? unknown.selection.fields.some((field) => activity.has('field', field))
          : activity.reached.has(name);
      if (matters) continue;
      if (rounded !== undefined) {
        const { name: field, type } = forward.fields[rounded]!;
        throw new NoDerivativeError(
          `${name} can reach the objective only through ${field}, which holds integers (${type}) and so has no derivative`,
          `Give ${field} the type f32.`,
        );
      }
      warn(
        this.options,
        `The objective does not change smoothly with ${name}, so the gradient by it is 0.`,
      );
    }
  }
}

/** A value that analysis has built into the program is a constant there, and would silently count as one. */
function refuseBuiltIn({ activity }: Program, condition: Node): void {
  if (!isOperation(condition, 'equal') || operand(condition, 1).kind !== 'constant') return;
  const [unknown] = activity.slopesOf(operand(condition, 0)).keys();
  if (!unknown) return;
  throw new NoDerivativeError(
    `There is no derivative by ${nameOf(unknown)}, since its value is built into the program`,
    'That is so where it gives the place of a probe, the end of the time, or an entry of a long array. ' +
      'A source can move only if there are at most four, each at one point. A spacing must be stated.',
  );
}
