import { ArgumentError, type DeviceBuffer } from '@halocline/core';
import { WebGpuContext } from '../context.js';
import type { WebGpuBuffer } from '../memory/buffer.js';
import { checkDrawable, finiteRange } from './range.js';
import { cellReaders } from './shader.js';
import { checkedPart, encodeView, type DrawOptions } from './view.js';

/** An `HTMLCanvasElement` or an `OffscreenCanvas`, named without the DOM's declarations. */
export interface Canvas {
  readonly width: number;
  readonly height: number;
  getContext(kind: string): unknown;
}

/**
 * Fills a canvas with a picture of a buffer's cells, x fastest, which never leave the device. It
 * shows them as the commands so far leave them. NaN is transparent.
 */
export async function drawField(
  canvas: Canvas,
  buffer: DeviceBuffer,
  options: DrawOptions,
): Promise<void> {
  const held = buffer?.context?.held;
  if (!(held instanceof WebGpuContext)) {
    throw new ArgumentError('drawField takes a buffer of a WebGPU context.');
  }
  const target = canvas.getContext('webgpu') as GPUCanvasContext | null;
  if (!target) throw new ArgumentError('The canvas already has a context of another kind.');
  checkDrawable(buffer);
  const part = checkedPart(options, buffer.length);
  const range = options.range ?? (await finiteRange(buffer, part)) ?? [0, 1];
  if (canvas.width * canvas.height === 0) return;
  await held.painter.paint(target, {
    kind: options.volume ? 'volume' : 'slice',
    reader: cellReaders[buffer.type.name]!,
    cells: buffer.held as WebGpuBuffer,
    view: encodeView({ ...options, range }, part.offset, [canvas.width, canvas.height]),
  });
}
