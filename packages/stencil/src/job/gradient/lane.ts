/** Devices and ranks that take one member's gradient together. */
import {
  arrayGrid,
  arrayTypeOf,
  cellCount,
  scratchGrid,
  wholeBox,
  type Box,
  type CellArray,
  type WritableGrid,
} from '@halocline/grid';
import type { Context } from '@halocline/core';
import type { Model } from '../../ir/model.js';
import { StencilError } from '../../language/file/site.js';
import { Reversal, type Cotangents } from '../../runtime/adjoint/reversal.js';
import type { Watch } from '../../runtime/adjoint/way-back.js';
import type { RunState } from '../../runtime/state.js';
import type { Member } from '../batch/members.js';
import type { Communicator } from '../communicator.js';
import { hasConverged, notConverged, shortfallOf } from '../convergence.js';
import { planningOptionsOf, resultOf } from '../execution.js';
import { asTarget } from '../views.js';
import { nonFiniteTerm } from './errors.js';
import type { NamedValues } from './options.js';
import { withZeroPadding } from './padding.js';
import type { Case, Problem } from './problem.js';

/** What one member adds to the objective and its gradient. It is plain data, for other ranks. */
export interface Contribution {
  readonly value: number;
  readonly steps: number;
  /** By the model's index, with their padding, and still to be multiplied by `scale`. */
  readonly fields: ReadonlyMap<number, CellArray>;
  readonly params: ReadonlyMap<string, number>;
  readonly tables: ReadonlyMap<string, Float64Array>;
  readonly scale: number;
  readonly grid: Pick<Model, 'shape' | 'padding' | 'reversed'>;
}

type Seeds = Map<string, Float64Array>;

export class Lane {
  private reversal: Reversal | undefined;
  /** Of its earlier reversals. */
  private spent = 0;

  constructor(
    private readonly problem: Problem,
    private readonly contexts: readonly Context[],
    private readonly ranks: Communicator,
  ) {}

  get seconds(): number {
    return this.spent + (this.reversal?.seconds ?? 0);
  }

  /** @param watchOf Of the way forwards, and of the way back. */
  async take(
    member: Member,
    own: Case,
    watchOf: (isBack: boolean) => Watch,
  ): Promise<Contribution> {
    const { forward, cotangents, activity } = own.program;
    try {
      const reversal = await this.reversalFor(own);
      const state = await reversal.forward({ ...own, name: member.name }, watchOf(false));
      this.checkConverged(member, forward, state);
      const { value, seeds } = await this.judge(member, await this.valuesOf(forward, state));
      const scale = scaleOf(seeds);
      const { params, tables } = await reversal.backward(
        this.cotangentsOf(forward, seeds, 1 / scale),
        own.params,
        watchOf(true),
      );
      const fields = new Map<number, CellArray>();
      for (const field of activity.question.unknowns.fields.filter((each) =>
        cotangents.has(each),
      )) {
        const cells = new (arrayTypeOf(forward.real))(cellCount(forward.shape));
        await this.download(cotangents.get(field)!, arrayGrid(cells, forward.shape));
        fields.set(field, cells);
      }
      const { shape, padding, reversed } = forward;
      return {
        value,
        steps: state.step,
        fields,
        params,
        tables,
        scale,
        grid: { shape, padding, reversed },
      };
    } catch (error) {
      // Orders may be left half done.
      await this.close();
      throw error;
    }
  }

  /** The starting values of some fields, as their inputs and `init` give them. */
  async start(own: Case, targets: ReadonlyMap<number, WritableGrid>): Promise<void> {
    await (await this.reversalFor(own)).load(own);
    for (const [field, target] of targets)
      await this.download(field, asTarget(own.program.forward, target));
  }

  async close(): Promise<void> {
    const { reversal } = this;
    [this.spent, this.reversal] = [this.seconds, undefined];
    await reversal?.close();
  }

  private async reversalFor({ program, tables }: Case): Promise<Reversal> {
    const { options } = this.problem;
    if (this.reversal?.program !== program) await this.close();
    const planning = planningOptionsOf(program.forward, options);
    const { ranks } = this;
    this.reversal ??= await Reversal.open(
      this.contexts,
      program,
      {
        ...planning,
        onBuild: options.onBuild,
        openScratch: (grid) => scratchGrid(grid, planning.limits.scratch.name),
        checkFinite: options.checkFinite,
        stopsIfUnmet: options.requireConverged !== false,
        agree: ranks.size > 1 ? (numbers) => ranks.greatest(numbers) : undefined,
        interrupt: ranks.size > 1 ? undefined : options.signal,
      },
      ranks,
    );
    await this.reversal.refresh(tables);
    return this.reversal;
  }

  private checkConverged({ name }: Member, model: Model, state: RunState): void {
    const { options, shape } = this.problem;
    if (options.requireConverged === false || hasConverged(model, state) !== false) return;
    const work = {
      effort: { seconds: this.seconds, steps: state.step },
      executor: { chunks: 1, timings: undefined },
    };
    const shortfall = (name ? `in ${name}, ` : '') + shortfallOf(model, state);
    throw notConverged(model, shortfall, resultOf(model, state, work, options, shape));
  }

  /** Every rank gets the whole of a field that they share. */
  private async download(field: number, target: WritableGrid): Promise<void> {
    if (this.ranks.size === 1) return this.reversal!.store(new Map([[field, target]]));
    const pieces: { box: Box; cells: CellArray }[] = [];
    const write: WritableGrid['write'] = async (box, ...source) => {
      const cells = new (arrayTypeOf(target.type))(cellCount(box.size));
      await arrayGrid(cells, box.size).write(wholeBox(box.size), ...source);
      pieces.push({ box, cells });
    };
    await this.reversal!.store(new Map([[field, { ...target, write }]]));
    for (const { box, cells } of (await this.ranks.gather(pieces)).flat())
      await target.write(box, cells);
  }

  private async valuesOf(
    model: Model,
    { monitors, scalars, records }: RunState,
  ): Promise<NamedValues> {
    const { objective, shape } = this.problem;
    const values = new Map<string, number | CellArray>();
    for (const [name, subject] of objective.subjects) {
      if (subject.kind === 'scalar') {
        values.set(name, scalars[subject.index]!);
      } else if (subject.kind === 'field') {
        const [{ fields }, length] = [subject.selection, cellCount(shape)];
        const cells = new (arrayTypeOf(model.real))(length * fields.length);
        for (const [component, field] of fields.entries()) {
          const own = cells.subarray(component * length, (component + 1) * length);
          await this.download(field, asTarget(model, arrayGrid(own, shape)));
        }
        values.set(name, cells);
      } else if (subject.kind === 'probe') {
        const { columns, values: rows } = records[name]!;
        values.set(
          name,
          rows.filter((_, index) => index % columns.length > 0),
        );
      } else {
        values.set(name, monitors[name]!);
      }
    }
    return Object.fromEntries(values);
  }

  private async judge(
    { index, params, name: member }: Member,
    values: NamedValues,
  ): Promise<{ value: number; seeds: Seeds }> {
    const seeds: Seeds = new Map();
    let total = 0;
    for (const term of this.problem.objective.terms) {
      const shown = Object.fromEntries(term.of.map((name) => [name, values[name]!]));
      const { value, cotangents } = { ...(await term.evaluate(shown, { index, params })) };
      if (typeof value !== 'number' || Object(cotangents) !== cotangents) {
        throw new StencilError("The objective's evaluate must give { value, cotangents }.");
      }
      if (!Number.isFinite(value)) throw nonFiniteTerm(term.of, value, member);
      total += value;
      for (const [name, given] of Object.entries(cotangents)) {
        const [seed, own] = [
          typeof given === 'number' ? [given] : given,
          term.of.includes(name) ? values[name] : undefined,
        ];
        const length = typeof own === 'number' ? 1 : own?.length;
        if (seed?.length !== length) {
          const wanted = own === undefined ? 'it is not among its `of`' : `${length} are needed`;
          throw new StencilError(
            `The objective gives ${seed?.length} cotangents for ${name}, but ${wanted}.`,
          );
        }
        const sums = seeds.get(name) ?? new Float64Array(seed.length);
        for (let cell = 0; cell < sums.length; cell++) sums[cell]! += seed[cell]!;
        seeds.set(name, sums);
      }
    }
    return { value: total, seeds };
  }

  private cotangentsOf(model: Model, seeds: Seeds, scale: number): Cotangents {
    const { objective, shape } = this.problem;
    const padded = new Map<number, CellArray>();
    const [monitors, scalars] = [new Map<string, number>(), new Map<number, number>()];
    const probes = new Map<string, Float64Array>();
    for (const [name, subject] of objective.subjects) {
      const seed = seeds.get(name) ?? new Float64Array(subject.kind === 'field' ? 0 : 1);
      if (subject.kind === 'scalar') scalars.set(subject.index, scale * seed[0]!);
      else if (subject.kind === 'monitor') monitors.set(name, scale * seed[0]!);
      else if (subject.kind === 'probe')
        probes.set(
          name,
          seed.map((value) => scale * value),
        );
      if (subject.kind !== 'field' || seed.length === 0) continue;
      for (const [component, field] of subject.selection.fields.entries()) {
        const cells = withZeroPadding(model, seed.subarray(component * cellCount(shape)), scale);
        padded.get(field)?.forEach((value, cell) => (cells[cell]! += value));
        padded.set(field, cells);
      }
    }
    const fields = new Map(
      [...padded].map(([field, cells]) => [field, arrayGrid(cells, model.shape)]),
    );
    return { fields, monitors, scalars, probes };
  }
}

/** A power of two near the largest seed. Dividing by it changes no digit, and keeps faint data from underflow. */
function scaleOf(seeds: Seeds): number {
  let largest = 0;
  for (const seed of seeds.values()) {
    for (let cell = 0; cell < seed.length; cell++)
      largest = Math.max(largest, Math.abs(seed[cell]!));
  }
  return largest > 1e-300 && largest < 1e300 ? 2 ** Math.round(Math.log2(largest)) : 1;
}
