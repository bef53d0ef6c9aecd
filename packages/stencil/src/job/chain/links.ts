/** A chain's stencils, and which of a job's params and files belong to each. */
import { extname } from 'node:path';
import { SPACING_NAMES } from '../../language/analysis/constants.js';
import { StencilError } from '../../language/file/site.js';
import type { Stencil } from '../../language/file/stencil.js';
import { listOf, suggest } from '../../language/file/wording.js';
import { resolveStencil, type StencilSource } from '../load.js';
import type { JobOptions, NamedPath, StencilOptions } from '../options.js';

/** One stencil, or a chain: several that run in order, each one's first field feeding the next. */
export type Stencils = StencilSource | readonly StencilSource[];

export interface Loaded {
  readonly source: StencilSource;
  readonly stencil: Stencil;
}

/** A stencil of a chain, with its part of the options. A lone stencil is a chain of one. */
export interface Link extends Loaded {
  readonly index: number;
  readonly isLast: boolean;
  /** Its `vary` is that of the earlier links too, since each of their members goes through it. */
  readonly options: JobOptions;
  /** Its own among the varied params, from the names that they were given by to its own. */
  readonly varied: ReadonlyMap<string, string>;
}

export async function loadChain(stencils: Stencils, options: StencilOptions): Promise<Loaded[]> {
  const sources = ([] as StencilSource[]).concat(stencils);
  if (sources.length === 0) throw new StencilError('A chain needs at least one stencil.');
  const isKernel = (source: StencilSource): boolean => /\.cl$/i.test(String(source));
  const chain: Loaded[] = [];
  for (const source of sources) {
    const halo = isKernel(source) || !sources.some(isKernel) ? options.halo : undefined;
    chain.push({ source, stencil: await resolveStencil(source, { halo }) });
  }
  return chain;
}

const paramsOf = ({ definition }: Stencil): string[] => Object.keys(definition.params ?? {});

/** The links that a name such as `sigma`, `gaussian.sigma` or `2.sigma` is for, and the name within them. */
function ownersOf(
  chain: readonly Loaded[],
  given: string,
  kind: string,
  namesIn: (stencil: Stencil, index: number) => readonly string[],
): { owners: number[]; name: string } {
  const names = chain.map(({ stencil }) => stencil.name);
  const all = [...chain.keys()];
  const [, prefix, name = given] = /^(.+)\.([^.]+)$/.exec(given) ?? [];
  if (prefix !== undefined) {
    const owners = all.filter((index) => [names[index], String(index + 1)].includes(prefix));
    if (owners.length > 0) return { owners, name };
    throw new StencilError(`No stencil is called ${prefix}. ${suggest(prefix, names, 'stencils')}`);
  }
  if (chain.length === 1) return { owners: all, name };
  const known = all.map((index) => namesIn(chain[index]!.stencil, index));
  const owners = all.filter((index) => known[index]!.includes(name.replace(/\[.*/, '')));
  if (owners.length === 1) return { owners, name };
  if (owners.length > 1) {
    const labelOf = (index: number): string | number =>
      names.indexOf(names[index]!) === names.lastIndexOf(names[index]!) ? names[index]! : index + 1;
    const choices = owners.map((index) => `${labelOf(index)}.${name}`);
    throw new StencilError(
      `More than one stencil has the ${kind} ${name}. Say which: ${listOf(choices, 'or')}.`,
    );
  }
  if (kind === 'param' && ['seed', ...SPACING_NAMES].includes(name)) return { owners: all, name };
  throw new StencilError(
    `None of ${listOf(names, 'and')} has the ${kind} ${name}. ${suggest(name, known.flat(), `${kind}s`)}`,
  );
}

/** In a chain, a count of steps is for the one stencil that states its own. */
function stepsOf(chain: readonly Loaded[], steps: number | undefined): (number | undefined)[] {
  const stepping = chain.filter(({ stencil }) => stencil.definition.steps !== undefined);
  if (steps === undefined || chain.length === 1) return [steps];
  if (stepping.length === 1) return chain.map((link) => (link === stepping[0] ? steps : undefined));
  const { name } = (stepping[0] ?? chain[0]!).stencil;
  throw new StencilError(
    `Say which stencil takes ${steps} steps, as in --set ${name}.steps=${steps}.`,
  );
}

/** Each earlier link has a checkpoint beside the job's own. */
function checkpointPathOf(path: string, index: number): string {
  const plain = path.replace(/[\\/]+$/, '');
  const extension = extname(plain);
  return `${plain.slice(0, plain.length - extension.length)}.${index + 1}${extension}`;
}

/** @throws {@link StencilError} for a name that fits no stencil, or several. */
export function linksOf(chain: readonly Loaded[], options: JobOptions): Link[] {
  const steps = stepsOf(chain, options.steps);
  const params = chain.map((): Record<string, number | string> => ({}));
  for (const [given, value] of Object.entries(options.params ?? {})) {
    const { owners, name } = ownersOf(chain, given, 'param', paramsOf);
    for (const index of owners) {
      const isCount = given.endsWith('.steps') && !paramsOf(chain[index]!.stencil).includes(name);
      if (isCount) steps[index] = Number(value);
      else params[index]![name] = value;
    }
  }
  const varied = Object.entries(options.vary ?? {}).map(([given, values]) => {
    const { owners, name } = ownersOf(chain, given, 'param', paramsOf);
    if (!owners.some((index) => Object.hasOwn(params[index]!, name)))
      return { given, values, owners, name };
    throw new StencilError(`${given} is both set and varied. Leave one of them out.`);
  });
  const inputs = chain.map((): NamedPath[] => []);
  const startable = ({ definition: { fields, tables = {} } }: Stencil, index: number): string[] => [
    ...Object.keys(fields).slice(index === 0 ? 0 : 1),
    ...Object.keys(tables),
  ];
  for (const { name: given, path } of options.inputs ?? []) {
    const { owners = [0], name = undefined } =
      given === undefined ? {} : ownersOf(chain, given, 'field or table', startable);
    for (const index of owners) inputs[index]!.push({ name, path });
  }

  const { checkpoint } = options;
  return chain.map((loaded, index) => {
    const isLast = index === chain.length - 1;
    const soFar = varied.filter(({ owners }) => owners[0]! <= index);
    const own = soFar.filter(({ owners }) => owners.includes(index));
    return {
      ...loaded,
      index,
      isLast,
      varied: new Map(own.map(({ given, name }) => [given, name])),
      options: {
        ...options,
        steps: steps[index],
        params: params[index],
        vary: Object.fromEntries(soFar.map(({ given, values }) => [given, values])),
        inputs: inputs[index],
        ...(index > 0 && { shape: undefined }),
        ...(!isLast && {
          outputs: [],
          outEvery: undefined,
          like: undefined,
          checkpoint: checkpoint && {
            ...checkpoint,
            path: checkpointPathOf(checkpoint.path, index),
          },
        }),
      },
    };
  });
}
