import { holdsCells } from '../formats/image/plane.js';
import type { CreateOptions } from '../model/options.js';
import { axesOf } from '../model/views.js';
import { hasPlaceholder } from './placeholder.js';

/** The type of a slice in its own file: pixels stay pixels. */
export function sliceTypeOf({ type, storedType }: CreateOptions): CreateOptions['storedType'] {
  return storedType ?? (type === 'u8' || type === 'u16' ? type : undefined);
}

/** Whether an output would be a figure, which shows one plane in colours, and holds no cells. */
export function isFigure(path: string, options: CreateOptions): boolean {
  if (!/\.(png|jpe?g)$/i.test(path)) return /\.(gif|svg)$/i.test(path);
  if (!hasPlaceholder(path, 'z')) return !holdsCells(options);
  const shape = options.shape.map((length, axis) => (axesOf(options)[axis] === 'z' ? 1 : length));
  return !holdsCells({ ...options, shape, storedType: sliceTypeOf(options) });
}
