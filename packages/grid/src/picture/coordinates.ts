/** What a figure's axes are called, and which numbers lie along them. */
import { evenStepOf } from '../model/even-step.js';
import { axisOf, SPACE } from '../model/geometry.js';
import type { Grid } from '../model/grid.js';
import type { RecordOptions } from '../model/options.js';
import { quantityOf } from '../model/units.js';
import { axesOf } from '../model/views.js';

export interface Coordinates {
  /** With the unit. */
  readonly name: string;
  readonly cells: number;
  /** The coordinate of the first cell's centre, and the change from one cell to the next. */
  readonly first: number;
  readonly step: number;
  /** Whether only whole numbers mean something. */
  readonly isCount: boolean;
  /** Axes with the same measure are drawn in proportion. */
  readonly measure: string;
  /** For a line whose samples are not evenly spaced: the place of each, in cells. */
  readonly places?: ArrayLike<number>;
}

function named(name: string, unit: string | null | undefined): string {
  return unit ? `${name} (${unit})` : name;
}

function counted(name: string, cells: number, measure = name): Coordinates {
  return { name, cells, first: 0, step: 1, isCount: true, measure };
}

export function coordinatesOf(grid: Grid, axis: number): Coordinates {
  const axes = axesOf(grid);
  const [letter, cells] = [axes[axis]!, grid.shape[axis]!];
  const { spacing, unit } = axisOf({ ...grid.metadata, axes }, letter);
  if (spacing === null) return counted(named(letter, 'cells'), cells, 'cells');
  const row = SPACE.indexOf(letter);
  const { origin, direction } = grid.metadata;
  // An axis that is turned has no coordinate of its own, and shows the distance along it.
  const sign = direction?.[4 * row] ?? 1;
  const first = Math.abs(sign) > 1 - 1e-6 ? origin?.[row] : undefined;
  return {
    name: named(quantityOf(unit) === 'time' ? 'time' : letter, unit),
    cells,
    first: first ?? 0,
    step: typeof first === 'number' ? Math.sign(sign) * spacing : spacing,
    isCount: false,
    measure: quantityOf(unit) === 'time' ? 'time' : unit?.startsWith('degree') ? 'angle' : 'length',
  };
}

/** A slice's place along an axis, as in `z = 12.5 mm`. */
export function placeOf(grid: Grid, axis: number, cell: number): string {
  const { name, first, step, isCount } = coordinatesOf(grid, axis);
  const [, word, unit] = /^(\S+)(?: \((.*)\))?$/s.exec(name)!;
  const place = first + cell * step;
  const value = Math.abs(place) < 1e-6 * Math.abs(step) ? 0 : Number(place.toPrecision(6));
  return `${word} = ${String(value).replace(/^-/, '−')}${unit && !isCount ? ` ${unit}` : ''}`;
}

function pointCoordinates(cells: number, { points = [], unit }: RecordOptions): Coordinates {
  const varying = [...(points[0] ?? []).keys()].filter((axis) =>
    points.some((point) => point[axis] !== points[0]![axis]),
  );
  const [axis = 0] = varying;
  const step = varying.length === 1 && evenStepOf(points.map((point) => point[axis]!));
  if (!step || points.length !== cells) return counted('point', cells);
  const name = named(SPACE[axis]!, unit);
  return { name, cells, first: points[0]![axis]!, step, isCount: false, measure: 'point' };
}

function sampleCoordinates(grid: Grid, { steps: given, timeStep }: RecordOptions): Coordinates {
  const [width, cells] = grid.shape as [number, number];
  const steps = Array.from(given);
  const [first = 0, last = 0] = [steps[0], steps.at(-1)];
  const rises = steps.every((step, index) => index === 0 || step > steps[index - 1]!);
  const isEven = cells === 1 || evenStepOf(steps) !== undefined;
  if (steps.length !== cells || !rises || (width > 1 && !isEven)) return counted('sample', cells);
  const step = cells > 1 ? (last - first) / (cells - 1) : 1;
  return {
    name: timeStep ? 'time' : 'step',
    cells,
    first: first * (timeStep ?? 1),
    step: step * (timeStep ?? 1),
    isCount: !timeStep,
    measure: 'time',
    ...(!isEven && cells <= 2 ** 20 && { places: steps.map((taken) => (taken - first) / step) }),
  };
}

export function recordCoordinates(grid: Grid, axis: number, record: RecordOptions): Coordinates {
  return axis === 0 ? pointCoordinates(grid.shape[0]!, record) : sampleCoordinates(grid, record);
}
