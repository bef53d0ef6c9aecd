/** What a run has done, in order, and the orders that do it again. */
import type { Row } from '../../ir/binding.js';
import type { Decision } from '../../plan/adjoint/passage.js';
import type { Program } from '../../plan/adjoint/program.js';
import type { Part, Work } from '../../plan/adjoint/work.js';
import { fusionOf, type PlannedSolve, type PlannedSweep } from '../../plan/fusion.js';
import {
  partOf,
  type Moment,
  type Order,
  type StackMoves,
  type SweepOrder,
} from '../../plan/orders.js';
import type { Assignment } from '../drive/member.js';

export interface Event extends Moment {
  /** Where the device steers, they are filled in once the host has followed. */
  uniforms: readonly Row[];
  readonly work: Work;
  /** Of a round. */
  readonly sweep?: PlannedSweep;
  readonly solve?: PlannedSolve;
  /** Whether that was fixed only up to a constant. */
  isSingular?: boolean | undefined;
  /** What the monitors came to. */
  monitors?: ReadonlyMap<string, number>;
  /** What the host did to the scalars after it, in order. */
  assignments?: Assignment[];
  /** It belongs to an attempt at a step that was rejected. */
  isVoid?: boolean;
}

export const momentOf = (step: number, row: Row): Moment => ({ step, uniforms: [row] });

/** Turns events into orders. Rounds in a row are fused again, where nothing comes between them. */
export class Player {
  private open: SweepOrder | undefined;

  /** @param fused For each sweep, the rounds in a launch. */
  constructor(
    private readonly program: Program,
    private readonly fused: readonly number[],
    private readonly issue: (order: Order) => void,
  ) {}

  /** @param parts How many of them to go through. Of the last of those, only the tape is wanted. */
  play(event: Event, { discarded, saves, tapes }: Decision, parts = Infinity): void {
    const { program } = this;
    const { work, sweep, step, uniforms } = event;
    if (discarded > 0) this.move(event, { discard: discarded });
    if (saves) this.move(event, { push: program.state });
    if (work === program.keep) {
      const { olds } = program;
      this.move(event, { push: olds.map(({ field }) => field), pop: olds.map(({ old }) => old) });
    }
    const isEarly = ({ needs, madeFrom }: Part, index: number): boolean =>
      needs.length === 0 || (index === 0 && !madeFrom);
    if (!tapes || (parts === Infinity && work.parts.every(isEarly))) {
      if (tapes && work.length > 0) this.move(event, { push: work.parts[0]!.needs });
      if (sweep) this.extend({ kind: 'sweep', sweep, rounds: 1, step, uniforms });
      return;
    }
    for (const [index, { forward, needs, madeFrom }] of work.parts.slice(0, parts).entries()) {
      if (!madeFrom && needs.length > 0) this.move(event, { push: needs });
      if (forward === undefined || (!madeFrom && index === parts - 1)) continue;
      this.close();
      const alone = forward === sweep!.index ? sweep! : fusionOf(program.model).sweeps[forward]!;
      this.issue({ kind: 'sweep', sweep: alone, rounds: 1, step, uniforms });
      if (madeFrom) this.move(event, { push: needs });
    }
  }

  /** Issues the rounds that wait. Those left over from whole launches go singly, which builds no more kernels. */
  close(): void {
    const { open } = this;
    if (!open) return;
    this.open = undefined;
    const whole = open.rounds - (open.rounds % this.fused[open.sweep.index]!);
    if (whole > 0) this.issue(partOf(open, 0, whole));
    for (let done = whole; done < open.rounds; done++) this.issue(partOf(open, done, 1));
  }

  private move({ step, uniforms }: Moment, moves: StackMoves): void {
    this.close();
    this.issue({ kind: 'stack', ...moves, step, uniforms });
  }

  private extend(order: SweepOrder): void {
    const { open } = this;
    const continues =
      open?.sweep === order.sweep &&
      open.uniforms === order.uniforms &&
      partOf(open, open.rounds, 1).step === order.step;
    if (!continues) this.close();
    this.open = continues ? { ...open, rounds: open.rounds + 1 } : order;
  }
}
