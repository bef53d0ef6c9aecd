/** The files of `runEach`, and the paths that each one's run has. */
import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { GridInputError, listGrids, overwrites, type ListedGrid } from '@halocline/grid';
import { StencilError } from '../../language/file/site.js';
import { firstMatchOf } from '../batch/member-files.js';
import type { EachOptions, JobOptions, NamedPath } from '../options.js';
import { pathsWritten } from '../paths.js';

const NAME = '{name}';

/** A list is what a shell makes of a pattern, so a folder in it is one grid, as a DICOM series is. */
async function listed(each: EachOptions['each']): Promise<ListedGrid[]> {
  const paths = [each].flat();
  const files = await Promise.all(paths.map((path) => listGrids(path, paths.length === 1)));
  return files.flat();
}

export function optionsFor<Options extends JobOptions>(
  { path, name }: ListedGrid,
  options: Options,
): Options {
  const { inputs = [], outputs = [], like, checkpoint } = options;
  const fill = (pattern: string): string => pattern.replaceAll(NAME, () => name);
  const filled = <Named extends NamedPath>(named: Named): Named => ({
    ...named,
    path: fill(named.path),
  });
  return {
    ...options,
    inputs: [{ path }, ...inputs.map(filled)],
    outputs: outputs.map(filled),
    like: like && fill(like),
    checkpoint: checkpoint && filled(checkpoint),
  };
}

/** Fails unless every file's results have a place of their own. */
export async function filesOf(options: EachOptions): Promise<ListedGrid[]> {
  const shared = pathsWritten(options).find((path) => !path.includes(NAME));
  if (shared !== undefined) {
    throw new StencilError(
      `Every file's result would replace ${shared}. Put {name} in that path, as in 'out/{name}.png'.`,
    );
  }
  const files = await listed(options.each);
  const inputs = new Set(files.map(({ path }) => resolve(path)));
  const owners = new Map<string, string>();
  for (const file of files) {
    for (const output of pathsWritten(optionsFor(file, options))) {
      const owner = owners.get(resolve(output));
      if (owner !== undefined && owner !== file.path) {
        throw new StencilError(
          `${owner} and ${file.path} would both be written to ${output}. Rename one, or run them apart.`,
        );
      }
      owners.set(resolve(output), file.path);
      const isOwn = await overwrites(output, file.path);
      const isAnother = inputs.has(resolve(output)) || firstMatchOf(resolve(output), inputs);
      if (isOwn ? options.overwrite : !isAnother) continue;
      throw new StencilError(
        `Writing ${output} would destroy an input. Choose another folder` +
          (isOwn ? ', or use `overwrite: true`.' : '.'),
      );
    }
  }
  return files;
}

/** A folder of results is part of the job, and with {name} there may be one for each file. */
export async function makeFolders(options: JobOptions): Promise<void> {
  for (const path of pathsWritten(options)) {
    await mkdir(dirname(path), { recursive: true }).catch((cause: NodeJS.ErrnoException) => {
      throw new GridInputError(`Cannot create the folder ${dirname(path)} (${cause.code}).`, {
        cause,
      });
    });
  }
}
