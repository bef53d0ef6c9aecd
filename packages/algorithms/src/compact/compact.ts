import { ArgumentError, type DeviceBuffer, type TypedArray } from '@halocline/core';
import { checkArray, type DeviceArray } from '../arguments/arrays.js';
import { checkOptions, isRecord } from '../arguments/checks.js';
import { elementOf, UINT } from '../arguments/elements.js';
import { checkInputs, type InputOptions, type Inputs } from '../arguments/inputs.js';
import { Job } from '../device/job.js';
import { enqueueScan } from '../scan/scanner.js';
import { checkExpression, preambleSources } from '../source/expressions.js';
import { Reader } from '../source/reader.js';
import { COUNTING, defineTeams } from '../source/teams.js';
import { GATHER_KERNEL, MARK_KERNEL } from './kernels.js';

const SERIAL_WORDS = 512;

/**
 * The elements for which a condition holds, in order. The condition is OpenCL C of the element `x`,
 * its index `i`, and any further inputs.
 *
 * @throws BuildError with a caret in the condition, if that does not compile.
 */
export async function compact<T extends TypedArray>(
  x: DeviceArray<T>,
  condition: string,
  inputs: Inputs = {},
  options: Pick<InputOptions, 'preamble'> = {},
): Promise<DeviceBuffer<T>> {
  checkArray(x, 'The array of compact');
  const expression = checkExpression(condition, 'condition', 'compact', 'x > 0');
  checkOptions(options, 'compact', ['preamble']);
  if (isRecord(inputs) && (inputs.x ?? x) !== x) {
    throw new ArgumentError('In compact, x is the array that is compacted. Rename the input x.');
  }
  const operands = checkInputs(
    'compact',
    expression.text,
    isRecord(inputs) ? { x, ...inputs } : inputs,
    {},
  );
  const preamble = preambleSources(options.preamble, 'compact');
  const type = elementOf(x.type);

  return Job.run(x.context, async (job) => {
    const { isSerial, group } = job.tuning;
    const source = job.borrow(x, 'read');
    const through = { type: 'bool', convert: '(uint)' };
    const reader = new Reader(job, operands, { type: UINT, expression, preamble, through });
    const words = isSerial ? SERIAL_WORDS : group;
    const defines = { ...COUNTING, WORDS: `${words}u` };
    const teams = (): string => (isSerial ? '' : defineTeams(UINT));
    // One after the other, since Oclgrind cannot build two programs at once.
    const marker = await reader.build(['mark'], () => ({
      name: 'mark',
      defines,
      code: teams() + MARK_KERNEL,
    }));
    const gatherer = await job.build(['gather', type.name], () => ({
      name: 'gather',
      defines: { ...defines, V: type.name },
      code: teams() + GATHER_KERNEL,
      hasDoubles: false,
    }));

    const parts = [];
    for (const window of reader.windows()) {
      const tiles = Math.ceil(window.length / (32 * words));
      const [marks, ends] = [job.room(Uint32Array, tiles * words), job.scratch(Uint32Array, tiles)];
      job.launch(marker, 'mark_tiles', tiles, {
        ...reader.argumentsFor(window),
        marks,
        counts: ends,
      });
      await enqueueScan(job, ends, ends, { isExclusive: false });
      parts.push({ window, marks, ends, kept: (await job.peek(ends, tiles - 1))[0]! });
    }

    const result = job.result(
      x.type,
      parts.reduce((total, { kept }) => total + kept, 0),
    );
    // A view cannot start at any element, so the elements of several windows go through a copy.
    const out = parts.length > 1 ? job.scratch(x.type, parts[0]!.window.length) : result;
    let targetOffset = 0;
    for (const { window, marks, ends, kept } of parts.filter(({ kept }) => kept > 0)) {
      const args = { x: job.slice(source, window), count: window.length, marks, ends, out };
      job.launch(gatherer, 'gather_tiles', ends.length, args);
      if (out !== result)
        out.copyTo(result as never, { length: kept, targetOffset, queue: job.queue });
      targetOffset += kept;
    }
    await job.finish();
    return result;
  });
}
