import type {
  BoundaryRule,
  FieldDefinition,
  MonitorDefinition,
  StencilDefinition,
} from '@halocline/stencil';
import type { FaceSketch, FieldSketch, Sketch, StageSketch } from './sketch.js';
import { FUNCTIONS } from './terms.js';

function ruleOf(face: FaceSketch): BoundaryRule {
  if (face.rule === 'value') return { value: face.value.text };
  if (face.rule === 'fixed' && face.layers) return { fixed: face.layers };
  if (face.rule === 'odd' && face.about) return { odd: face.about.text };
  if (face.rule === 'odd-mirror' && face.about) return { 'odd-mirror': face.about.text };
  return face.rule;
}

function fieldOf({ type, faces, init }: FieldSketch): FieldDefinition {
  const rules = faces.flatMap(([low, high], index) => {
    const axis = 'xyz'[index]!;
    if (low === high) return [[axis, ruleOf(low)]];
    return [
      [`${axis}-`, ruleOf(low)],
      [`${axis}+`, ruleOf(high)],
    ];
  });
  return { type, boundary: Object.fromEntries(rules), ...(init && { init: init.text }) };
}

function stageOf(stage: StageSketch): string {
  return stage.map(({ field, value }) => `${field.name} = ${value.text};\n`).join('');
}

function sourceOf(
  { field, at, add, isListed }: NonNullable<Sketch['source']>,
  rank: number,
): NonNullable<StencilDefinition['sources']>[number] {
  const place = at.slice(0, rank);
  return isListed
    ? { field: field.name, from: place, to: place, count: 2, add: `point ? ${add.text} : 0` }
    : { field: field.name, at: place, add: add.text };
}

export function definitionOf(sketch: Sketch, hasDataLoops: boolean): StencilDefinition {
  const { shape, steps, fields, phases, monitors, every, steering, source, probe } = sketch;
  const watched = monitors.map(({ name, reduction, value }) => [name, { [reduction]: value.text }]);
  return {
    shape,
    steps,
    fields: Object.fromEntries(fields.map((field) => [field.name, fieldOf(field)])),
    ...(hasDataLoops && { functions: FUNCTIONS }),
    update: phases.map((phase) =>
      'repeat' in phase
        ? { repeat: phase.repeat, update: phase.stages.map(stageOf) }
        : stageOf(phase),
    ),
    ...(monitors.length > 0 && {
      monitors: Object.fromEntries(watched) as Record<string, MonitorDefinition>,
    }),
    ...(every && { every }),
    ...(steering && {
      scalars: { gain: { init: 1, next: `1 / (1 + fabs((real)${steering.name}) / 8)` } },
    }),
    ...(source && { sources: [sourceOf(source, shape.length)] }),
    ...(probe && {
      probes: {
        probe: { value: probe.value.text, at: probe.at.slice(0, shape.length), every: probe.every },
      },
    }),
  };
}
