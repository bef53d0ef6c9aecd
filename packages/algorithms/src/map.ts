import {
  ArgumentError,
  type DeviceBuffer,
  type TypedArray,
  type TypedArrayType,
} from '@halocline/core';
import {
  checkApart,
  checkArray,
  checkTarget,
  overlap,
  type DeviceArray,
} from './arguments/arrays.js';
import { checkOptions } from './arguments/checks.js';
import { elementOf } from './arguments/elements.js';
import { checkInputs, type InputOptions, type Inputs } from './arguments/inputs.js';
import { Job } from './device/job.js';
import { checkExpression, preambleSources } from './source/expressions.js';
import { defineStore } from './source/quads.js';
import { Reader } from './source/reader.js';

/** What `map` takes. */
export interface MapOptions<Target> extends InputOptions {
  /** An array to fill, in place of a new one. It may be one of the inputs. */
  readonly into?: Target;
}

const KERNEL = `
#if IS_SERIAL
KERNEL void map_tiles(INPUT_PARAMETERS, global V *out) {
  const size_t start = get_group_id(0) * 4 * ROWS, end = min(start + 4 * ROWS, (size_t)count);
  for (size_t at = start; at < end; at++) out[at] = value_at(INPUTS, at);
}
#else
void map_tile(INPUT_PARAMETERS, global V *out, bool is_full) {
  const uint quad = (uint)get_group_id(0) * GROUP * ROWS + (uint)get_local_id(0);
  V4 rows[ROWS];
#pragma unroll
  for (uint row = 0; row < ROWS; row++) rows[row] = quad_at(INPUTS, quad + row * GROUP, is_full, 0);
#pragma unroll
  for (uint row = 0; row < ROWS; row++) store_quad(out, quad + row * GROUP, count, is_full, rows[row]);
}

KERNEL void map_tiles(INPUT_PARAMETERS, global V *out) {
  if ((uint)get_group_id(0) < count / (4 * GROUP * ROWS)) map_tile(INPUTS, out, true);
  else map_tile(INPUTS, out, false);
}
#endif`;

/** As JavaScript stores to a `Uint8ClampedArray`. */
const CLAMPED = { type: 'float', convert: 'convert_uchar_sat_rte' };

/**
 * Computes an expression of OpenCL C at each index `i`, and converts it to `type`.
 *
 * @throws BuildError with a caret in the expression, if that does not compile.
 */
export function map<T extends TypedArray, Target extends DeviceArray<T> = DeviceBuffer<T>>(
  type: TypedArrayType<T>,
  expression: string,
  inputs: Inputs,
  options?: MapOptions<Target>,
): Promise<NoInfer<Target>>;
export async function map(
  array: TypedArrayType,
  text: string,
  inputs: Inputs,
  options: MapOptions<DeviceArray> = {},
): Promise<DeviceArray> {
  const type = elementOf(array, 'The first argument of map');
  const expression = checkExpression(text, 'expression', 'map', 'a * x + y');
  checkOptions(options, 'map', ['into', 'preamble', 'context', 'length']);
  const { into } = options;
  if (into !== undefined) checkArray(into, 'The into of map');
  const operands = checkInputs('map', expression.text, inputs, options, type, into);
  const { context, length } = operands;
  if (into) checkTarget(into, 'map', { context, type: array, length });
  for (const { kind, name, value } of operands.list) {
    if (!into || kind === 'scalar') continue;
    if (kind === 'whole' && overlap(into, value)) {
      throw new ArgumentError(
        `map cannot write into ${name} while it reads all of it. Leave out into, or give another array.`,
      );
    }
    checkApart(into, 'The into of map', value, name);
  }
  const preamble = preambleSources(options.preamble, 'map');
  const through = type.array === Uint8ClampedArray ? CLAMPED : undefined;

  return Job.run(context, async (job) => {
    const { tuning } = job;
    const reader = new Reader(job, operands, { type, expression, preamble, through });
    const out = into ? job.borrow(into, 'read-write') : job.result(type.array, length);
    const program = await reader.build(['map'], () => ({
      name: 'map',
      defines: { ROWS: tuning.rows.map },
      generated: tuning.isSerial ? '' : defineStore(type, tuning),
      code: KERNEL,
    }));
    for (const window of reader.windows(type)) {
      job.launch(program, 'map_tiles', Math.ceil(window.length / job.tile(tuning.rows.map)), {
        ...reader.argumentsFor(window),
        out: job.slice(out, window),
      });
    }
    await job.finish();
    return into ?? out;
  });
}
