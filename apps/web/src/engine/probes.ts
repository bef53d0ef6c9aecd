import { fractionsIn, recordScaleFor } from '@halocline/grid/internal-web';
import type { History } from '@halocline/stencil';
import { coloursOf } from '../figure/colours.js';
import type { ProbeRecord } from './messages.js';

const MOST_TRACES = 4;
const SHOWN = { rows: 600, points: 128 };

/** A probe's latest rows. A picture of them has time to the right and the first point lowest. */
export function recordOf(name: string, { columns, values }: History): ProbeRecord {
  const points = columns.length - 1;
  const rows = Math.min(SHOWN.rows, values.length / columns.length);
  const latest = values.subarray(values.length - rows * columns.length);
  const column = (index: number): number[] =>
    Array.from({ length: rows }, (_, row) => latest[row * columns.length + index]!);
  const height = Math.min(points, SHOWN.points);
  const traces = Array.from({ length: height }, (_, trace) =>
    column(1 + Math.floor(((trace + 0.5) * points) / height)),
  );
  const record = { name, points, steps: column(0) };
  if (points <= MOST_TRACES || rows === 0) return { ...record, traces };

  const samples = Float64Array.from(traces.reverse().flat());
  const scale = recordScaleFor(samples, 'traces', {});
  const [fractionOf, colours] = [fractionsIn(scale), coloursOf(scale.colormap)];
  const image = new ImageData(rows, height);
  samples.forEach((sample, pixel) => {
    const colour = colours[Math.round(fractionOf(sample) * (colours.length - 1))];
    if (!colour) return;
    image.data.set(colour, 4 * pixel);
    image.data[4 * pixel + 3] = 255;
  });
  return { ...record, traces: [], gather: { image, scale } };
}
