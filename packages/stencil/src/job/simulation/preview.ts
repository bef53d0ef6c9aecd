/** What a simulation would be and what it would take, told with no device. */
import { inOrder } from '../../ir/graph/walk.js';
import type { Node } from '../../ir/graph/node.js';
import { outsideValuesOf, type Model, type Phase } from '../../ir/model.js';
import { volumeOf } from '../../ir/region.js';
import { outlineOf } from '../../language/analysis/bindings.js';
import type { Stencil } from '../../language/file/stencil.js';
import { fusionOf } from '../../plan/fusion.js';
import { userShape } from '../execution.js';
import { summarise } from '../explain.js';
import { binderOf } from '../load.js';
import type { StencilSummary } from '../options.js';
import type { SimulationOptions } from './simulation.js';
import { inputSetOf } from './values.js';

export interface Preview extends StencilSummary {
  readonly shape: readonly number[];
  /** Along x, y and z. */
  readonly spacing: readonly number[];
  /** The value of each of the stencil's params, derived ones included. A length's is that along x. */
  readonly params: Readonly<Record<string, number>>;
  readonly cost: {
    readonly bytes: number;
    readonly largestBuffer: number;
    /** The most that the start and one step take. Infinite where only the run can tell. */
    readonly operations: number;
  };
}

const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);

function operationsOf(roots: readonly Node[]): number {
  const nodes = inOrder(roots);
  return nodes.some(({ kind }) => kind === 'loop') ? Infinity : nodes.length;
}

const valuesOf = (items: readonly { value: Node }[]): Node[] => items.map(({ value }) => value);

function operationsIn(phase: Phase): number {
  if (phase.kind === 'stage') return operationsOf(valuesOf(phase.updates));
  if (phase.kind !== 'loop') return Infinity;
  const round = operationsOf(valuesOf(phase.monitors)) + sum(phase.body.map(operationsIn));
  return Math.max(1, phase.rounds) * round;
}

/** A launch takes as long as this many cells, however few it has. */
const LEAST_CELLS = 2 ** 14;

function costOf(model: Model): Preview['cost'] {
  const { fields, probes, run } = model;
  const { storage } = fusionOf(model);
  const cells = volumeOf(model.shape);
  const perCell =
    operationsOf(fields.flatMap((field) => [field.init, ...outsideValuesOf(field)])) +
    operationsIn({ ...run, rounds: 1 });
  const probed = probes.map(({ value, points }) => points.count * operationsOf([value]));
  return {
    bytes: storage.working * cells,
    largestBuffer: storage.widest * cells,
    operations: Math.max(cells, LEAST_CELLS) * perCell + sum(probed),
  };
}

/** @throws {@link StencilError} wherever `createSimulation` would for a mistake. */
export async function previewSimulation(
  stencil: Stencil,
  options: Omit<SimulationOptions, 'context'>,
): Promise<Preview> {
  const outline = outlineOf(stencil);
  const inputs = inputSetOf(stencil, options.inputs ?? {}, options.shape);
  const { model, spacing } = (await binderOf(stencil, options, inputs.bindings)).bind();
  inputs.checkRequired(model);
  const shape = userShape(model, inputs.shape ?? options.shape ?? outline.shape);
  const params = Object.entries(model.identity).flatMap(([key, text]) =>
    key.startsWith('params.') ? [[key.slice('params.'.length), parseFloat(text)]] : [],
  );
  return {
    ...summarise(model, outline, shape),
    shape,
    spacing: spacing.map((step) => step ?? 1),
    params: Object.fromEntries(params),
    cost: costOf(model),
  };
}
