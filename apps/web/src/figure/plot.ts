/** A monitor or a probe against the step. */
import type { ProbeRecord } from '../engine/messages.js';
import type { Ink } from './colours.js';
import { linear, logarithmic, Sheet } from './marks.js';

/** A monitor that spans more, such as a residual, gets a logarithmic axis. */
const LOGARITHMIC_RATIO = 1e3;

/** Changes below this share of a value are rounding, which a plot should not blow up. */
const LEAST_SPAN = 1e-3;

export function drawPlot(
  canvas: HTMLCanvasElement,
  record: ProbeRecord,
  ink: Ink,
  isMonitor: boolean,
): void {
  const { steps, traces, gather } = record;
  const size = { width: canvas.clientWidth, height: canvas.clientHeight };
  const sheet = new Sheet(canvas, size, ink);
  const box = { x: 54, y: 8, width: size.width - (gather ? 136 : 72), height: size.height - 32 };
  const upwards = [box.y + box.height, box.y];
  if (steps.length === 0) return;
  const x = linear([steps[0]!, Math.max(steps.at(-1)!, steps[0]! + 1)], [box.x, box.x + box.width]);
  sheet.bottomAxis(box, x);
  if (gather) {
    const { image, scale } = gather;
    const picture = new OffscreenCanvas(image.width, image.height);
    picture.getContext('2d')!.putImageData(image, 0, 0);
    sheet.leftAxis(box, linear([0, record.points - 1], upwards));
    sheet.pen.drawImage(picture, box.x, box.y, box.width, box.height);
    sheet.frame(box);
    sheet.colourBar({ ...box, x: box.x + box.width + 10, width: 8 }, scale, true);
    return;
  }

  const values = traces.flat().filter(Number.isFinite);
  if (values.length === 0) return;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = Math.max(0, (LEAST_SPAN * Math.abs(high) || Number(low === 0)) - (high - low)) / 2;
  const y =
    isMonitor && low > 0 && high > LOGARITHMIC_RATIO * low
      ? logarithmic([low, high], upwards)
      : linear([low - room, high + room], upwards).nice(3);
  sheet.leftAxis(box, y);
  sheet.rule(box.x, box.y + box.height, box.width, 0);
  for (const [index, trace] of traces.entries()) {
    sheet.curve(box, trace.length, (row) => [x(steps[row]!), y(trace[row]!)], ink.lines[index]!);
  }
}
