import { cellsIn, type Problem } from './problems.js';

/** Random numbers in [0, 0.5): the same as `starting_field` in peers/main.py makes. */
function startingField(
  problem: Problem,
  shape: readonly number[],
  stream: number,
): Float32Array | Float64Array {
  const field = new (problem.type === 'f64' ? Float64Array : Float32Array)(cellsIn(shape));
  const [width = 1, height = 1, depth = 1] = shape;
  const layers = problem.fixedLayers;
  const planeLayers = shape.length === 3 ? layers : 0;
  for (let z = planeLayers; z < depth - planeLayers; z++) {
    for (let y = layers; y < height - layers; y++) {
      const row = (z * height + y) * width;
      for (let index = row + layers; index < row + width - layers; index++) {
        let bits = Math.imul(index + stream * 0x1234567, 0x9e3779b1);
        bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
        field[index] = ((bits ^ (bits >>> 15)) >>> 8) * 2 ** -25;
      }
    }
  }
  return field;
}

export function startingFields(
  problem: Problem,
  shape: readonly number[],
): Record<string, Float32Array | Float64Array> {
  return Object.fromEntries(
    problem.fields.map((name, index) => [name, startingField(problem, shape, index)]),
  );
}
