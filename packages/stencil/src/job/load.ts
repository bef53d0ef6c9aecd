/** From what a caller names to a model. */
import { analyse } from '../language/analysis/analyse.js';
import { loadTables } from '../language/analysis/tables.js';
import type { StencilDefinition } from '../language/file/definition.js';
import { StencilError } from '../language/file/site.js';
import { defineStencil, windChannel, type Stencil } from '../language/file/stencil.js';
import type { Model } from '../ir/model.js';
import { emitWarning, loadStencil } from './host.js';
import { fieldTypeFor } from './input-types.js';
import type { Known } from './inputs.js';
import type { ExecutionOptions, StencilOptions } from './options.js';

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
export async function modelOf(
  stencil: Stencil,
  options: StencilOptions & Partial<Pick<ExecutionOptions, 'context'>>,
  { grids = new Map(), ...known }: Known = {},
): Promise<Model> {
  const { shape, steps, params, context = [] } = options;
  const hasDoubles = [context].flat().every(({ device }) => device.capabilities.fp64);
  const inputTypes = new Map(
    [...grids].map(([name, grid]) => [name, fieldTypeFor(grid, hasDoubles)]),
  );
  const tables = await loadTables(stencil);
  const given = shape && { shape, shapeSource: '--shape' };
  const { model, warnings } = analyse(stencil, {
    ...given,
    steps,
    params,
    tables,
    inputTypes,
    ...known,
  });
  for (const warning of warnings) warn(options, warning);
  return model;
}

/** The model of a stencil that takes no inputs into account. */
export async function loadModel(
  source: StencilSource,
  options: StencilOptions = {},
): Promise<Model> {
  return modelOf(await resolveStencil(source, options), options);
}

const ASSUMED_STEPS = 1000;

/** For choosing schedules. Where nobody has said how long the run is, it is taken to be long. */
export function withAssumedSteps(model: Model, { steps }: StencilOptions): Model {
  if (steps !== undefined || model.run.rounds !== 1) return model;
  return { ...model, run: { ...model.run, rounds: ASSUMED_STEPS } };
}
