/** What to draw, and the same as the shader's `View`. */
import { ArgumentError } from '@halocline/core';
import { checkOptions } from '@halocline/core/internal';
import { LEVELS } from './shader.js';

/** How a field is drawn. */
export interface DrawOptions {
  /** The grid's size, x first. */
  readonly shape: readonly number[];
  /** Which of several grids, if the buffer holds them one after another. By default 0. */
  readonly component?: number | undefined;
  /** The values at the ends of the colour scale. By default `finiteRange` finds them. */
  readonly range?: readonly [low: number, high: number] | undefined;
  /** Evenly spaced colours of the scale, as red, green and blue from 0 to 255. By default greys. */
  readonly colors?: readonly (readonly number[])[] | undefined;
  /** The plane to show. Of its two axes, the first goes right. By default the middle along z. */
  readonly slice?: { readonly axis: 'x' | 'y' | 'z'; readonly index: number } | undefined;
  /** Shows the whole grid as a translucent volume, with z up. */
  readonly volume?: VolumeOptions | undefined;
}

/** How a volume is seen. Angles are in radians. */
export interface VolumeOptions {
  /** The camera's turn about z. At 0 it looks along y. */
  readonly azimuth?: number | undefined;
  /** The camera's height above the horizon. */
  readonly elevation?: number | undefined;
  /** At 1, the default, the box fits the canvas from every side. */
  readonly zoom?: number | undefined;
  /** The place on the colour scale, from 0 to 1, that is transparent. By default 0. */
  readonly clear?: number | undefined;
  /** How fast the other values hide what lies behind them. By default 40. */
  readonly density?: number | undefined;
  /** The proportions of a cell, x first. */
  readonly spacing?: readonly number[] | undefined;
}

const GREYS = [
  [0, 0, 0],
  [255, 255, 255],
];

/** The words before the colours. */
const HEAD = 32;

export const viewBytes = 4 * (HEAD + 4 * LEVELS);

const perAxis = (value: (axis: number) => number): number[] => [0, 1, 2].map(value);

const isBelow = (index: number, count: number): boolean =>
  Number.isInteger(index) && index >= 0 && index < count;

/** The part of a buffer of `total` cells that the options name. */
export function checkedPart(
  options: DrawOptions,
  total: number,
): { offset: number; length: number } {
  checkOptions(options, 'drawField', ['shape', 'component', 'range', 'colors', 'slice', 'volume']);
  const { shape, component = 0, range = [0, 1], slice, volume = {} } = options;
  checkOptions(volume, 'volume', ['azimuth', 'elevation', 'zoom', 'clear', 'density', 'spacing']);
  if (!isBelow(shape?.length - 1, 3) || !shape.every((size) => isBelow(size - 1, Infinity))) {
    throw new ArgumentError('drawField needs a shape of one to three whole numbers, x first.');
  }
  const length = shape.reduce((product, size) => product * size);
  if (total % length !== 0 || !isBelow(component, total / length)) {
    throw new ArgumentError(
      `A buffer of ${total} cells has no component ${component} of the shape ${shape.join('x')}.`,
    );
  }
  const axis = ['x', 'y', 'z'].indexOf(slice?.axis ?? 'z');
  if (slice && (axis < 0 || !isBelow(slice.index, shape[axis] ?? 1))) {
    throw new ArgumentError(`The shape ${shape.join('x')} has no ${slice.axis} = ${slice.index}.`);
  }
  if (!(range[0] <= range[1])) throw new ArgumentError(`The range must rise, unlike ${range}.`);
  return { offset: component * length, length };
}

export function encodeView(
  options: DrawOptions & { readonly range: readonly [number, number] },
  first: number,
  pixels: readonly [number, number],
): ArrayBuffer {
  const { slice, volume = {}, colors = GREYS } = options;
  const { azimuth = 0.6, elevation = 0.45, zoom = 1, clear = 0, density = 40, spacing } = volume;
  const [low, high] = options.range;
  const shape = perAxis((axis) => options.shape[axis] ?? 1);
  const memory = new ArrayBuffer(viewBytes);

  const normal = 'xyz'.indexOf(slice?.axis ?? 'z');
  const [across, along] = [0, 1, 2].filter((axis) => axis !== normal);
  const only = (wanted: number | undefined, value: number): number[] =>
    [0, 1, 2, 3].map((axis) => (axis === wanted ? value : 0));
  const origin = only(normal, slice?.index ?? Math.floor(shape[2]! / 2));
  new Uint32Array(memory).set([...shape, first, ...only(across, 1), ...only(along, 1), ...origin]);

  const box = perAxis((axis) => shape[axis]! * (spacing?.[axis] ?? 1));
  const [cos, sin, tilt] = [Math.cos(azimuth), Math.sin(azimuth), Math.sin(elevation)];
  const floats = new Float32Array(memory);
  floats.set([...box.map((side) => side / Math.hypot(...box)), clear], 16);
  floats.set([cos, sin, 0, density, -sin * tilt, cos * tilt, Math.cos(elevation), zoom], 20);
  floats.set([...pixels, low, high > low ? 1 / (high - low) : 0], 28);

  for (let level = 0; level < LEVELS; level++) {
    const place = (level / (LEVELS - 1)) * (colors.length - 1);
    const [below, above] = [colors[Math.floor(place)]!, colors[Math.ceil(place)]!];
    const mixed = perAxis((part) => below[part]! + (above[part]! - below[part]!) * (place % 1));
    floats.set(
      mixed.map((part) => part / 255),
      HEAD + 4 * level,
    );
  }
  return memory;
}
