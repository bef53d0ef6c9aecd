import type { DeviceBuffer, Program } from '@halocline/core';
import { bitsOf, elementOf, type Element } from '../arguments/elements.js';
import { operandsOf } from '../arguments/inputs.js';
import type { Job } from '../device/job.js';
import type { Source } from '../headers/headers.js';
import { defineOperator, type Expression } from '../source/expressions.js';
import { defineStore } from '../source/quads.js';
import { Reader } from '../source/reader.js';
import { defineTeams } from '../source/teams.js';
import { SCAN_KERNEL } from './kernel.js';
import { BOARD_HEAD, boardFor, defineLookBack } from './look-back.js';

/** A scan's operator is a sum unless the user gives one. */
export interface ScanPlan {
  readonly isExclusive: boolean;
  /** Whether to look for an integer sum's overflow. */
  readonly isChecked?: boolean;
  readonly operator?: readonly [combine: Expression, neutral: Expression];
  readonly preamble?: readonly Source[];
}

/** Signed integers are added as unsigned ones, whose overflow is defined. */
function sumOf(type: Element): Record<string, string> {
  const bits = bitsOf(type).name;
  const overflows = {
    float: 'false',
    unsigned: '((after) < (before))',
    signed: `((T)(((before) ^ (after)) & ((T)((${bits})(after) - (${bits})(before)) ^ (after))) < 0)`,
  };
  return {
    'COMBINE(a, b)': type.kind === 'float' ? '((a) + (b))' : `((T)((${bits})(a) + (${bits})(b)))`,
    NEUTRAL: '((T)0)',
    'OVERFLOWS(before, after)': overflows[type.kind],
  };
}

const USER_OPERATOR = {
  COMBINE: 'user_combine',
  NEUTRAL: 'user_neutral()',
  'OVERFLOWS(before, after)': 'false',
};

function build(
  job: Job,
  reader: Reader,
  type: Element,
  rows: number,
  plan: ScanPlan,
): Promise<Program> {
  const { tuning } = job;
  const { operator } = plan;
  return reader.build(['scan', operator], () => ({
    name: 'scan',
    defines: {
      T: type.name,
      ROWS: rows,
      IS_CHAINED: tuning.mayWait,
      ...(operator ? USER_OPERATOR : sumOf(type)),
    },
    code: [
      operator ? 'T user_combine(T a, T b);\nT user_neutral(void);' : '',
      ...(tuning.isSerial ? [] : [defineStore(type, tuning), defineTeams(type)]),
      tuning.mayWait ? defineLookBack(type, tuning) : '',
      SCAN_KERNEL,
    ].join('\n'),
    user: operator && defineOperator(type, ...operator),
  }));
}

/**
 * Enqueues a scan of `x` into `out`, which may be `x` itself.
 *
 * @returns A function that waits for the scan, and tells whether it overflowed.
 */
export async function enqueueScan(
  job: Job,
  x: DeviceBuffer,
  out: DeviceBuffer,
  plan: ScanPlan,
): Promise<() => Promise<boolean>> {
  const { mayWait, rows: usual } = job.tuning;
  const type = elementOf(out.type);
  const rows = type.bytes === 8 ? usual.scan / 2 : usual.scan;
  const reader = new Reader(job, operandsOf({ x }), { type, preamble: plan.preamble });
  const program = await build(job, reader, type, rows, plan);

  const tile = job.tile(rows);
  const tiles = Math.ceil(x.length / tile);
  const { slots, words } = boardFor(type, tiles);
  const board = job.room(Uint32Array, mayWait ? words : BOARD_HEAD);
  if (mayWait || plan.isChecked) board.fill(0, { queue: job.queue });
  // An exclusive scan leaves out the sum of all.
  const checked = plan.isChecked ? x.length - Number(plan.isExclusive) : 0;
  const launch = (args: Record<string, unknown>): void => {
    for (const window of reader.windows(type)) {
      job.launch(program, 'scan_tiles', Math.ceil(window.length / tile), {
        ...reader.argumentsFor(window),
        out: job.slice(out, window),
        board,
        first_tile: Math.floor(window.offset / tile),
        is_exclusive: Number(plan.isExclusive),
        checked: Math.max(0, Math.min(window.length, checked - window.offset)),
        ...args,
      });
    }
  };

  if (mayWait) {
    launch({ slots });
  } else {
    const totals = job.scratch(out.type, tiles);
    if (tiles > 1) {
      launch({ totals, only_totals: 1 });
      await enqueueScan(job, totals, totals, { ...plan, isExclusive: false, isChecked: false });
    }
    launch({ totals, only_totals: 0 });
  }
  return async () => {
    if (plan.isChecked) return (await job.peek(board, 1))[0] !== 0;
    await job.finish();
    return false;
  };
}
