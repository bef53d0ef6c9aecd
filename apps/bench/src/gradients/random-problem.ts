/** Random stencils in `f64`, with params and tables worked into all of their parts. */
import type { StencilDefinition } from '@halocline/stencil';
import { definitionOf } from '../agreement/definition.js';
import { randomStencil } from '../agreement/random-stencil.js';
import {
  isReal,
  type FaceSketch,
  type FieldSketch,
  type Sketch,
  type StageSketch,
  type Term,
} from '../agreement/sketch.js';
import type { Check } from './check.js';

const changed = (term: Term, text: string): Term => ({
  ...term,
  text: text.replace('#', term.text),
});

const isFrozen = ({ faces, reach }: FieldSketch, shape: readonly number[]): boolean =>
  faces.some((pair, axis) => {
    const [low, high] = pair.map((face) =>
      face.rule === 'fixed' ? (face.layers ?? Math.max(1, reach[axis]!)) : 0,
    );
    return low! + high! >= shape[axis]!;
  });

/**
 * @param linear Makes all that the run shows affine in the unknowns.
 * @returns Undefined for a stencil of integers alone, or whose first field is fixed throughout.
 */
export function randomProblem(seed: number, linear: boolean, cells = 40): Check | undefined {
  const options = { extras: true, linear, cells, steps: 1 + (seed % 6) };
  const { sketch, inputs } = randomStencil(seed, options);
  const reals = sketch.fields.filter(isReal);
  if (reals.length === 0 || isFrozen(sketch.fields[0]!, sketch.shape)) return undefined;

  const outside = (term: Term): Term => changed(term, '(# * derived + profile[(x + y + 99) % 3])');
  const faceOf = (face: FaceSketch): FaceSketch => {
    if (face.rule === 'value') return { ...face, value: outside(face.value) };
    return 'about' in face && face.about ? { ...face, about: outside(face.about) } : face;
  };
  const inStage = (stage: StageSketch): StageSketch =>
    stage.map(({ field, value }) => {
      const text = linear
        ? '# + 0.1 * rate + 0.1 * profile[1]'
        : '# * rate * (1 + 0.2 * profile[(x + t) % 3])';
      return {
        field,
        value: isReal(field) && value.text.includes('+') ? changed(value, text) : value,
      };
    });
  const monitors = sketch.monitors.filter(
    ({ reduction, value }) => !linear || (reduction === 'sum' && !value.text.includes('fabs')),
  );
  const worked: Sketch = {
    ...sketch,
    monitors,
    every: monitors.length > 0 ? sketch.every : undefined,
    fields: sketch.fields.map((field) => {
      if (!isReal(field)) return field;
      const faces = field.faces.map(([low, high]) => [faceOf(low), faceOf(high)] as const);
      return { ...field, type: 'f64', faces, init: field.init && outside(field.init) };
    }),
    phases: sketch.phases.map((phase) =>
      'repeat' in phase ? { ...phase, stages: phase.stages.map(inStage) } : inStage(phase),
    ),
    source: sketch.source && {
      ...sketch.source,
      add: changed(sketch.source.add, '(# * rate + wavelet[t])'),
    },
  };
  const definition: StencilDefinition = {
    ...definitionOf(worked, false),
    params: { rate: 0.9, level: 0.7, derived: linear ? '2 * level - rate' : 'sqrt(level) * rate' },
    tables: { profile: [0, 0, 0], wavelet: [0, 0, 0, 0, 0, 0] },
  };
  const arrays = Object.entries(inputs).map(([name, cells]) => [
    name,
    cells instanceof Float32Array ? Float64Array.from(cells) : cells,
  ]);
  const names = reals.map(({ name }) => name);
  return {
    definition,
    params: { rate: 0.9, level: 0.7 },
    inputs: {
      ...Object.fromEntries(arrays),
      profile: Float64Array.of(0.31, -0.23, 0.17),
      wavelet: Float64Array.of(0.1, 0.4, -0.3, 0.2, 0.5, -0.1),
    },
    wrt: ['rate', 'level', 'profile', 'wavelet', ...names.filter((name) => name in inputs)].filter(
      (_, index) => (seed + index) % 5 > 0,
    ),
    of: [
      ...names,
      ...(sketch.probe ? ['probe'] : []),
      ...monitors
        .filter(({ value }) => names.some((name) => new RegExp(`\\b${name}\\b`).test(value.text)))
        .map(({ name }) => name),
    ],
  };
}
