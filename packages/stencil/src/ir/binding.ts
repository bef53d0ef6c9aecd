/** One model under other params. */
import { evaluateAll } from './graph/evaluate.js';
import type { Model } from './model.js';

/** The value of each of a model's uniforms. */
export type Row = readonly number[];

/** As the model was analysed. */
export function rowOf({ uniforms }: Model): Row {
  return evaluateAll(uniforms.map(({ value }) => value)).map(Number);
}

/** Undefined where the values would change the program's structure, or are not the model's to take. */
export function rebind(model: Model, params: ReadonlyMap<string, number>): Row | undefined {
  const { uniforms, assumptions } = model;
  if ([...params.keys()].some((name) => !model.params.includes(name))) return undefined;
  const values = evaluateAll([...uniforms.map(({ value }) => value), ...assumptions], (node) =>
    node.kind === 'param' ? params.get(node.name) : undefined,
  ).map(Number);
  const row = values.splice(0, uniforms.length);
  return values.every(Boolean) ? row : undefined;
}

/** Equal nodes are one object, so graphs are compared at a glance. */
function areAlike(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object' || 'operands' in a) return false;
  const [ours, theirs] = [Object.values(a), Object.values(b)];
  return ours.length === theirs.length && ours.every((part, key) => areAlike(part, theirs[key]));
}

/** Whether two models differ in nothing but the values of their uniforms. */
export function isSameProgram(a: Model, b: Model): boolean {
  const programOf = (model: Model): unknown => {
    const { shape, padding, fields, scalars, probes, run, guards, uniforms } = model;
    return [shape, padding, fields, scalars, probes, run, guards, uniforms.map(({ type }) => type)];
  };
  return areAlike(programOf(a), programOf(b));
}
