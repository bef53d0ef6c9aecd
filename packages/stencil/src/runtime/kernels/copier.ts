/**
 * Copies boxes between device buffers with a kernel. A driver's region copy takes only strides that
 * nest, which a winding window's do not, is slow on short rows, and would share an engine with the
 * transfers. Nor would it stop when a steered device halts.
 */
import type {
  Command,
  Context,
  DeviceBuffer,
  Kernel,
  Program,
  Queue,
  TypedArrayType,
} from '@halocline/core';
import { arrayTypeOf } from '@halocline/grid';
import { placeIn, type Layout } from '../../plan/layout.js';
import { STORAGE_TYPES } from '../../codegen/storage.js';
import { printHalting } from '../../codegen/uniforms.js';
import { coverBox, groupLimitsOf } from '../../codegen/work-group.js';
import { cellTypeOf, type FieldType, type Model } from '../../ir/model.js';
import type { Vector } from '../../ir/space.js';
import type { KernelBuilder } from './built-kernel.js';

/** Where a box lies in a buffer: its first element, and the elements from row to row and plane to plane. */
export interface Side {
  readonly buffer: DeviceBuffer;
  readonly offset: number;
  readonly strides: readonly [row: number, plane: number];
}

type Start = Pick<Side, 'buffer' | 'offset'>;

export function sideIn(buffer: DeviceBuffer, layout: Layout, low: Vector): Side {
  const { offset } = placeIn(layout, low);
  return { buffer, offset, strides: [layout.rowPitch, layout.planePitch] };
}

const GROUP: Vector = [128, 1, 1];

/** For short rows on a GPU. A CPU's driver would build the kernel again for a second group size. */
const NARROW_GROUP: Vector = [8, 16, 1];

function printKernel(model: Model, type: FieldType): string {
  return `kernel void copy_${type}(
    global const ${STORAGE_TYPES[type]} *restrict source, int source_offset, int source_row, int source_plane,
    global ${STORAGE_TYPES[type]} *restrict target, int target_offset, int target_row, int target_plane,
    int width, int height${model.isSteered ? ', global const uint *uniforms' : ''})
{${printHalting(model)}
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x >= width || y >= height) return;
  target[target_offset + x + y * target_row + z * target_plane] =
      source[source_offset + x + y * source_row + z * source_plane];
}
`;
}

export class Copier {
  private readonly kernels = new Map<FieldType, Kernel>();

  private constructor(
    private readonly program: Program,
    private readonly queue: Queue,
    private readonly halting: readonly DeviceBuffer[],
  ) {}

  static async build(context: Context, builder: KernelBuilder): Promise<Copier> {
    const { model, queue } = builder;
    const types = [...new Set(model.fields.map(cellTypeOf))].sort();
    const doubles = types.includes('f64') ? ['#pragma OPENCL EXTENSION cl_khr_fp64 : enable'] : [];
    const text = [...doubles, ...types.map((type) => printKernel(model, type))].join('\n');
    const halting = model.isSteered ? [builder.uniformBuffer] : [];
    const copier = new Copier(await context.build({ name: 'copy.cl', text }), queue, halting);
    for (const type of types) await copier.rehearse(context, type);
    return copier;
  }

  copy(type: FieldType, size: Vector, source: Side, target: Side): Command {
    const sides = [source, target].flatMap((side) => [side.buffer, side.offset, ...side.strides]);
    const [width, height] = size;
    const isNarrow = width < GROUP[0] / 2 && this.queue.device.type !== 'cpu';
    const kernel = this.kernels.get(type)!;
    const limits = groupLimitsOf(kernel, this.queue.device);
    const range = coverBox(size, isNarrow ? NARROW_GROUP : GROUP, limits);
    return kernel.launch({
      ...range,
      args: [...sides, width, height, ...this.halting],
      queue: this.queue,
    });
  }

  /** Elements in a row. The two stretches may lie in one buffer, apart. */
  copyStretch(type: FieldType, length: number, source: Start, target: Start): Command {
    const strides = [0, 0] as const;
    return this.copy(type, [length, 1, 1], { ...source, strides }, { ...target, strides });
  }

  close(): void {
    this.program.close();
  }

  /** Drivers leave most of a build for the first launch. */
  private async rehearse(context: Context, type: FieldType): Promise<void> {
    this.kernels.set(type, this.program.kernel(`copy_${type}`));
    using source = context.buffer(arrayTypeOf(type) as TypedArrayType, 1);
    using target = context.buffer(arrayTypeOf(type) as TypedArrayType, 1);
    const start = { offset: 0, strides: [1, 1] } as const;
    await this.copy(type, [1, 1, 1], { buffer: source, ...start }, { buffer: target, ...start });
  }
}
