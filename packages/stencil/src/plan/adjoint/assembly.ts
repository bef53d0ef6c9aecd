/** Gathers the sweeps and solves of the way back, and works out what each part of it needs kept. */
import type { Extension } from '../../ir/adjoint/extension.js';
import { withResiduals } from '../../ir/adjoint/residuals.js';
import { rootsOf, type Transpose } from '../../ir/adjoint/transpose.js';
import { constant, select } from '../../ir/graph/build.js';
import type { Table } from '../../ir/graph/node.js';
import { cellsIn } from '../../ir/graph/walk.js';
import type { Loop, Stage } from '../../ir/model.js';
import { isWithin } from '../../ir/passes/storage.js';
import type { Solve } from '../../ir/solve/system.js';
import { accessOf, fusionOf, type PlannedSweep } from '../fusion.js';
import type { Part, Task, Work } from './work.js';

export class Assembly {
  /** One for each sweep, which keeps it apart from the others. */
  readonly loops: Loop[] = [];
  readonly solves: Solve[] = [];
  readonly works: Work[] = [];
  /** Those that scatters add to, by name. */
  readonly tables = new Map<string, Table>();
  /** The fields whose values differ from one time to another. */
  readonly changing: Set<number>;

  constructor(private readonly extension: Extension) {
    this.changing = new Set(fusionOf(extension.forward).run.writes);
  }

  /** Gives its index. */
  sweep(stages: readonly Stage[], rounds: number): number {
    this.loops.push({ kind: 'loop', rounds, every: 1, body: stages, monitors: [] });
    return fusionOf(this.extension.forward).sweeps.length + this.loops.length - 1;
  }

  part(transpose: Transpose, times: number): Part {
    const { forward, fields } = this.extension;
    const read = new Set(cellsIn(transpose.flatMap(rootsOf)).map(({ field }) => field));
    const back = transpose.map((task): Task => {
      if ('couplings' in task) return this.solves[this.solves.push(task) - 1]!;
      if (!('table' in task))
        return this.sweep(
          task.map((stage) => this.fitted(stage)),
          times,
        );
      const table = this.tables.get(task.table.name) ?? task.table;
      this.tables.set(table.name, table);
      return { ...task, table, access: accessOf({ ...forward, fields }, rootsOf(task)) };
    });
    return { needs: [...read].filter((field) => this.changing.has(field)), back };
  }

  /** For one of a sweep's stages. */
  stage(stage: Stage, transpose: Transpose, { stages, rounds, index }: PlannedSweep): Part {
    const recording = withResiduals(this.extension, stage, transpose, this.changing);
    if (!recording) {
      return {
        ...this.part(transpose, rounds),
        forward: stages.length === 1 && stages[0] === stage ? index : this.sweep([stage], rounds),
      };
    }
    const { back } = this.part(recording.transpose, rounds);
    const read = new Set(cellsIn(transpose.flatMap(rootsOf)).map(({ field }) => field));
    const madeFrom = [...read].filter((field) => this.changing.has(field));
    return {
      back,
      needs: recording.fields,
      madeFrom,
      forward: this.sweep([recording.stage], rounds),
    };
  }

  work<More>(parts: readonly Part[], times: number, more: More): Work & More {
    const length = parts.reduce((sum, { needs }) => sum + needs.length, 0);
    const work = { ...more, parts, length, times };
    this.works.push(work);
    return work;
  }

  /** A cotangent lives only where its field does. */
  private fitted(stage: Stage): Stage {
    const updates = stage.updates.map(({ field, value }) => {
      const { within } = this.extension.fields[field]!;
      return {
        field,
        value: within ? select(isWithin(within), value, constant(value.type, 0)) : value,
      };
    });
    return { ...stage, updates };
  }
}
