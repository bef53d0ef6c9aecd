/** Uniforms in a buffer, where arguments will not do: for several members, or very many. */
import type { Row } from '../ir/binding.js';
import type { Model } from '../ir/model.js';
import { C_TYPES } from '../ir/graph/literals.js';
import type { KernelData } from '../plan/pass.js';
import { uniformName } from './expression.js';

/** OpenCL promises 1024 bytes for all arguments. */
const MOST_ARGUMENTS = 64;

/** Each has room for a double. */
const WORDS_PER_UNIFORM = 2;

export function takesUniformBuffer({ members }: Model, { uniforms }: KernelData): boolean {
  return uniforms.length > (members > 1 ? 0 : MOST_ARGUMENTS);
}

export const wordsPerRow = ({ uniforms }: Model): number => WORDS_PER_UNIFORM * uniforms.length;

export function printUnpacking(model: Model, { uniforms }: KernelData): string[] {
  const values = uniforms.map((node) => {
    const [type, word] = [C_TYPES[node.type], WORDS_PER_UNIFORM * node.index];
    const bits = node.type === 'f64' ? `vload2(0, uniforms + ${word})` : `uniforms[${word}]`;
    return `${type} ${uniformName(node)} = as_${type}(${bits});`;
  });
  return model.members > 1 ? [`uniforms += member * ${wordsPerRow(model)};`, ...values] : values;
}

export function packUniforms(model: Model, rows: readonly Row[]): Uint32Array {
  const u32 = new Uint32Array(rows.length * wordsPerRow(model));
  const { buffer } = u32;
  const words = { u32, i32: new Int32Array(buffer), f32: new Float32Array(buffer) };
  const doubles = new Float64Array(buffer);
  let slot = 0;
  for (const row of rows) {
    for (const [index, { type }] of model.uniforms.entries()) {
      if (type === 'f64') doubles[slot++] = row[index]!;
      else words[type][WORDS_PER_UNIFORM * slot++] = row[index]!;
    }
  }
  return u32;
}
