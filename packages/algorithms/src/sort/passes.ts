import { UnsupportedError, type DeviceBuffer, type Program } from '@halocline/core';
import { bitsOf, rangeOf, UINT, type Element } from '../arguments/elements.js';
import type { Job } from '../device/job.js';
import type { Tuning } from '../device/tuning.js';
import { enqueueScan } from '../scan/scanner.js';
import { orderOf } from '../source/order.js';
import { defineLoad } from '../source/quads.js';
import { COUNTING, defineTeams } from '../source/teams.js';
import { COMMON, DIGITS, PARALLEL_KERNELS, SERIAL_KERNELS, SQUAD } from './kernels.js';

/** The keys, and perhaps the values, as unsigned integers. */
export type Columns = readonly DeviceBuffer[];

/** More tiles for a work-group mean fewer counts, but the groups must still fill the device. */
const GROUPS_PER_COMPUTE_UNIT = 16;

/** Three work-groups then fit a multiprocessor. Values need more registers than these. */
const NVIDIA_REGISTERS = '-cl-nv-maxrregcount=80';

/** The largest work-group and tile whose tables, or whose keys, fit in local memory. */
function fit(
  tuning: Tuning,
  key: Element,
  value: Element | undefined,
): { group: number; rows: number; words: number } | undefined {
  const wordRows = value ? tuning.rows.sortPairs : tuning.rows.sortKeys;
  if (tuning.isSerial) return { group: 1, rows: wordRows, words: 0 };
  const rows = (4 * wordRows) / Math.max(4, key.bytes, value?.bytes ?? 0);
  for (let group = tuning.group; group >= Math.max(SQUAD, tuning.team); group /= 2) {
    const words = Math.max((group / SQUAD) * DIGITS, group * wordRows);
    if (4 * (words + DIGITS + group) <= tuning.localBytes) return { group, rows, words };
  }
  return undefined;
}

/** Stable sorts by one byte of the keys. */
export class Passes {
  private constructor(
    private readonly job: Job,
    private readonly program: Program,
    private readonly tile: number,
  ) {}

  static async build(job: Job, key: Element, value: Element | undefined): Promise<Passes> {
    const shape = fit(job.tuning, key, value);
    if (!shape) {
      throw new UnsupportedError(
        `sort needs work-groups of ${SQUAD} work-items, which ${job.queue.device.name} does not allow.`,
      );
    }
    const { tuning } = job;
    const bits = bitsOf(key);
    const staged = (type: Element): string => (type.bytes === 8 ? 'ulong' : 'uint');
    const program = await job.build(['sort', key.name, value?.bytes], () => ({
      name: 'sort',
      group: shape.group,
      defines: {
        V: bits.name,
        V4: `${bits.name}4`,
        LOAD: `load_${bits.name}4`,
        ORDER: orderOf(key, 'bits'),
        LAST_KEY: `(V)${rangeOf(key)[1]}ul`,
        STAGED_KEY: staged(key),
        HAS_VALUES: value !== undefined,
        ...(value && { VALUE: bitsOf(value).name, STAGED_VALUE: staged(value) }),
        ROWS: `${shape.rows}u`,
        WORDS: shape.words,
        ...COUNTING,
      },
      code: tuning.isSerial
        ? COMMON + SERIAL_KERNELS
        : [COMMON, defineLoad(bits, tuning), defineTeams(UINT), PARALLEL_KERNELS].join('\n'),
      hasDoubles: false,
      options:
        !value && job.queue.device.extensions.includes('cl_nv_compiler_options')
          ? [NVIDIA_REGISTERS]
          : [],
    }));
    return new Passes(job, program, shape.group * shape.rows);
  }

  #spanFor(length: number): number {
    const tiles =
      length / this.tile / (GROUPS_PER_COMPUTE_UNIT * this.job.queue.device.computeUnits);
    return this.tile * Math.max(1, Math.min(this.job.tuning.sortTiles, Math.floor(tiles)));
  }

  /** Room for the starts of a pass over so many keys. */
  startsFor(length: number): DeviceBuffer<Uint32Array> {
    return this.job.scratch(Uint32Array, DIGITS * Math.ceil(length / this.#spanFor(length)));
  }

  /** Afterwards, `starts` has a row for each digit, which begins with the place of its first key. */
  async enqueue(from: Columns, to: Columns, byte: number, starts: DeviceBuffer): Promise<void> {
    const { job, program } = this;
    const [keys, values] = from as [DeviceBuffer, DeviceBuffer?];
    const groups = starts.length / DIGITS;
    const common = { keys, count: keys.length, span: this.#spanFor(keys.length), shift: 8 * byte };
    job.launch(program, 'count_digits', groups, { ...common, counts: starts });
    await enqueueScan(job, starts, starts, { isExclusive: true });
    job.launch(program, 'scatter', groups, {
      ...common,
      sorted: to[0],
      starts,
      ...(values && { values, sorted_values: to[1] }),
    });
  }
}
