/** How a point between cells is spread over those around it. */
import type { Faces } from '../../../ir/model.js';
import { widthsOf, type PointSet } from '../../../ir/points.js';
import { AXES, perAxis, range, type PerAxis, type Vector } from '../../../ir/space.js';

/** Nearer than this to a cell, a point is on it: the rest is the rounding of its place. */
export const ON_CELL = 1e-9;

export const RADIUS = { linear: 1, sinc: 4 } as const;

/** By radius, for waves of four cells or more (Hicks, Geophysics 67, 2002). */
export const KAISER_SHAPES = [0, 0, 2.94, 4.53, 6.31];

function besselI0(x: number): number {
  let [sum, term] = [1, 1];
  for (let k = 1; term > 1e-17 * sum; k++) sum += term *= (x * x) / (4 * k * k);
  return sum;
}

/** For the cells from `1 - radius` to `radius` after the anchor. They sum to 1. */
function weightsAt(fraction: number, radius: number): number[] {
  if (radius === 1) return [1 - fraction, fraction];
  const windowed = range(2 * radius).map((index) => {
    const distance = index + 1 - radius - fraction;
    const window = besselI0(KAISER_SHAPES[radius]! * Math.sqrt(1 - (distance / radius) ** 2));
    return (window * Math.sin(Math.PI * distance)) / distance;
  });
  const sum = windowed.reduce((a, b) => a + b);
  return windowed.map((weight) => weight / sum);
}

interface Image {
  readonly cell: number;
  readonly sign: number;
}

/** What a cell beyond a face stands for, if that is a multiple of one inside. */
function imageOf(faces: Faces | undefined, size: number, cell: number): Image | undefined {
  if (cell >= 0 && cell < size) return { cell, sign: 1 };
  const face = faces?.[cell < 0 ? 0 : 1];
  const [edge, outwards] = cell < 0 ? [0, -1] : [size - 1, 1];
  if (face?.rule === 'wrap') return { cell, sign: 1 };
  if (face?.rule === 'value' && face.value.kind === 'constant' && face.value.value === 0)
    return { cell: edge, sign: 0 };
  if (!face || !/odd|reflect|mirror/.test(face.rule)) return undefined;
  if (('about' in face && face.about) || ('rise' in face && face.rise)) return undefined;
  const image = 2 * edge - cell + (face.rule.endsWith('mirror') ? 0 : outwards);
  return image >= 0 && image < size
    ? { cell: image, sign: face.rule.startsWith('odd') ? -1 : 1 }
    : undefined;
}

/** Those of the widest window around an anchor, up to a radius, whose cells all have one. */
export function imagesAround(
  faces: Faces | undefined,
  size: number,
  anchor: number,
  radius: number,
): Image[] {
  const images = range(2 * radius).map((index) =>
    imageOf(faces, size, anchor + 1 - radius + index),
  );
  return images.every((image) => image !== undefined)
    ? images
    : imagesAround(faces, size, anchor, radius - 1);
}

export interface Lattice {
  readonly shape: Vector;
  /** Cells of padding before the first. */
  readonly padding: Vector;
  /** Weights beyond a face are folded back by these rules. Where they cannot be, the window narrows. */
  readonly boundary: PerAxis<Faces> | undefined;
}

/** @param places x, y and z of each point. */
export function pointSetOf(
  places: Float64Array,
  radius: number,
  { shape, padding, boundary }: Lattice,
): PointSet {
  const count = places.length / 3;
  const anchors = new Int32Array(places.length);
  const radii = [0, 0, 0];
  const fractions = places.map((place, index) => {
    const position = place + padding[index % 3]!;
    const rest = position - (anchors[index] = Math.floor(position + ON_CELL));
    if (rest > ON_CELL) radii[index % 3] = radius;
    return rest > ON_CELL ? rest : 0;
  });
  const window = {
    low: perAxis((axis) => Math.max(0, radii[axis]! - 1)),
    high: perAxis((axis) => radii[axis]!),
  };
  const widths = widthsOf({ window });
  const weights = new Float64Array(count * (widths[0] + widths[1] + widths[2]));
  for (let point = 0, first = 0; point < count; point++) {
    for (const axis of AXES) {
      const [anchor, fraction] = [anchors[3 * point + axis]!, fractions[3 * point + axis]!];
      const centre = first + window.low[axis];
      first += widths[axis];
      if (fraction === 0 || radius === 1) {
        weights[centre] = 1 - fraction;
        if (fraction > 0) weights[centre + 1] = fraction;
        continue;
      }
      const images = imagesAround(boundary?.[axis], shape[axis], anchor, radius);
      weightsAt(fraction, images.length / 2).forEach((weight, index) => {
        weights[centre + images[index]!.cell - anchor]! += images[index]!.sign * weight;
      });
    }
  }
  return { count, places, anchors, window, weights };
}
