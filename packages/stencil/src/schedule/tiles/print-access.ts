/** The functions through which a tiles kernel moves vectors of cells to and from global memory. */
import { C_TYPES } from '../../kernel/expression.js';
import { STORAGE_TYPES } from '../../kernel/signature.js';
import { valueTypeOf, type FieldType } from '../../model/model.js';
import { fieldAt, wraps } from '../../model/reach.js';
import { range } from '../../model/space.js';
import { plus, printHeld } from '../places.js';
import type { TilePlan } from './levels.js';

function printFor({ model, lanes }: TilePlan, type: FieldType): string[] {
  const cell = STORAGE_TYPES[type];
  const [stored, value] = [`${cell}${lanes}`, `${C_TYPES[valueTypeOf(type)]}${lanes}`];
  const converted = (target: string, text: string): string =>
    stored === value ? text : `convert_${target}(${text})`;
  // Unless x wraps, any values will do beyond a row's ends, as long as they are in the buffer.
  const isAtHand = `${wraps(model, 0) ? '' : 'has_room || '}(x >= held_low_x && x + ${lanes} <= held_high_x)`;
  const gathered = range(lanes).map((lane) => `row[${printHeld(model, 0, plus('x', lane))}]`);
  return [
    `${value} load_${cell}(global const ${cell} *cells) {`,
    `  return ${converted(value, `((global const loose_${cell} *)cells)->vector`)};`,
    '}',
    '',
    `${value} gather_${cell}(global const ${cell} *row, int x, int origin_x, int held_low_x, int held_high_x, bool has_room) {`,
    `  if (${isAtHand}) return load_${cell}(row + (x - origin_x));`,
    `  return (${value})(`,
    `      ${gathered.join(',\n      ')});`,
    '}',
    '',
    `void store_${cell}(global ${cell} *cells, ${value} value) {`,
    `  ((global loose_${cell} *)cells)->vector = ${converted(stored, 'value')};`,
    '}',
    '',
    `void scatter_${cell}(global ${cell} *cells, ${value} value, int first, int end) {`,
    `  if (first <= 0 && end >= ${lanes}) {`,
    `    store_${cell}(cells, value);`,
    '    return;',
    '  }',
    ...range(lanes).map(
      (lane) => `  if (first <= ${lane} && end > ${lane}) cells[${lane}] = value.s${lane};`,
    ),
    '}',
    '',
  ];
}

export function printAccess(plan: TilePlan): string[] {
  const types = [...new Set(plan.model.fields.map((_, field) => fieldAt(plan.model, field).type))];
  const cells = new Set(types.flatMap((type) => [STORAGE_TYPES[type], C_TYPES[valueTypeOf(type)]]));
  return [
    '// Clang warns of passing vectors wider than the processor has, which is harmless within a program.',
    '#pragma clang diagnostic ignored "-Wpsabi"',
    '',
    '// A vector at any address. Unlike vloadn, it compiles to one instruction on PoCL.',
    ...[...cells].map(
      (cell) =>
        `typedef struct __attribute__((packed)) { ${cell}${plan.lanes} vector; } loose_${cell};`,
    ),
    '',
    ...types.flatMap((type) => printFor(plan, type)),
  ];
}
