/** Uniforms in a buffer, where arguments will not do: for several members, very many, or steering. */
import type { Row } from '../ir/binding.js';
import type { NodeOf } from '../ir/graph/node.js';
import type { Model } from '../ir/model.js';
import { C_TYPES } from '../ir/graph/literals.js';
import { uniformName } from './expression.js';
import type { Ports } from './signature.js';

/** OpenCL promises 1024 bytes for all arguments. The rest are for sizes, places and findings. */
const MOST_BYTES = 860;

/** Each has room for a double. */
const WORDS_PER_UNIFORM = 2;

/** The rest are in the buffer. There each costs a GPU a register, while an argument costs nothing. */
export function uniformArgumentsOf(model: Model, ports: Ports): NodeOf<'uniform'>[] {
  const { inputs, outputs, tables, uniforms } = ports;
  const pointers = inputs.length + outputs.length + tables.length;
  const bytes =
    (model.slide ? 12 : 8) * pointers +
    uniforms.length * (uniforms.some(({ type }) => type === 'f64') ? 8 : 4);
  if (model.members > 1 || bytes > MOST_BYTES) return [];
  if (!model.isSteered) return [...uniforms];
  const seeds = model.reverses?.chain?.seeds.map(({ seed }) => seed) ?? [];
  return uniforms.filter(({ index }) => index >= model.scalars.length && !seeds.includes(index));
}

export function takesUniformBuffer(model: Model, ports: Ports): boolean {
  return !!model.isSteered || uniformArgumentsOf(model, ports).length < ports.uniforms.length;
}

/** Where a uniform lies, in its own type. A steered row goes on with them all as doubles. */
export function wordsOf({ uniforms }: Model, index: number): { typed: number; precise: number } {
  const typed = WORDS_PER_UNIFORM * index;
  return { typed, precise: WORDS_PER_UNIFORM * uniforms.length + typed };
}

export function wordsPerRow({ isSteered, uniforms }: Model): number {
  return (isSteered ? 2 : 1) * WORDS_PER_UNIFORM * uniforms.length;
}

/** After the rows of a steered model. While it is set, launches change nothing. */
export const haltWordOf = (model: Model): number => model.members * wordsPerRow(model);

export const uniformWordsOf = (model: Model): number =>
  haltWordOf(model) + (model.isSteered ? WORDS_PER_UNIFORM : 0);

export const printHalting = (model: Model): string[] =>
  model.isSteered ? [`if (uniforms[${haltWordOf(model)}] != 0u) return;`] : [];

export function printUnpacking(model: Model, ports: Ports): string[] {
  const passed = uniformArgumentsOf(model, ports);
  const values = ports.uniforms
    .filter((node) => !passed.includes(node))
    .map((node) => {
      const [type, word] = [C_TYPES[node.type], wordsOf(model, node.index).typed];
      const bits = node.type === 'f64' ? `vload2(0, uniforms + ${word})` : `uniforms[${word}]`;
      return `${type} ${uniformName(node)} = as_${type}(${bits});`;
    });
  const toRow = model.members > 1 ? [`uniforms += member * ${wordsPerRow(model)};`] : [];
  return [...printHalting(model), ...toRow, ...values];
}

export function packUniforms(model: Model, rows: readonly Row[]): Uint32Array {
  const u32 = new Uint32Array(uniformWordsOf(model));
  const { buffer } = u32;
  const words = { u32, i32: new Int32Array(buffer), f32: new Float32Array(buffer) };
  const doubles = new Float64Array(buffer);
  let slot = 0;
  for (const row of rows) {
    for (const [index, { type }] of model.uniforms.entries()) {
      if (type === 'f64') doubles[slot++] = row[index]!;
      else words[type][WORDS_PER_UNIFORM * slot++] = row[index]!;
    }
    if (model.isSteered) for (const value of row) doubles[slot++] = value;
  }
  return u32;
}
