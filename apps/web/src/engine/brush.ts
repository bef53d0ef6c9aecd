import type { Simulation } from '@halocline/stencil';
import type { Stroke } from './messages.js';

/** Sets the cells whose centres lie within the radius of the stroke, and those under its ends. */
export async function paint(simulation: Simulation, stroke: Stroke): Promise<void> {
  const { shape } = simulation;
  const { field, radius } = stroke;
  const [from, to] = [stroke.from, stroke.to].map((place) =>
    [0, 1, 2].map((axis) => Math.floor(place[axis] ?? 0)),
  ) as [number[], number[]];
  const reach = Math.floor(radius);
  const origin = shape.map((_, axis) => Math.max(0, Math.min(from[axis]!, to[axis]!) - reach));
  const size = shape.map(
    (length, axis) =>
      Math.min(length, Math.max(from[axis]!, to[axis]!) + reach + 1) - origin[axis]!,
  );
  if (size.some((length) => length <= 0)) return;

  const cells = await simulation.read(field, { origin, size });
  const value = fitted(stroke.value, cells);
  const [wayX, wayY, wayZ] = to.map((end, axis) => end - from[axis]!) as [number, number, number];
  const lengthSquared = wayX ** 2 + wayY ** 2 + wayZ ** 2 || 1;
  const [width = 1, height = 1] = size;
  for (let index = 0; index < cells.length; index++) {
    const x = origin[0]! + (index % width) - from[0]!;
    const y = (origin[1] ?? 0) + (Math.floor(index / width) % height) - from[1]!;
    const z = (origin[2] ?? 0) + Math.floor(index / (width * height)) - from[2]!;
    const share = Math.max(0, Math.min(1, (x * wayX + y * wayY + z * wayZ) / lengthSquared));
    if (Math.hypot(x - share * wayX, y - share * wayY, z - share * wayZ) <= radius) {
      cells[index] = value;
    }
  }
  await simulation.write(field, cells, { origin, size });
}

/** An integer field rounds and saturates, where a typed array would truncate and wrap. */
function fitted(value: number, cells: object): number {
  const [, unsigned, bits] = /^(U)?int(\d+)/i.exec(cells.constructor.name) ?? [];
  if (!bits) return value;
  const least = unsigned ? 0 : -(2 ** (Number(bits) - 1));
  return Math.max(least, Math.min(least + 2 ** Number(bits) - 1, Math.round(value)));
}
