/** A fit between two iterations, as a Zarr group. One that is resumed goes on to the same bits. */
import {
  arrayGrid,
  copyGrid,
  createGroup,
  openGroup,
  readAll,
  type CellArray,
  type Group,
  type ReadableGrid,
} from '@halocline/grid';
import { range } from '../../ir/space.js';
import { CheckpointError } from '../checkpoint/errors.js';
import { fingerprintOf, partialSums } from '../checkpoint/fingerprint.js';
import type { Block, Pair, Search } from './lbfgs.js';
import type { FitOptions } from './options.js';
import type { Session } from './session.js';

export interface FitState {
  readonly search: Search;
  readonly history: readonly number[];
}

interface Manifest extends Pick<Search, 'scales' | 'unit'> {
  readonly format: 1;
  /** All that decides the answer but the number of iterations. */
  readonly identity: Readonly<Record<string, string>>;
  readonly history: readonly number[];
  readonly pairs: number;
}

const ATTRIBUTE = 'halocline_fit';

export class FitCheckpoint {
  private saved: FitState | undefined;

  private constructor(
    private readonly path: string,
    private readonly identity: Manifest['identity'],
    private readonly existing: Group | undefined,
    private readonly isLeader: boolean,
  ) {}

  /** Fails before the fit if the path is bad, or holds what this fit may not replace. */
  static async open(
    { problem, ranks }: Session,
    options: FitOptions,
    blocks: readonly Block[],
    start: Float64Array,
  ): Promise<FitCheckpoint> {
    const { path, resume } = options.checkpoint!;
    if (ranks.isLeader) await (await createGroup(path)).abort();
    await ranks.meet();
    const existing = await openGroup(path);
    if (existing && (existing.attributes[ATTRIBUTE] as Manifest | undefined)?.format !== 1) {
      throw new CheckpointError(
        `${path} holds something other than a fit. Give \`checkpoint.path\` another path.`,
      );
    }
    if (existing && !resume && !options.overwrite) {
      throw new CheckpointError(
        `${path} holds a fit. Use \`checkpoint.resume: true\` to go on from it, or \`overwrite: true\` to replace it.`,
      );
    }
    const { batch, inputs, objective, unknowns } = problem;
    const grids: (readonly [string, ReadableGrid])[] = [
      ['the starting values', arrayGrid(start, [start.length])],
      ...inputs.inputs.map(
        ({ selection, grid }) => [`the input for ${selection.name}`, grid] as const,
      ),
      ...objective.data.map(([name, grid]) => [`the data for ${name}`, grid] as const),
    ];
    const identity: Record<string, string> = {
      ...batch.identity,
      steps: `${batch.model.run.rounds}`,
      'the list of unknowns': unknowns.map(({ name }) => name).join(),
      'the list of bounds': blocks.map(({ low, high }) => `${low}..${high}`).join(),
      'the objective': objective.terms.map(({ of }) => of).join(' + '),
    };
    for (const [name, grid] of grids)
      identity[name] = fingerprintOf(grid, [await partialSums(grid, 0, 1)]);
    return new FitCheckpoint(path, identity, resume ? existing : undefined, ranks.isLeader);
  }

  async resume(): Promise<FitState | undefined> {
    const { existing, identity, path } = this;
    if (!existing) return undefined;
    const { scales, unit, history, ...manifest } = existing.attributes[ATTRIBUTE] as Manifest;
    const keys = new Set([...Object.keys(identity), ...Object.keys(manifest.identity)]);
    const changed = [...keys].filter((key) => identity[key] !== manifest.identity[key]);
    if (changed.length > 0) {
      throw new CheckpointError(
        `The checkpoint ${path} is of another fit, which differs in: ${changed.join(', ')}.\n` +
          '  Resume with what it began with, or give `checkpoint.path` another path.',
      );
    }
    const read = async <Cells>(name: string): Promise<Cells> => {
      await using array = await existing.openArray(name);
      return (await readAll(array)) as Cells;
    };
    const pairs: Pair[] = [];
    for (const index of range(manifest.pairs)) {
      pairs.push({ step: await read(`step_${index}`), change: await read(`change_${index}`) });
    }
    const [at, gradient] = [
      await read<Float64Array>('unknowns'),
      await read<Float64Array>('gradient'),
    ];
    const point = { at, gradient, value: history.at(-1)! };
    return (this.saved = { search: { point, scales, unit, pairs }, history });
  }

  async save(state: FitState): Promise<void> {
    if (!this.isLeader || state === this.saved) return;
    const { point, scales, unit, pairs } = state.search;
    const { identity } = this;
    const manifest: Manifest = {
      format: 1,
      identity,
      scales,
      unit,
      history: state.history,
      pairs: pairs.length,
    };
    await using group = await createGroup(this.path);
    group.setAttributes({ [ATTRIBUTE]: manifest });
    const arrays: [string, CellArray][] = [
      ['unknowns', point.at],
      ['gradient', point.gradient],
      ...pairs.flatMap(({ step, change }, index): [string, CellArray][] => [
        [`step_${index}`, step],
        [`change_${index}`, change],
      ]),
    ];
    for (const [name, cells] of arrays) {
      const grid = arrayGrid(cells, [cells.length]);
      await copyGrid(grid, await group.createArray(name, grid));
    }
    await group.commit();
    this.saved = state;
  }
}
