/** One stencil on one grid: its fields, and the scopes that its pieces of code are read in. */
import type { Span } from '@halocline/compiler';
import type { BoundaryRule, Expression, FieldDefinition } from '../file/definition.js';
import { Site } from '../file/site.js';
import { siteOf, type Stencil } from '../file/stencil.js';
import { clockUniform, type ClockScalar } from '../../ir/clock.js';
import {
  constant,
  convert,
  current,
  make,
  operation,
  place,
  read,
  uniform,
} from '../../ir/graph/build.js';
import { isFloat, type Node } from '../../ir/graph/node.js';
import { Assumptions } from '../lower/assumptions.js';
import { cellAt, int } from '../lower/cells.js';
import { random } from '../lower/random.js';
import { refuse } from '../lower/refusal.js';
import type { Grid } from '../operators/grid.js';
import { valueTypeOf, type FieldType, type Model } from '../../ir/model.js';
import { AXES, AXIS_NAMES, perAxis, range, ZERO, type Vector } from '../../ir/space.js';
import { Piece } from './audit.js';
import type { Bindings } from './bindings.js';
import { Constants } from './constants.js';
import { faceName, paddingOf, settingAt, type Domain } from './domain.js';
import { gridOf } from './grid.js';
import { kindsOfNames } from './names.js';
import type { FieldName, Findings, Given, Globals, RunningScope } from './scope.js';
import { stored } from './storing.js';
import { arraysOf, tablesOf } from './tables.js';
import { translateExpression } from './translate.js';

/** A field as the author states it. Each of its components is a field of the model. */
export interface StatedField extends FieldName {
  readonly type: FieldType;
  readonly definition: FieldDefinition;
  readonly site: Site;
  /** The model's index for each component. */
  readonly indices: readonly number[];
}

export const STEP = make({ kind: 'step' }, 'i32');

export class Context {
  readonly site: Site;
  readonly real: 'f32' | 'f64';
  readonly fields: readonly StatedField[];
  readonly constants: Constants;
  readonly globals: Globals;
  /** For `next` and `until`, which are worked out in double precision. */
  readonly hostGlobals: Globals;
  readonly padding: Model['padding'];
  /** With padding. */
  readonly shape: Vector;
  readonly grid: Grid;
  readonly seed: Node;
  /** The names that a run may set. */
  readonly params: readonly string[];
  readonly pieces: Piece[] = [];
  /** By the model's index. */
  private readonly types: FieldType[] = [];

  constructor(
    readonly stencil: Stencil,
    bindings: Bindings,
    readonly domain: Domain,
    /** The keys of the claims that an earlier analysis could not settle. */
    private readonly watched: readonly string[] = [],
  ) {
    const { definition } = stencil;
    this.site = siteOf(stencil);
    const stated = Object.entries(definition.fields).map(([name, field]) => {
      const type = field.type === 'input' ? bindings.inputTypes?.get(name) : field.type;
      return { name, field, type: type === 'f16' ? 'f32' : (type ?? 'f32') };
    });
    this.real = stated.some(({ type }) => type === 'f64') ? 'f64' : 'f32';
    this.fields = stated.map(({ name, field, type }) => this.state(name, field, type));

    const findings: Findings = {
      warnings: new Set(),
      used: new Set(),
      operators: new Set(),
      unbounded: new Set(),
      arrays: arraysOf(stencil),
      assumptions: new Assumptions(),
    };
    const shared = { domain, findings, kinds: kindsOfNames(definition, this.site) };
    this.constants = new Constants(stencil, bindings, shared);
    this.padding = paddingOf(definition.fields, this.site.at('fields'), domain, this.constants);
    const { low, high } = this.padding;
    this.shape = perAxis((axis) => low[axis] + domain.size[axis] + high[axis]);
    this.grid = gridOf(this, findings);
    const { functions } = definition;
    this.globals = {
      ...shared,
      real: this.real,
      isOnHost: false,
      grid: this.grid,
      unknowns: bindings.unknowns,
      constants: this.constants.roundedTo(this.real),
      tables: tablesOf(stencil, bindings.tables, this.real),
      fields: this.fields,
      functions: functions ? { text: functions, site: this.site.at('functions') } : undefined,
    };
    this.hostGlobals = {
      ...this.constants.globals,
      fields: this.fields,
      functions: this.globals.functions,
    };

    const isHidden = definition.params?.seed !== undefined;
    this.params = [...this.constants.names, 'seed'];
    this.seed = this.constants.liveWhole(
      isHidden ? 'the seed' : 'seed',
      (isHidden ? undefined : bindings.params?.seed) ?? definition.seed ?? 0,
      new Site('the seed'),
      0,
      Number.MAX_SAFE_INTEGER,
    );
  }

  private state(name: string, definition: FieldDefinition, type: FieldType): StatedField {
    const { components } = definition;
    const valueType = valueTypeOf(type);
    return {
      name,
      type,
      components,
      definition,
      typeName: definition.type === 'input' ? `${name}_type` : undefined,
      valueType: isFloat(valueType) ? this.real : valueType,
      site: this.site.at('fields', name),
      indices: range(components ?? 1).map(() => this.types.push(type) - 1),
    };
  }

  /** The cell's place as code sees it, in which the first cell after the padding is 0. */
  private get places(): Node[] {
    return AXES.map((axis) => {
      const padding = this.padding.low[axis];
      if (axis >= this.domain.rank) return int(0);
      return padding > 0 ? operation('subtract', place(axis), int(padding)) : place(axis);
    });
  }

  /** Those of `time` and `dt` that code sees. A param `dt` that is the step gives way to the step as taken. */
  private get clockNames(): ClockScalar[] {
    const { time, params = {} } = this.stencil.definition;
    const isStep = (name: string): boolean =>
      name === 'dt' && time?.step === name && name in params;
    return (['time', 'dt'] as const).filter(
      (name) => time && (!this.globals.kinds.has(name) || isStep(name)),
    );
  }

  scalarsAs(type: 'f32' | 'f64', seesDt = true): Given[] {
    const names = Object.keys(this.stencil.definition.scalars ?? {});
    return [
      ...names.map((name, index) => ({ name, cells: [uniform(type, index, name)] })),
      ...this.clockNames
        .filter((name) => seesDt || name !== 'dt')
        .map((name) => ({ name, cells: [clockUniform({ first: names.length }, name, type)] })),
    ];
  }

  newPiece(runs: Piece['runs']): Piece {
    const piece = new Piece(runs, this.pieces.length, this.watched);
    this.pieces.push(piece);
    return piece;
  }

  /** What any code for one cell sees. Before the run, `t` and `time` are 0 and there are no scalars. */
  cellScope(description: string, time: 'before the run' | Piece['runs']): RunningScope {
    const { places, real, seed } = this;
    const isRunning = time !== 'before the run';
    const start = this.clockNames.includes('time')
      ? [{ name: 'time', cells: [constant(real, 0)] }]
      : [];
    const counter = [...places, isRunning ? STEP : int(-1)];
    return {
      description,
      piece: this.newPiece(isRunning ? time : 'at times'),
      variables: [
        ...AXES.map((axis) => ({ name: AXIS_NAMES[axis], cells: [cellAt(places, axis)] })),
        { name: 't', cells: [isRunning ? STEP : int(0)] },
        ...(isRunning ? this.scalarsAs(real) : start),
      ],
      random: (distribution, stream) => random(distribution, real, { seed, stream, counter }),
    };
  }

  /** Adds the fields to a scope: each as a variable that holds its own cell, and to read. */
  withFields(
    scope: RunningScope,
    options: {
      readonly fields?: readonly StatedField[];
      readonly isAssignable?: boolean;
      /** For a monitor, which sees the grid after the step, and that before it through `old`. */
      readonly seesOld?: boolean;
      /** Hears of each read, and may refuse it. */
      readonly onRead?: (field: StatedField, offset: Vector, span: Span) => void;
    } = {},
  ): RunningScope {
    const { fields = this.fields, isAssignable, seesOld = false, onRead } = options;
    const cellOf = seesOld ? current : read;
    const variables = fields.map(({ name, type, valueType, components, indices }) => {
      const cells = indices.map((field) => cellOf(valueTypeOf(type), field, ZERO));
      const isArray = components !== undefined;
      return { name, cells: cells.map((cell) => convert(valueType, cell)), isArray, isAssignable };
    });
    return {
      ...scope,
      seesOld,
      variables: [...scope.variables, ...variables],
      read: (index, component, offset, span) => {
        const field = fields[index];
        if (!field) {
          const name = this.fields[index]?.name;
          refuse(span, `the field ${name} cannot be used in ${scope.description}`);
        }
        onRead?.(field, offset, span);
        requireBoundary(field, offset, span);
        const cell = cellOf(valueTypeOf(field.type), field.indices[component] ?? 0, offset);
        return convert(field.valueType, cell);
      },
    };
  }

  /** An expression's graph, in its own type. */
  expression(
    scope: RunningScope,
    expression: Expression,
    site: Site,
    becomes: 'real' | 'other',
  ): Node {
    const { result, guard } = translateExpression(this.globals, scope, expression, site, becomes);
    scope.piece.addGuard(guard);
    return result;
  }

  realValue(scope: RunningScope, expression: Expression, site: Site): Node {
    return convert(this.real, this.expression(scope, expression, site, 'real'));
  }

  /** An expression for each component of a field, as the field would hold it. */
  fieldValues(scope: RunningScope, field: StatedField, expression: Expression, site: Site): Node[] {
    const becomes = isFloat(field.valueType) ? 'real' : 'other';
    const seesComponent = field.components !== undefined && !this.globals.kinds.has('component');
    return field.indices.map((_, index) => {
      const component = seesComponent ? [{ name: 'component', cells: [int(index)] }] : [];
      const inner = { ...scope, variables: [...scope.variables, ...component] };
      return this.store(field, this.expression(inner, expression, site, becomes));
    });
  }

  store({ type }: StatedField, value: Node): Node {
    return stored(type, value, this.types);
  }
}

function requireBoundary(
  { name, definition, site }: StatedField,
  offset: Vector,
  span: Span,
): void {
  for (const axis of AXES) {
    const side = offset[axis] < 0 ? 0 : 1;
    if (offset[axis] === 0 || settingAt<BoundaryRule>(definition.boundary, site, axis, side))
      continue;
    const face = faceName(axis, side);
    if (definition.boundary === undefined) {
      refuse(
        span,
        `${name} is read off its own cell, but has no boundary`,
        `Say what lies beyond the grid, such as boundary: nearest, under fields.${name}.`,
      );
    }
    refuse(
      span,
      `${name} is read towards the face ${face}, for which its boundary has no rule`,
      `Add ${face} or default to fields.${name}.boundary.`,
    );
  }
}

/** For code that may read fields at its own cell only. */
export function refuseNeighbours(
  description: string,
): (field: StatedField, offset: Vector, span: Span) => void {
  return ({ name }, offset, span) => {
    if (offset.some(Boolean)) refuse(span, `${description} can read ${name} only at its own cell`);
  };
}
