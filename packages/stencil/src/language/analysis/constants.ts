/**
 * Params, and the other numbers that are fixed before a run. They are worked out in double
 * precision, and rounded to `real` once, where code uses them.
 */
import type { Expression, ParamDefinition } from '../file/definition.js';
import { MAX_INT } from '../file/schema.js';
import { Site, StencilError } from '../file/site.js';
import { siteOf, type Stencil } from '../file/stencil.js';
import { suggest } from '../file/wording.js';
import { constant, convert, valueOf } from '../../ir/graph/build.js';
import { isFloat, type Node, type Value } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import type { Model } from '../../ir/model.js';
import { AXES, AXIS_NAMES, perAxis } from '../../ir/space.js';
import { listByAxis, type Bindings } from './bindings.js';
import type { Globals } from './scope.js';
import { tablesOf } from './tables.js';
import { namesIn, translateExpression, type Becomes } from './translate.js';

export const SPACING_NAMES = ['dx', 'dy', 'dz'] as const;

/** So that `duration / dt` counts as whole, despite its rounding. */
const WHOLE_TOLERANCE = 1e-12;

interface Param {
  readonly type: 'real' | 'i32' | 'u32';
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
    const param = params.get(name);
    if (param) {
      params.set(name, { ...param, value, site: new Site(`the value for ${name}`) });
    } else if (name !== 'seed') {
      const hint =
        otherWayToSet(name, kinds) ?? suggest(name, [...params.keys(), 'seed'], 'params');
      throw new StencilError(`${stencil.name} has no param ${name}. ${hint}`);
    }
  }
  return params;
}

type Shared = Pick<Globals, 'domain' | 'kinds' | 'findings'>;

export class Constants {
  readonly spacing: Model['spacing'];
  private readonly known = new Map<string, Node>();
  private readonly params: ReadonlyMap<string, Param>;
  readonly globals: Globals;

  constructor(stencil: Stencil, bindings: Bindings, shared: Shared) {
    this.params = paramsOf(stencil, bindings, shared);
    const tables = tablesOf(stencil, bindings.tables, 'f64');
    this.globals = {
      ...shared,
      real: 'f64',
      isOnHost: true,
      constants: this.known,
      tables,
      fields: [],
      functions: undefined,
    };
    for (const axis of AXES) {
      this.known.set(`n${AXIS_NAMES[axis]}`, constant('i32', shared.domain.size[axis]));
    }
    for (const name of this.params.keys()) this.resolve(name, []);
    const stated = listByAxis(stencil.definition.spacing, siteOf(stencil).at('spacing'));
    this.spacing = perAxis((axis) => {
      const name = SPACING_NAMES[axis];
      const given = bindings.params?.[name] ?? bindings.spacing?.[axis] ?? stated?.[axis];
      if (given === undefined || shared.kinds.has(name)) return undefined;
      const step = Number(this.param(name));
      if (step > 0 && step < Infinity) return step;
      throw this.params.get(name)!.site.error(`${name} must be positive, not ${step}`);
    });
  }

  param(name: string): Value | undefined {
    return valueOf(this.known.get(name));
  }

  /** The params and sizes as code sees them. */
  roundedTo(real: 'f32' | 'f64'): Map<string, Node> {
    const entries = [...this.known].map(([name, node]) => {
      const rounded = isFloat(node.type) ? convert(real, node) : node;
      if (Number.isFinite(valueOf(node)) && !Number.isFinite(valueOf(rounded))) {
        throw this.params.get(name)?.site.error(`${name} is ${valueOf(node)}, too large for f32`);
      }
      return [name, rounded] as const;
    });
    return new Map(entries);
  }

  number(expression: Expression, site: Site, becomes: Becomes = 'real'): number {
    const scope = { description: 'a number that is fixed before the run', variables: [] };
    const { result: node } = translateExpression(this.globals, scope, expression, site, becomes);
    const value = valueOf(node);
    if (value === undefined) {
      const [call] = nodesOf('call', [node]);
      throw site.error(`only a device can compute ${call?.name ?? 'this'}`, 'Give its value.');
    }
    if (Number.isNaN(value)) throw site.error('this is not a number (NaN)');
    return Number(value);
  }

  wholeNumber(expression: Expression, site: Site, least: number, most = MAX_INT): number {
    const value = this.number(expression, site, 'other');
    const whole = Math.round(value);
    if (!(Math.abs(value - whole) <= WHOLE_TOLERANCE * Math.abs(whole))) {
      throw site.error(`${value} is not a whole number`, 'Round it with floor, ceil or round.');
    }
    if (whole < least || whole > most) {
      throw site.error(`this must be from ${least} to ${most}, not ${whole}`);
    }
    return whole || 0;
  }

  /** @param waiting The params whose values wait for this one. */
  private resolve(name: string, waiting: readonly string[]): void {
    const param = this.params.get(name);
    if (!param || this.known.has(name)) return;
    const { type, value, site } = param;
    if (waiting.includes(name)) {
      const cycle = [...waiting.slice(waiting.indexOf(name)), name];
      throw site.error(`${name} is derived from itself: ${cycle.join(' -> ')}`);
    }
    for (const used of typeof value === 'string' ? namesIn({ text: value, site }) : []) {
      this.resolve(used, [...waiting, name]);
    }
    if (type === 'real') {
      this.known.set(name, constant('f64', this.number(value, site)));
    } else {
      const [least, most] = type === 'i32' ? [-MAX_INT - 1, MAX_INT] : [0, 2 ** 32 - 1];
      this.known.set(name, constant(type, this.wholeNumber(value, site, least, most)));
    }
  }
}
