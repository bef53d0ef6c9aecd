/** A run's solvers: one for each solve on each device, made when it is first needed. */
import type { Solve } from '../../ir/solve/system.js';
import type { PlannedSolve } from '../../plan/fusion.js';
import type { Moment } from '../../plan/orders.js';
import type { InCorePartitions } from '../in-core/partitions.js';
import type { BuildWatch } from '../kernels/build-watch.js';
import type { Outcome } from './failure.js';
import { Solver } from './solver.js';
import type { Team } from './team.js';

export class Solvers {
  /** By device. */
  private readonly solvers: readonly Map<Solve, Solver>[];

  constructor(
    private readonly teams: readonly Team[],
    private readonly builds: BuildWatch,
    private readonly interrupt?: AbortSignal,
  ) {
    this.solvers = teams.map(() => new Map());
  }

  /** On the device that has spent the most. */
  get buildSeconds(): number {
    const totals = this.solvers.map((own) =>
      [...own.values()].reduce((sum, { kernels }) => sum + kernels.buildSeconds, 0),
    );
    return Math.max(...totals);
  }

  async run(
    partitions: InCorePartitions,
    device: number,
    { solve, access }: PlannedSolve,
    moment: Moment,
  ): Promise<Outcome> {
    const { kernels, blocks } = partitions;
    const { builds, interrupt } = this;
    const own = this.solvers[device]!;
    if (!own.has(solve))
      own.set(
        solve,
        new Solver(solve, { kernels, blocks, team: this.teams[device]!, builds, interrupt }),
      );
    await partitions.makeReadyFor(access);
    return own.get(solve)!.run(moment);
  }

  /** For when something outside the run may have changed the fields. */
  forget(): void {
    for (const own of this.solvers) for (const solver of own.values()) solver.forget();
  }

  close(): void {
    for (const own of this.solvers) for (const solver of own.values()) solver.close();
  }
}
