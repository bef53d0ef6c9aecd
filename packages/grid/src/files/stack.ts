import { dirname } from 'node:path';
import { copyGrid } from '../memory/transfer.js';
import { selectAxes } from '../model/geometry.js';
import type { GridOutput } from '../model/grid.js';
import type { CreateOptions } from '../model/options.js';
import { axesOf, axisView } from '../model/views.js';
import { scratchGrid } from '../storage/scratch-grid.js';
import { withdraw, type Staging } from '../storage/staging.js';
import { createStaged, outputOf } from './create.js';
import { sliceTypeOf } from './figures.js';
import { earlierFiles } from './numbered.js';
import { fillPlaceholder } from './placeholder.js';

/** One file for each slice along z. They are all written when the whole grid is known. */
export async function createStack(pattern: string, options: CreateOptions): Promise<GridOutput> {
  const axes = axesOf(options);
  const zAxis = axes.indexOf('z');
  const otherAxes = [...options.shape.keys()].filter((axis) => axis !== zAxis);
  const pick = (values: readonly number[]): number[] => otherAxes.map((axis) => values[axis] ?? 1);
  const { metadata = {} } = options;
  const { yDown, pixelType } = metadata;
  const sliceOptions: CreateOptions = {
    ...options,
    shape: pick(options.shape),
    storedType: sliceTypeOf(options),
    metadata: { axes: axes.replace('z', ''), ...selectAxes(metadata, otherAxes), yDown, pixelType },
  };
  const depth = options.shape[zAxis] ?? 1;
  const { strays } = await earlierFiles(pattern, 'z', (z) => z < depth, options.overwrite);
  const staged: Staging[] = [];
  const createSlice = (z: number): Promise<GridOutput> =>
    createStaged(
      fillPlaceholder(pattern, 'z', z),
      sliceOptions,
      async (slice) => void staged.push(slice),
    );
  await (await createSlice(0)).abort();

  const volume = await scratchGrid(options, dirname(fillPlaceholder(pattern, 'z', 0)));
  async function finish(): Promise<void> {
    for (let z = 0; z < depth; z++) {
      await using slice = await createSlice(z);
      await copyGrid(
        axisView(
          volume,
          otherAxes,
          options.shape.map(() => z),
        ),
        slice,
      );
      await slice.commit();
    }
  }
  // No slice appears until all are written, so that a full disk leaves the earlier stack whole.
  async function publish(): Promise<void> {
    for (const path of strays) await withdraw(path);
    for (const slice of staged) await slice.publish();
  }
  async function discard(): Promise<void> {
    for (const slice of staged) await slice.discard();
  }
  return outputOf(
    { grid: { ...volume, name: pattern }, finish, close: volume.close },
    publish,
    discard,
  );
}
