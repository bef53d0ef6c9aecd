/** What the headers of all the traces say together: a line or a cube, and where it lies. */
import type { Shape } from '../../model/box.js';
import { geometryOfAxes, placement, type StatedAxis } from '../../model/geometry.js';
import type { GridMetadata } from '../../model/grid.js';
import { scaled, type traceFields } from './header.js';

export const surveyFields = [
  'kind',
  'coordinateScalar',
  'coordinateUnits',
  'sourceX',
  'sourceY',
  'groupX',
  'groupY',
  'cdpX',
  'cdpY',
  'inline',
  'crossline',
  'delay',
  'timeScalar',
  'samples',
  'interval',
  'weighting',
] as const satisfies (keyof typeof traceFields)[];

/** Each field of every trace. */
export type TraceHeaders = Readonly<Record<(typeof surveyFields)[number], Int32Array>>;

export interface Survey {
  readonly traces: TraceHeaders;
  readonly samples: number;
  /** As the file's header has it, or 0. */
  readonly interval: number;
  readonly revision: number;
  readonly lengthUnit: string | undefined;
}

type Point = readonly [x: number, y: number];

const DEPTH_KIND = 25;

/** The value that all have, if they have one. */
export function commonValue(values: Int32Array): number | undefined {
  return values.every((value) => value === values[0]) ? values[0] : undefined;
}

/** How many traces each line has, if `slow` numbers whole lines and `fast` the traces in each. */
function lineLength(slow: Int32Array, fast: Int32Array): number | undefined {
  const length = slow.findIndex((line) => line !== slow[0]);
  if (length < 2 || slow.length % length !== 0 || fast[1] === fast[0]) return undefined;
  const [along, across] = [fast[1]! - fast[0]!, slow[length]! - slow[0]!];
  const isRegular = slow.every(
    (line, trace) =>
      line === slow[0]! + across * Math.floor(trace / length) &&
      fast[trace] === fast[0]! + along * (trace % length),
  );
  return isRegular ? length : undefined;
}

/** The first trace's place and the step along each axis, if the traces lie evenly. */
function latticeOf(
  traces: TraceHeaders,
  counts: Shape,
): { first: Point; steps: Point[] } | undefined {
  const { coordinateScalar: scalars, coordinateUnits } = traces;
  // Other units are angles.
  if (coordinateUnits.some((units) => units > 1)) return undefined;
  for (const of of ['cdp', 'group', 'source'] as const) {
    const at = (trace: number): Point => [
      scaled(traces[`${of}X`][trace]!, scalars[trace]!),
      scaled(traces[`${of}Y`][trace]!, scalars[trace]!),
    ];
    const [first, [length = 1]] = [at(0), counts];
    const steps = counts.map((count, axis): Point => {
      const last = at((count - 1) * (axis === 0 ? 1 : length));
      return [(last[0] - first[0]) / (count - 1), (last[1] - first[1]) / (count - 1)];
    });
    const [along, across = [0, 0]] = steps as [Point, Point?];
    // Each coordinate, and so each end of a step, was rounded to a whole number.
    const isEven = scalars.every((scalar, trace) =>
      at(trace).every((place, row) => {
        const expected =
          first[row]! + (trace % length) * along[row]! + Math.floor(trace / length) * across[row]!;
        return Math.abs(place - expected) <= counts.length * scaled(1, scalar);
      }),
    );
    if (isEven && steps.every(([x, y]) => x || y)) return { first, steps };
  }
  return undefined;
}

function sampleAxisOf({
  traces,
  interval: stated,
  revision,
  lengthUnit,
}: Survey): Omit<StatedAxis, 'axis'> {
  const own = commonValue(traces.interval);
  const agree = own === 0 || stated === 0 || Math.abs(own! - stated) < 1;
  const interval = agree ? stated || own : undefined;
  const kind = revision >= 2 ? traces.kind[0]! : 1;
  // Kinds above these are in frequency or wavenumber.
  if (!interval || (kind > DEPTH_KIND && kind <= 41)) return {};
  const [delay, scalar] = [commonValue(traces.delay), revision >= 1 ? traces.timeScalar[0]! : 0];
  const first = delay === undefined ? undefined : scaled(delay, scalar);
  if (kind === DEPTH_KIND) return { spacing: interval, unit: lengthUnit, origin: first };
  return {
    spacing: interval / 1e6,
    unit: 's',
    origin: first === undefined ? undefined : first / 1e3,
  };
}

/** A line has traces along x and samples along y. A cube has crosslines, inlines and samples. */
export function layoutOf(survey: Survey): { shape: Shape; metadata: GridMetadata } {
  const { traces, samples, lengthUnit } = survey;
  const count = traces.inline.length;
  const byInline = lineLength(traces.inline, traces.crossline);
  const length = byInline ?? lineLength(traces.crossline, traces.inline);
  const counts = length ? [length, count / length] : [count];
  const [sampleLetter, ...letters] = !length ? 'yx' : byInline ? 'zxy' : 'zyx';
  const lattice = latticeOf(traces, counts);
  const sampleAxis = { axis: sampleLetter!, ...sampleAxisOf(survey) };
  const axes = letters.map((axis, index): StatedAxis => {
    if (!lattice) return { axis };
    const { first, steps } = lattice;
    const [x, y] = steps[index]!;
    const origin = length ? first['xy'.indexOf(axis)] : x > 0 && y === 0 ? first[0] : undefined;
    return { axis, spacing: Number(Math.hypot(x, y).toPrecision(12)), unit: lengthUnit, origin };
  });
  const vectors = length &&
    lattice && [...(byInline ? lattice.steps : lattice.steps.toReversed()), [0, 0, 1]];
  return {
    shape: [samples, ...counts],
    metadata: {
      ...geometryOfAxes([sampleAxis, ...axes]),
      ...(vectors && placement({ vectors })),
      yDown: true,
    },
  };
}
