/** From what a caller names to a model. */
import type { StencilDefinition } from '../language/file/definition.js';
import { StencilError } from '../language/file/site.js';
import { defineStencil, windChannel, type Stencil } from '../language/file/stencil.js';
import type { Model } from '../ir/model.js';
import { Binder } from './binder.js';
import { emitWarning, loadStencil } from './host.js';
import { fieldTypeFor } from './input-types.js';
import type { Known } from './inputs.js';
import type { ExecutionOptions, StencilOptions } from './options.js';
import { loadTables } from './tables.js';

/** The path of a stencil file or of a hand-written `.cl` kernel, a definition, or a loaded stencil. */
export type StencilSource = string | StencilDefinition | Stencil;

export async function resolveStencil(
  source: StencilSource,
  { halo }: StencilOptions,
): Promise<Stencil> {
  if (typeof source === 'string' && /\.cl$/i.test(source)) {
    if (halo !== undefined) return windChannel(source, halo);
    throw new StencilError(
      `${source} is a hand-written kernel. Say how many cells it looks away, as in --halo 1.`,
    );
  }
  if (halo !== undefined) {
    throw new StencilError('--halo is only for a .cl file. A stencil file tells its own reach.');
  }
  if (typeof source === 'string') return loadStencil(source);
  return isStencil(source) ? source : defineStencil(source);
}

function isStencil(source: StencilDefinition | Stencil): source is Stencil {
  return Object.hasOwn(source ?? {}, 'definition');
}

export function warn({ onWarning }: StencilOptions, message: string): void {
  if (onWarning) onWarning(message);
  else emitWarning(message);
}

/** @param known What the inputs tell about the grid. */
export async function binderOf(
  stencil: Stencil,
  options: StencilOptions & Partial<Pick<ExecutionOptions, 'context'>>,
  { grids = new Map(), tableInputs, ...known }: Known = {},
): Promise<Binder> {
  const { shape, steps, params, context = [] } = options;
  const hasDoubles = [context].flat().every(({ device }) => device.capabilities.fp64);
  const inputTypes = new Map(
    [...grids].map(([name, grid]) => [name, fieldTypeFor(grid, hasDoubles)]),
  );
  const tables = await loadTables(stencil, tableInputs, known.assumeShape);
  const given = shape && { shape, shapeSource: '--shape' };
  const bindings = { ...given, steps, params, tables, inputTypes, ...known };
  return new Binder(stencil, bindings, (message) => warn(options, message));
}

/** The model of a stencil that takes no inputs into account. */
export async function loadModel(
  source: StencilSource,
  options: StencilOptions = {},
): Promise<Model> {
  return (await binderOf(await resolveStencil(source, options), options)).bind().model;
}

const ASSUMED_STEPS = 1000;

/** For choosing schedules. Where nobody has said how long the run is, it is taken to be long. */
export function withAssumedSteps(model: Model, { steps }: StencilOptions): Model {
  if (steps !== undefined || model.run.rounds !== 1) return model;
  return { ...model, run: { ...model.run, rounds: ASSUMED_STEPS } };
}
