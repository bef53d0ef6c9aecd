/**
 * Loads and stores of quads. `is_full` promises that the quad lies within `count`. Only a GPU casts
 * to a vector: on a CPU a buffer may lie over a host's array, at any address. On WebGPU a buffer must
 * be seen as vectors alone, or else each lane is accessed apart.
 */
import type { Element } from '../arguments/elements.js';
import type { Tuning } from '../device/tuning.js';

export const LANES = [0, 1, 2, 3];

const isPadded = (type: Element, tuning: Tuning): boolean =>
  tuning.hasPaddedBuffers && type.bytes <= 4;

const eachHeld = (statement: (lane: number) => string): string =>
  LANES.map((lane) => `if (4 * quad + ${lane} < count) ${statement(lane)};`).join('\n  ');

/** Defines `load_TYPE4`. Lanes past `count` have any value. */
export function defineLoad(type: Element, tuning: Tuning): string {
  const { name } = type;
  const quads = `((global const ${name}4 *)from)`;
  const body = isPadded(type, tuning)
    ? `return ${quads}[is_full ? quad : min(quad, (count - 1) / 4)];`
    : `if (is_full) return ${tuning.isSerial ? 'vload4(quad, from)' : `${quads}[quad]`};
  ${name}4 values = 0;
  ${eachHeld((lane) => `values.s${lane} = from[4 * quad + ${lane}]`)}
  return values;`;
  return `${name}4 load_${name}4(global const ${name} *from, uint quad, uint count, bool is_full) {
  ${body}
}`;
}

/** Defines `store_quad`. */
export function defineStore(type: Element, tuning: Tuning): string {
  const { name } = type;
  const target = `((global ${name}4 *)to)[quad]`;
  const ragged = isPadded(type, tuning)
    ? `if (4 * quad >= count) return;
  ${name}4 merged = ${target};
  ${eachHeld((lane) => `merged.s${lane} = values.s${lane}`)}
  ${target} = merged;`
    : eachHeld((lane) => `to[4 * quad + ${lane}] = values.s${lane}`);
  return `void store_quad(global ${name} *to, uint quad, uint count, bool is_full, ${name}4 values) {
  if (is_full) {
    ${tuning.isSerial ? 'vstore4(values, quad, to)' : `${target} = values`};
    return;
  }
  ${ragged}
}`;
}
