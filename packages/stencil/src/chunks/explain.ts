import type { Context } from '@halocline/core';
import type { Model } from '../model/model.js';
import { arrange, type ArrangeOptions } from './arrange.js';
import { describe } from './plan/describe.js';

/** How a run would hold and cut its grid, in lines for people to read. It allocates nothing. */
export async function describePlan(
  context: Context,
  model: Model,
  options: ArrangeOptions,
): Promise<string[]> {
  const { plan, demand } = await arrange(context, model, { ...options, tune: 'never' });
  return describe(context.device, model, demand, plan);
}
