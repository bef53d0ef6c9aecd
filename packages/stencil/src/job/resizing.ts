/** A model on a grid of another size, where that needs no analysis. */
import { inOrder } from '../ir/graph/walk.js';
import type { Model } from '../ir/model.js';
import { rewrite } from '../ir/rewrite.js';
import { perAxis } from '../ir/space.js';
import type { Stencil } from '../language/file/stencil.js';

/** Nothing under these keys is laid out by the grid's size. Any other might be. */
const KEYS = ['rank', 'steps', 'params', 'tables', 'functions', 'fields', 'update'];
const FIELD_KEYS = ['type', 'input', 'init', 'components', 'boundary'];
const RULES = /^(wrap|nearest|reflect|mirror|-?[\d.]+)$/;

const hasOnly = (keys: readonly string[], stated: object): boolean =>
  Object.keys(stated).every((key) => keys.includes(key));

/** Whether sizes reach the model only as params: no cell knows its place, and nothing is guarded. */
function treatsCellsAlike({ definition }: Stencil, model: Model): boolean {
  const isPlain =
    hasOnly(KEYS, definition) &&
    [definition.update].flat().every((stage) => typeof stage === 'string') &&
    Object.values(definition.fields).every(
      (field) => hasOnly(FIELD_KEYS, field) && RULES.test(String(field.boundary ?? 0)),
    );
  if (!isPlain || model.guards?.rules.length) return false;
  let knowsPlaces = false;
  rewrite(model, ({ roots }) => {
    knowsPlaces ||= inOrder(roots).some(({ kind }) => kind === 'place' || kind === 'size');
    return roots;
  });
  return !knowsPlaces;
}

/**
 * The caller rebinds `nx`, `ny` and `nz`, which checks all that the code assumes of them.
 *
 * @param shape It has as many axes as the model was analysed for, and the same ones of one cell.
 */
export function resized(
  stencil: Stencil,
  model: Model,
  shape: readonly number[],
): Model | undefined {
  if (!treatsCellsAlike(stencil, model)) return undefined;
  const identity = { ...model.identity, shape: shape.slice(0, model.rank).join('x') };
  return { ...model, shape: perAxis((axis) => shape[axis] ?? 1), identity };
}
