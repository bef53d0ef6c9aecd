/** Files for unknowns that are arrays: their gradients, or their fitted values. */
import {
  arrayGrid,
  axesOf,
  cellCount,
  copyGrid,
  createGrid,
  mergeGeometry,
  type CreateOptions,
  type GridOutput,
} from '@halocline/grid';
import { StencilError } from '../../language/file/site.js';
import { listOf } from '../../language/file/wording.js';
import type { Cleanup } from '../cleanup.js';
import { Communicator } from '../communicator.js';
import { Conversion } from '../conversion.js';
import { outputMetadata } from '../geometry.js';
import { warn } from '../load.js';
import type { Problem } from './problem.js';
import { sliceOf, type Unknown } from './unknowns.js';

async function describe(
  problem: Problem,
  unknown: Unknown,
): Promise<Pick<CreateOptions, 'shape' | 'metadata'>> {
  if (unknown.kind !== 'field') return { shape: unknown.kind === 'table' ? unknown.shape : [1] };
  const { shape, inputs, batch, options } = problem;
  const { selection, batch: further } = unknown;
  const all = await outputMetadata(
    { ...batch, varied: [], shape: inputs.batch },
    inputs.metadata,
    shape,
    options.like,
  );
  if (!selection.hasComponents && cellCount(further) === cellCount(inputs.batch)) {
    return { shape: [...shape, ...inputs.batch], metadata: all };
  }
  const space = axesOf({ shape: [...shape, ...inputs.batch], metadata: all }).slice(
    0,
    shape.length,
  );
  const { yDown, headers } = all;
  return {
    shape: [...shape, ...(selection.hasComponents ? [selection.fields.length] : []), ...further],
    metadata: mergeGeometry(
      {
        axes: space + (selection.hasComponents ? 'c' : '') + 'uvw'.slice(0, further.length),
        yDown,
        headers,
      },
      all,
    ),
  };
}

type Arrays = Record<string, Float32Array | Float64Array>;

/** Opens the files, so that a bad path fails before the run. The result writes a vector of the unknowns. */
export async function openOutputs(
  problem: Problem,
  ranks: Communicator,
  cleanup: Cleanup,
): Promise<(vector: Float64Array) => Promise<Arrays>> {
  const { options, batch } = problem;
  const { outputs = [], outType: storedType, picture, overwrite, rescale } = options;
  const type = batch.model.real;
  const unknowns = problem.unknowns.filter(({ kind }) => kind !== 'param');
  const files: { name: string; file: GridOutput; conversion: Conversion }[] = [];
  for (const { name = unknowns[0]?.name, path } of outputs) {
    const unknown = unknowns.find((each) => each.name === name);
    if (!unknown) {
      const names = unknowns.map((each) => each.name);
      throw new StencilError(
        `${path} cannot be written: an output holds a field or a table that is an unknown, ` +
          (names.length > 0
            ? `such as ${listOf(names, 'or')}.`
            : 'and there is none. Those of params are in the result.'),
      );
    }
    if (!ranks.isLeader) continue;
    const description = await describe(problem, unknown);
    const arrayName = unknown.name;
    const file = await createGrid(path, {
      ...description,
      type,
      storedType,
      picture,
      overwrite,
      arrayName,
    });
    cleanup.defer(() => file.abort());
    files.push({ name: unknown.name, file, conversion: new Conversion(path, type, rescale) });
  }

  return async (vector) => {
    const Reals = type === 'f64' ? Float64Array : Float32Array;
    const arrays = Object.fromEntries(
      unknowns.map((each) => [each.name, new Reals(sliceOf(vector, each))]),
    );
    for (const { name, file, conversion } of files) {
      await copyGrid(
        arrayGrid(arrays[name]!, file.shape),
        storedType ? conversion.into(file, storedType) : file,
      );
    }
    for (const { file, conversion } of files) {
      await file.commit();
      const loss = await conversion.loss(new Communicator());
      if (loss) warn(options, loss);
    }
    await ranks.meet();
    return arrays;
  };
}
