/**
 * Params, and the other numbers that are fixed before a run. They are graphs in double
 * precision. Every check of one is an assumption, so new values that would fail it are analysed anew.
 */
import type { Expression, ParamDefinition } from '../file/definition.js';
import { MAX_INT } from '../file/schema.js';
import { Site, StencilError } from '../file/site.js';
import { siteOf, type Stencil } from '../file/stencil.js';
import { suggest } from '../file/wording.js';
import { call, constant, convert, operation, param } from '../../ir/graph/build.js';
import { isFloat, type Node } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import type { Model } from '../../ir/model.js';
import { AXES, AXIS_NAMES, perAxis, type Axis } from '../../ir/space.js';
import type { Assumptions } from '../lower/assumptions.js';
import { like } from '../lower/lane-functions.js';
import { both } from '../lower/operators.js';
import { listByAxis, type Bindings } from './bindings.js';
import { extentsOf, isLane, laneName } from './lengths.js';
import type { Globals } from './scope.js';
import { tablesOf } from './tables.js';
import { namesIn, translateExpression, type Becomes } from './translate.js';

export const SPACING_NAMES = ['dx', 'dy', 'dz'] as const;

/** So that `duration / dt` counts as whole, despite its rounding. */
const WHOLE_TOLERANCE = 1e-12;

/** Files keep a spacing in single precision, or as six digits of text. */
const SPACING_TOLERANCE = 1e-4;

interface Param {
  readonly type: 'real' | 'i32' | 'u32' | 'length';
  readonly value: Expression;
  readonly site: Site;
}

function paramOf(definition: ParamDefinition, site: Site): Param {
  if (typeof definition !== 'object') return { type: 'real', value: definition, site };
  return { type: definition.type ?? 'real', value: definition.value, site: site.at('value') };
}

function otherWayToSet(name: string, kinds: Shared['kinds']): string | undefined {
  if (name === 'steps' || name === 'shape') return `Give it with --${name}.`;
  if (kinds.get(name) !== 'field') return undefined;
  return `It is a field: give it a file with --in ${name}=PATH, or an init that uses a param.`;
}

/** The stencil's params and the spacing, with the values that the run sets. */
function paramsOf(stencil: Stencil, bindings: Bindings, { kinds }: Shared): Map<string, Param> {
  const { definition } = stencil;
  const site = siteOf(stencil);
  const stated = listByAxis(definition.spacing, site.at('spacing'));
  const params = new Map<string, Param>();
  for (const [name, param] of Object.entries(definition.params ?? {})) {
    params.set(name, paramOf(param, site.at('params', name)));
  }
  for (const axis of AXES) {
    const name = SPACING_NAMES[axis];
    const value = bindings.spacing?.[axis] ?? stated?.[axis] ?? 1;
    if (!kinds.has(name)) params.set(name, { type: 'real', value, site: site.at('spacing') });
  }
  for (const [name, value] of Object.entries(bindings.params ?? {})) {
    const own = params.get(name);
    if (own) {
      params.set(name, { ...own, value, site: new Site(`the value for ${name}`) });
    } else if (name !== 'seed') {
      const hint =
        otherWayToSet(name, kinds) ?? suggest(name, [...params.keys(), 'seed'], 'params');
      throw new StencilError(`${stencil.name} has no param ${name}. ${hint}`);
    }
  }
  return params;
}

type Shared = Pick<Globals, 'domain' | 'kinds' | 'findings'>;

const namesUsedBy = (value: Expression, site: Site): string[] =>
  typeof value === 'string' ? namesIn({ text: value, site }) : [];

const magnitude = (node: Node): Node => call('fabs', node.type, [node]);

function isBetween(node: Node, least: number, most: number): Node {
  return both(
    operation('lessEqual', like(node, least), node),
    operation('lessEqual', node, like(node, most)),
  );
}

export class Constants {
  readonly spacing: Model['spacing'];
  readonly globals: Globals;
  private readonly known = new Map<string, Node>();
  /** Those that code sees as vectors. Their lanes are known under names of their own. */
  private readonly lengths = new Set<string>();
  private readonly params: ReadonlyMap<string, Param>;
  private readonly assumptions: Assumptions;

  constructor(
    stencil: Stencil,
    private readonly bindings: Bindings,
    shared: Shared,
  ) {
    this.params = paramsOf(stencil, bindings, shared);
    this.assumptions = shared.findings.assumptions;
    this.globals = {
      ...shared,
      real: 'f64',
      isOnHost: true,
      constants: this.known,
      tables: tablesOf(stencil, bindings.tables, 'f64'),
      fields: [],
      functions: undefined,
    };
    const stated = listByAxis(stencil.definition.spacing, siteOf(stencil).at('spacing'));
    const hasSpacing = perAxis((axis) => {
      const [size, name] = [`n${AXIS_NAMES[axis]}`, SPACING_NAMES[axis]];
      this.known.set(size, param(size, constant('i32', shared.domain.size[axis])));
      if (shared.kinds.has(name)) return false;
      const given = bindings.params?.[name] ?? bindings.spacing?.[axis] ?? stated?.[axis];
      // Code that divides by a spacing that nobody states should not pay for it.
      if (given === undefined) {
        this.known.set(name, this.assumptions.pin(param(name, constant('f64', 1))));
      }
      return given !== undefined;
    });
    for (const [name, field] of Object.entries(stencil.definition.fields)) {
      if (field.input !== 'required' || shared.kinds.has(`${name}_masked`)) continue;
      const type = field.type === 'input' ? bindings.inputTypes?.get(name) : field.type;
      const isWhole = /^[iu]/.test(type ?? '') || bindings.wholeInputs?.includes(name);
      this.known.set(`${name}_masked`, constant('i32', isWhole ? 0 : 1));
    }
    for (const name of this.params.keys()) this.resolve(name, []);
    this.spacing = perAxis((axis) => {
      const name = SPACING_NAMES[axis];
      if (!hasSpacing[axis]) return undefined;
      const step = this.peek(this.known.get(name)!);
      if (this.liesBetween(this.known.get(name)!, Number.MIN_VALUE, Number.MAX_VALUE)) return step;
      throw this.params.get(name)!.site.error(`${name} must be positive, not ${step}`);
    });
  }

  get names(): string[] {
    return [...this.params.keys()];
  }

  /** A param's value, to report it. */
  valueOf(name: string): number | string | undefined {
    if (this.lengths.has(name)) {
      const lanes = AXES.map((axis) => this.valueOf(laneName(name, axis)));
      return new Set(lanes).size === 1 ? lanes[0] : lanes.join('x');
    }
    const node = this.known.get(name);
    return node && this.peek(node);
  }

  peek(node: Node): number {
    return Number(this.assumptions.peek(node));
  }

  liesBetween(node: Node, least: number, most: number): boolean {
    return this.assumptions.holds(isBetween(node, least, most));
  }

  /** The params and sizes as code sees them. */
  roundedTo(real: 'f32' | 'f64'): Map<string, Node> {
    const isFinite = (node: Node): boolean =>
      this.assumptions.holds(operation('less', magnitude(node), like(node, Infinity)));
    const entries = [...this.known].map(([name, node]) => {
      if (!isFloat(node.type)) return [name, node] as const;
      const rounded = convert(real, node);
      if (isFinite(rounded) || !isFinite(node)) return [name, rounded] as const;
      throw this.params.get(name)?.site.error(`${name} is ${this.peek(node)}, too large for f32`);
    });
    return new Map(entries);
  }

  /** A number that may change with no build, as an `f64`. Under its name, a run can set it. */
  live(
    name: string,
    expression: Expression,
    site: Site,
    becomes: Becomes = 'real',
    globals = this.globals,
  ): Node {
    const scope = { description: 'a number that is fixed before the run', variables: [] };
    const { result } = translateExpression(globals, scope, expression, site, becomes);
    if (!result.isFixed) {
      const call = nodesOf('call', [result]).find(({ isFixed }) => !isFixed);
      throw site.error(`only a device can compute ${call?.name ?? 'this'}`, 'Give its value.');
    }
    const node = param(name, convert('f64', result));
    if (this.assumptions.holds(operation('equal', node, node))) return node;
    throw site.error('this is not a number (NaN)');
  }

  liveWhole(name: string, expression: Expression, site: Site, least: number, most: number): Node {
    const value = this.live(name, expression, site, 'other');
    const whole = call('rint', 'f64', [value]);
    const slack = operation('multiply', magnitude(whole), like(whole, WHOLE_TOLERANCE));
    const error = magnitude(operation('subtract', value, whole));
    if (!this.assumptions.holds(operation('lessEqual', error, slack))) {
      throw site.error(
        `${this.peek(value)} is not a whole number`,
        'Round it with floor, ceil or round.',
      );
    }
    if (this.liesBetween(whole, least, most)) return whole;
    throw site.error(`this must be from ${least} to ${most}, not ${this.peek(whole)}`);
  }

  /** A count that the program's structure depends on. */
  wholeNumber(expression: Expression, site: Site, least: number, most = MAX_INT): number {
    return this.peek(this.assumptions.pin(this.liveWhole('', expression, site, least, most))) || 0;
  }

  /** @param waiting The params whose values wait for this one. */
  private resolve(name: string, waiting: readonly string[]): void {
    const stated = this.params.get(name);
    if (!stated || this.known.has(name) || this.lengths.has(name)) return;
    const { type, value, site } = stated;
    if (waiting.includes(name)) {
      const cycle = [...waiting.slice(waiting.indexOf(name)), name];
      throw site.error(`${name} is derived from itself: ${cycle.join(' -> ')}`);
    }
    if (type === 'length') return this.resolveLength(name, stated, [...waiting, name]);
    for (const used of namesUsedBy(value, site)) this.resolve(used, [...waiting, name]);
    if (type === 'real') {
      this.known.set(name, this.live(name, value, site));
    } else {
      const [least, most] = type === 'i32' ? [-MAX_INT - 1, MAX_INT] : [0, 2 ** 32 - 1];
      this.known.set(name, convert(type, this.liveWhole(name, value, site, least, most)));
    }
  }

  /** An expression is worked out for each axis, and the lengths in it stand for theirs along that one. */
  private resolveLength(name: string, { value, site }: Param, waiting: readonly string[]): void {
    const { known, globals } = this;
    const { extents, isPerAxis } = extentsOf(value, site, globals.domain, this.bindings);
    const stepAlong = (axis: Axis): Node => {
      const step = SPACING_NAMES[axis];
      if (globals.kinds.has(step)) return constant('f64', this.bindings.spacing?.[axis] ?? 1);
      this.resolve(step, waiting);
      return known.get(step)!;
    };
    const lanes = perAxis((axis) => {
      const extent = extents[axis];
      if ('amount' in extent) {
        return param(name, operation('divide', constant('f64', extent.amount), stepAlong(axis)));
      }
      const used = namesUsedBy(extent.cells, site);
      for (const other of used) this.resolve(other, waiting);
      const step = SPACING_NAMES.find((each) => used.includes(each) && !globals.kinds.has(each));
      if (step && !isPerAxis && globals.domain.size[axis] > 1) {
        const ratio = operation('divide', stepAlong(axis), known.get(step)!);
        if (!this.liesBetween(ratio, 1 - SPACING_TOLERANCE, 1 + SPACING_TOLERANCE)) {
          throw site.error(
            `this counts cells along every axis, but ${SPACING_NAMES[axis]} differs from ${step}`,
            "Give a unit, as in 3mm, or a length for each axis, as in '3/dx x 3/dy x 3/dz'.",
          );
        }
      }
      const own = [...this.lengths].map(
        (each) => [each, known.get(laneName(each, axis))!] as const,
      );
      const scalars = [...known].filter(([each]) => !isLane(each));
      const constants = new Map([...scalars, ...own]);
      return this.live(name, extent.cells, site, 'real', { ...globals, constants });
    });
    for (const axis of AXES) {
      if (!this.liesBetween(lanes[axis], 0, MAX_INT)) {
        throw site.error(
          `a length must be from 0 to ${MAX_INT} cells, not ${this.peek(lanes[axis])}`,
        );
      }
      known.set(laneName(name, axis), lanes[axis]);
    }
    this.lengths.add(name);
  }
}
