/** Keeps what a job writes off its other outputs, and off what it reads. */
import { resolve, sep } from 'node:path';
import { overwrites } from '@halocline/grid';
import { StencilError } from '../language/file/site.js';
import type { Stencil } from '../language/file/stencil.js';
import type { StencilSource } from './load.js';
import type { JobOptions } from './options.js';

export function pathsWritten({ outputs = [], checkpoint }: JobOptions): string[] {
  return [...outputs, ...(checkpoint ? [checkpoint] : [])].map(({ path }) => path);
}

function pathsRead(
  source: StencilSource,
  stencil: Stencil,
  { inputs = [], like }: JobOptions,
): string[] {
  const { tables = {}, kernel } = stencil.definition;
  const named = [...Object.values(tables), ...(kernel ? [kernel] : [])].flatMap((entry) =>
    typeof entry === 'string' ? entry : 'file' in entry ? (entry.file ?? []) : [],
  );
  return [
    ...inputs.map(({ path }) => path),
    ...[source, like].filter((path) => typeof path === 'string'),
    ...named.map((file) => resolve(stencil.directory, file)),
  ];
}

/** A checkpoint or a Zarr output replaces its folder, with whatever else is on its way there. */
export function checkPathsApart(options: JobOptions): void {
  const paths = pathsWritten(options);
  for (const [index, outer] of paths.entries()) {
    const inner = paths.find(
      (path, other) => other !== index && (resolve(path) + sep).startsWith(resolve(outer) + sep),
    );
    if (inner === undefined) continue;
    const fault =
      resolve(inner) === resolve(outer)
        ? 'is named for two outputs'
        : `lies inside ${outer}, which the run replaces`;
    throw new StencilError(`${inner} ${fault}. Give each its own path.`);
  }
}

/** The job's own inputs that it will write over. Without `overwrite`, one is an error. */
export async function overwrittenInputs(
  source: StencilSource,
  stencil: Stencil,
  options: JobOptions,
): Promise<Set<string>> {
  const lost = new Set<string>();
  const outputs = pathsWritten(options);
  for (const input of pathsRead(source, stencil, options)) {
    if (!(await overwrites(outputs, input))) continue;
    lost.add(input);
    for (const output of options.overwrite ? [] : outputs) {
      if (!(await overwrites(output, input))) continue;
      throw new StencilError(
        `Writing ${output} would destroy the input ${input}. Choose another path, or use \`overwrite: true\`.`,
      );
    }
  }
  return lost;
}
