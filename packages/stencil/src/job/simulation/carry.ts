/** Takes a run's fields and state from one program to another. */
import { allocateGrid, type MemoryGrid, type ReadableGrid } from '@halocline/grid';
import type { Model } from '../../ir/model.js';
import { StencilError } from '../../language/file/site.js';
import type { Driver } from '../../runtime/drive/driver.js';
import { recordColumns } from '../../runtime/drive/recorder.js';
import type { MemberStart } from '../../runtime/state.js';
import { asSource, asTarget, unpaddedShape } from '../views.js';

/** Where the padding changes, it is filled anew, as it is from an input. */
export async function carryOver(driver: Driver, to: Model): Promise<Omit<MemberStart, 'row'>> {
  const { model: from, firstState: state } = driver;
  for (const [name, { length }] of recordColumns(to)) {
    const { columns, values } = state.records[name]!;
    if (length === columns.length || values.length === 0) continue;
    throw new StencilError(
      `These params give the probe ${name} another number of points than its rows so far have. Restart first.`,
    );
  }
  const keepsPadding = JSON.stringify(from.padding) === JSON.stringify(to.padding);
  const shape = keepsPadding ? from.shape : unpaddedShape(from);
  const grids = from.fields.flatMap(({ type, isHidden }, field): [number, MemoryGrid][] =>
    isHidden ? [] : [[field, allocateGrid({ shape, type })]],
  );
  await driver.store([
    new Map(grids.map(([field, grid]) => [field, keepsPadding ? grid : asTarget(from, grid)])),
  ]);
  const sources = grids.map(([field, grid]): [number, ReadableGrid] => [
    field,
    keepsPadding ? grid : asSource(to, grid),
  ]);
  return { sources: new Map(sources), state };
}
