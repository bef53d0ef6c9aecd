import {
  type BuildOptions,
  type Context,
  type KernelParameter,
  type KernelSignature,
  Library,
} from '@halocline/core';
import { formatDeclarations } from '@halocline/core/internal';
import type { BuildFlags, DeviceFlags } from '../arguments/options.js';
import { withContext } from '../backends.js';
import { printNote, type Report } from '../terminal/report.js';
import { counted, indented, table } from '../terminal/text.js';
import { UsageError } from '../usage-error.js';

interface BuiltFile {
  readonly file: string;
  readonly kernels: readonly KernelSignature[];
  readonly log: string;
}

/** Each file is a program of its own. */
export async function build(
  files: readonly string[],
  flags: BuildFlags & DeviceFlags,
): Promise<Report> {
  const options = {
    defines: Object.fromEntries(flags.define ?? []),
    includeDirectories: flags.include,
  };
  if (flags.emit === 'types') return emitTypes(files, options);
  if (flags.emit === 'wgsl') return (await import('./emit-wgsl.js')).emitWgsl(files, options);

  return withContext(flags, async (context) => {
    const built: BuiltFile[] = [];
    for (const file of files) built.push(await buildFile(context, file, options));
    const { backend, name: device } = context.device;
    const count = counted(built.flatMap(({ kernels }) => kernels).length, 'kernel');
    return {
      data: { backend, device, files: built },
      lines: [...built.flatMap(describe), `Built ${count} for ${device} (${backend}).`],
    };
  });
}

async function buildFile(
  context: Context,
  file: string,
  options: BuildOptions,
): Promise<BuiltFile> {
  const program = await context.build({ file }, options);
  // A backend may put off translating a kernel until it is asked for.
  for (const { name } of program.kernels) program.kernel(name);
  const log = program.logs
    .map((entry) => entry.log)
    .join('\n')
    .trim();
  if (log) printNote(log);
  return { file, kernels: program.kernels, log };
}

function rowOf({ name, kind, typeName, addressSpace, access }: KernelParameter): string[] {
  const type = kind === 'buffer' ? `${addressSpace} ${typeName}` : typeName;
  const hasAccess = kind === 'image' || (kind === 'buffer' && addressSpace !== 'local');
  return [name, type, kind, hasAccess ? access : ''];
}

function describe({ file, kernels }: BuiltFile): string[] {
  return kernels.flatMap(({ name, parameters, requiredWorkGroupSize: group }) => [
    `${file}: ${name}${group ? `, in work-groups of ${group.join('x')}` : ''}`,
    ...table(parameters.map(rowOf)).map(indented),
  ]);
}

function emitTypes(files: readonly string[], options: BuildOptions): Report {
  const parsed = files.map((file) => ({ file, kernels: new Library({ file }, options).kernels }));
  const kernels = parsed.flatMap((program) => program.kernels);
  const names = kernels.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) {
    throw new UsageError(
      `Two files have a kernel called ${repeated}. Emit their types one at a time.`,
    );
  }
  const types = formatDeclarations(kernels);
  return { data: { files: parsed, types }, lines: [types.trimEnd()] };
}
