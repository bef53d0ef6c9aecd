import type { Colormap, ElementType } from '@halocline/grid';
import type { NamedPath } from '@halocline/stencil';
import { Option } from 'commander';
import * as values from './values.js';

// Each group of options stands beside the type of what it parses to.

export function option(
  flags: string,
  description: string,
  parse?: (text: string, earlier: never) => unknown,
): Option {
  const created = new Option(flags, description);
  return parse ? created.argParser(parse as (text: string, earlier: unknown) => unknown) : created;
}

export function under(heading: string, ...group: Option[]): readonly Option[] {
  return group.map((member) => member.helpGroup(`${heading}:`));
}

export const json = option('--json', 'print the result, or the error, as one JSON object');

const axes = (): Option =>
  option(
    '--axes <letters>',
    "name the file's axes as NumPy or nibabel list them, as in xyz or tyx",
  );

export interface StencilFlags {
  readonly in?: readonly NamedPath[];
  readonly axes?: string;
  readonly shape?: readonly number[];
  readonly steps?: number;
  readonly set?: readonly values.Assignment[];
  readonly vary?: readonly values.Variation[];
  readonly halo?: number;
}

export const stencil = under(
  'The problem',
  option(
    '--in <[field=]path>',
    'start a field, by default the first, or replace a table, from a file; repeatable',
    values.repeated(values.namedPath),
  ),
  axes(),
  option('--shape <sizes>', "the grid's size, x first, as in 256x256x128", values.sizes),
  option('--steps <n>', 'the number of steps, in all', values.wholeNumberFrom(0)),
  option('--set <param=value>', 'set a param; repeatable', values.repeated(values.assignment)),
  option(
    '--vary <param=values>',
    'run a batch over values, as in 1,2,5 or 0..1:11; repeatable',
    values.variation,
  ),
  option('--halo <n>', 'the halo of a hand-written .cl kernel', values.wholeNumberFrom(0)),
);

export interface PageFlags {
  readonly port?: number;
  readonly browser: boolean;
}

export const page = under(
  'The page',
  option('--port <n>', 'the port to listen on; by default 4256, or any that is free', values.port),
  option('--no-browser', 'only print the address'),
);

export interface EachFlags {
  readonly each?: readonly string[];
}

export const each = under(
  'The problem',
  option(
    '--each <files...>',
    "run once for each file of a pattern or a folder; {name} in a path is the file's name",
  ),
);

export interface OutputFlags {
  readonly out?: readonly NamedPath[];
  readonly outEvery?: number;
  readonly outType?: ElementType;
  readonly like?: string;
  readonly rescale?: readonly [number, number];
  readonly overwrite?: boolean;
}

// Not the grid package's list, since loading that would slow --help.
const elementTypes: readonly ElementType[] = ['f32', 'f64', 'i32', 'u32', 'i16', 'u16', 'i8', 'u8'];

export const output = under(
  'Results',
  option(
    '--out <[name=]path>',
    'write a field, a probe or the monitors, in the format of the extension; repeatable',
    values.repeated(values.namedPath),
  ),
  option(
    '--out-every <n>',
    'steps between snapshots, for a path with {t} or a .gif',
    values.wholeNumberFrom(1),
  ),
  option(
    '--out-type <type>',
    `convert the outputs: ${elementTypes.join(', ')}`,
    values.oneOf(elementTypes),
  ),
  option(
    '--rescale <low,high>',
    'the values that become the ends of an integer --out-type',
    values.range,
  ),
  option('--overwrite', 'write over an input, a checkpoint, or earlier slices or snapshots'),
  option(
    '--like <path>',
    "give the outputs this file's spacing, unit, origin and orientation",
    values.path,
  ),
);

export interface PictureFlags {
  readonly colormap?: Colormap;
  readonly range?: readonly [number, number];
}

const colormaps: readonly Colormap[] = ['viridis', 'magma', 'gray', 'diverging'];

export const picture = under(
  'Pictures',
  option('--colormap <name>', colormaps.join(', '), values.oneOf(colormaps)),
  option('--range <low,high>', 'the values at the ends of the colour bar', values.range),
);

export interface StoppingFlags {
  readonly requireConverged?: boolean;
  readonly allowNonFinite?: boolean;
}

export const stopping = under(
  'Going wrong',
  option('--require-converged', 'fail if an `until` is left unmet; the default'),
  option('--no-require-converged', 'accept a run that leaves an `until` unmet'),
  option('--allow-non-finite', 'go on when a field turns NaN or infinite'),
);

export const backendNames = ['opencl', 'webgpu'] as const;
export type BackendName = (typeof backendNames)[number];

export interface DeviceFlags {
  readonly backend?: BackendName | 'auto';
  readonly device?: string;
}

export const backend = option(
  '--backend <name>',
  'auto (the default), opencl or webgpu',
  values.oneOf(['auto', ...backendNames]),
).env('HALOCLINE_BACKEND');

export const device = under(
  'Devices',
  backend,
  option(
    '--device <filter>',
    'an index, gpu, cpu or part of a name; several with commas, or all',
  ).env('HALOCLINE_DEVICE'),
);

export interface SchedulingFlags {
  readonly schedule?: 'auto' | 'plain';
  readonly tune: boolean;
}

export const scheduling = under(
  'Speed',
  option(
    '--schedule <kind>',
    'auto (the default), or plain for one cell a work-item',
    values.oneOf(['auto', 'plain']),
  ),
  option('--no-tune', 'never search for a faster schedule before a long run'),
);

export interface CutFlags {
  readonly chunk?: readonly number[];
  readonly slices?: readonly number[];
  readonly memory?: number;
  readonly hostMemory?: number;
  readonly scratch?: string;
}

export const cuts = under(
  'Large grids',
  option('--chunk <sizes>', 'cut the grid into chunks of this size, as in 64x64x32', values.sizes),
  option('--slices <counts>', 'cut the grid into this many chunks, as in 2x2x4', values.sizes),
  option('--memory <amount>', 'the most device memory to use, as in 2GiB', values.bytes),
  option(
    '--host-memory <amount>',
    'the most host memory to use; a larger grid stays on disk',
    values.bytes,
  ),
  option('--scratch <folder>', 'where a grid that stays on disk is kept', values.path),
);

export interface CheckpointFlags {
  readonly checkpoint?: string;
  readonly checkpointEvery?: number;
  readonly resume?: boolean;
}

export const checkpoint = under(
  'Checkpoints',
  option(
    '--checkpoint <path>',
    'save the run here at its end, and on Ctrl-C, SIGTERM or SIGHUP',
    values.path,
  ),
  option('--checkpoint-every <n>', 'also save it every n steps', values.wholeNumberFrom(1)),
  option('--resume', 'go on from the checkpoint, if there is one; --steps is still the total'),
);

export interface ExplainFlags {
  readonly source: boolean;
  readonly passes?: boolean;
}

export const explain = [
  option('--no-source', 'leave out the generated kernels'),
  option('--passes', 'show the graph after each pass'),
];

export interface TuneFlags {
  readonly seconds?: number;
}

export const tune = [
  option('--seconds <n>', 'how long to search; by default 60', values.positiveNumber),
];

export interface ViewFlags {
  readonly out?: string;
  readonly picture: boolean;
  readonly axes?: string;
  readonly shape?: readonly number[];
}

export const view = [
  option(
    '--out <path>',
    "the picture; by default the file's name with .slices.png, in this folder",
    values.path,
  ),
  option('--no-picture', 'only print'),
  axes(),
  option('--shape <sizes>', 'the size of raw binary, x first', values.sizes),
];

export interface BuildFlags {
  readonly define?: readonly values.Assignment[];
  readonly include?: readonly string[];
  readonly emit?: 'wgsl' | 'types';
}

export const build = [
  option(
    '-D, --define <name[=value]>',
    'define a macro; repeatable',
    values.repeated(values.macro),
  ),
  option(
    '-I, --include <folder>',
    'look for includes here; repeatable',
    values.repeated(values.path),
  ),
  option(
    '--emit <what>',
    'print wgsl, or TypeScript types, with no device',
    values.oneOf(['wgsl', 'types']),
  ),
];
