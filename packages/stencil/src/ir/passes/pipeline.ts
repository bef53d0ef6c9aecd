/** The passes that take a model from what was written to what is run, in order. */
import type { Node } from '../graph/node.js';
import type { Model } from '../model.js';
import { rewrite } from '../rewrite.js';
import { fuseMultiplyAdds } from './contract.js';
import { cheapenExponentials } from './exponentials.js';
import { regroupSums } from './regroup.js';
import { respellSums } from './respell.js';
import { foldScales } from './scales.js';
import { integrate } from './time/integrators.js';
import { fitToStorage } from './storage.js';
import { liftUniforms } from './uniforms.js';
import { veilConstants } from './veil.js';

type Pass = (model: Model) => Model;

/** The host's own graphs are computed as they were written. */
const forDevices =
  (change: (roots: readonly Node[]) => Node[]): Pass =>
  (model) =>
    rewrite(model, ({ roots, isOnHost }) => (isOnHost ? roots : change(roots)));

const PASSES: Readonly<Record<string, Pass>> = {
  integrators: integrate,
  storage: fitToStorage,
  scales: forDevices(foldScales),
  exponentials: forDevices(cheapenExponentials),
  regroup: forDevices(regroupSums),
  respell: forDevices(respellSums),
  contract: forDevices(fuseMultiplyAdds),
  veil: veilConstants,
  uniforms: liftUniforms,
};

/** Hears of the model as it was written, under `source`, and after each pass. */
export type PassListener = (pass: string, model: Model) => void;

export function runPasses(source: Model, listener?: PassListener): Model {
  listener?.('source', source);
  return Object.entries(PASSES).reduce((model, [name, pass]) => {
    const result = pass(model);
    listener?.(name, result);
    return result;
  }, source);
}
