import { Command, CommanderError, type Option } from 'commander';
import { fitting, outputsAmong, question } from './arguments/gradient.js';
import * as options from './arguments/options.js';
import { besideDrivers } from './drivers.js';
import { packageVersion } from './installation.js';
import { launchedRanks, workAsRank } from './launcher.js';
import { printFailure, printReport, type Report } from './terminal/report.js';
import { UsageError } from './usage-error.js';

/** A command's code takes its arguments, then its options. It loads only when it is run. */
type Action = (...values: never[]) => Promise<Report>;

interface CommandDefinition {
  readonly usage: string;
  readonly summary: string;
  readonly options?: readonly Option[];
  readonly examples?: readonly string[];
  readonly load: () => Promise<Action>;
}

/** @param holds What an output holds of an unknown. */
const gradientOptions = (holds: string): Option[] => [
  ...options.stencil,
  ...question,
  ...outputsAmong(options.output, holds),
  ...options.picture,
  ...options.stopping,
  ...options.device,
  ...options.scheduling,
  ...options.cuts,
];

/** Those that an MPI launcher may share out. */
const SHARED = ['run', 'gradient', 'fit'];

const definitions: readonly CommandDefinition[] = [
  {
    usage: 'run <stencils...>',
    summary: 'run a stencil file or a shipped stencil; several run in order, as a chain',
    options: [
      ...options.stencil,
      ...options.each,
      ...options.output,
      ...options.picture,
      ...options.stopping,
      ...options.device,
      ...options.scheduling,
      ...options.cuts,
      ...options.checkpoint,
    ],
    examples: [
      'run heat2d --out heat.png',
      'run median gaussian --in scan.nii.gz --set sigma=3mm --out smooth.nii.gz',
      "run gaussian --each 'photos/*.jpg' --out 'blurred/{name}.png'",
      "run gray-scott --out 'v=v_{t}.npy' --out v=growth.gif --out-every 200",
    ],
    load: async () => (await import('./commands/run.js')).run,
  },
  {
    usage: 'gradient <stencil>',
    summary: "differentiate a run's objective by params, tables and starting fields",
    options: gradientOptions('the gradient by'),
    examples: [
      'gradient shot.yaml --in c=guess.npy --fit gather=seen.npy --wrt c --out c=slope.npy',
      'gradient plate.yaml --of heat --wrt alpha',
    ],
    load: async () => (await import('./commands/gradient.js')).gradient,
  },
  {
    usage: 'fit <stencil>',
    summary: 'find the params, tables and starting fields that make an objective least',
    options: [...gradientOptions('the fitted values of'), ...fitting],
    examples: [
      'fit shot.yaml --fit gather=seen.npy --wrt c --bounds c=1400,5000 --out c=found.npy',
    ],
    load: async () => (await import('./commands/gradient.js')).fit,
  },
  {
    usage: 'open [stencil]',
    summary: 'edit a stencil in the browser while it runs',
    options: [...options.stencil.filter(({ long }) => long !== '--halo'), ...options.page],
    examples: ['open', 'open plate.yaml --set alpha=0.1', 'open perona-malik --in scan.nii.gz'],
    load: async () => (await import('./commands/open.js')).open,
  },
  {
    usage: 'check <stencil>',
    summary: 'find mistakes in a stencil, with no device',
    options: options.stencil,
    load: async () => (await import('./commands/check.js')).check,
  },
  {
    usage: 'explain <stencil>',
    summary: 'show how a stencil would run: its plan, schedules and kernels',
    options: [
      ...options.stencil,
      ...options.device,
      ...options.scheduling,
      ...options.cuts,
      ...question,
      ...options.explain,
    ],
    load: async () => (await import('./commands/explain.js')).explain,
  },
  {
    usage: 'tune <stencil>',
    summary: "search for a stencil's fastest schedule, and remember it for later runs",
    options: [...options.stencil, ...options.device, ...options.cuts, ...options.tune],
    load: async () => (await import('./commands/tune.js')).tune,
  },
  {
    usage: 'view <file>',
    summary: "print a file's shape, type, geometry and range, and draw three slices",
    options: [...options.view, ...options.picture],
    load: async () => (await import('./commands/view.js')).view,
  },
  {
    usage: 'list',
    summary: 'list the shipped stencils',
    load: async () => (await import('./commands/list.js')).list,
  },
  {
    usage: 'init <name> [path]',
    summary: 'copy a shipped stencil to edit',
    load: async () => (await import('./commands/init.js')).init,
  },
  {
    usage: 'build <files...>',
    summary: 'build the kernels in OpenCL C files, and list their parameters',
    options: [...options.build, ...options.device],
    examples: [
      'build blur.cl -D RADIUS=2 --backend webgpu',
      'build blur.cl --emit types > blur.d.ts',
    ],
    load: async () => (await import('./commands/build.js')).build,
  },
  {
    usage: 'devices',
    summary: 'list the devices, best first',
    options: [options.backend],
    load: async () => (await import('./commands/devices.js')).devices,
  },
  {
    usage: 'doctor',
    summary: 'try every backend and device, and say how to mend what fails',
    options: [options.backend],
    load: async () => (await import('./commands/doctor.js')).doctor,
  },
];

function createProgram(onReport: (report: Report) => void): Command {
  const program = new Command('halocline')
    .description('Runs stencils and OpenCL C kernels on a GPU or a CPU.')
    .version(packageVersion())
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const { usage, summary, options: own = [], examples, load } of definitions) {
    const command = program.command(usage).description(summary);
    for (const option of [...own, options.json]) command.addOption(option);
    if (examples) {
      command.addHelpText('after', ['\nExamples:', ...examples].join('\n  halocline '));
    }
    command.action(async (...values) => {
      const takesDevice = own.includes(options.backend);
      const action = await (takesDevice ? besideDrivers(command.opts(), load) : load());
      onReport(await action(...(values as never[])));
    });
  }
  return program;
}

/** Runs a command, prints its result or its failure, and gives the exit code. */
export async function runCommandLine(args: readonly string[]): Promise<number> {
  // Known before parsing, so that a mistake in the arguments is also reported as JSON.
  const asJson = args.includes('--json');
  const commandFirst =
    args[0] === '--json' && args.length > 1 ? [...args.slice(1), '--json'] : args;
  const work = (): Promise<number> => dispatch(commandFirst, asJson);
  if (SHARED.includes(commandFirst[0]!) && launchedRanks() > 1) return workAsRank(work, asJson);
  return work().catch((error: unknown) => printFailure(error, asJson));
}

async function dispatch(args: readonly string[], asJson: boolean): Promise<number> {
  let exitCode = 0;
  const program = createProgram((report) => (exitCode = printReport(report, asJson)));
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return 0;
    const command = program.commands.find((known) => known.name() === args[0]);
    throw usageErrorOf(error, command);
  }
}

/** What Commander's own suggestions miss: `--output` or `-o` for `--out`, and a path with no flag. */
function adviceFor({ code, message }: CommanderError, command: Command): string | undefined {
  const flags = command.options.flatMap(({ long }) => long ?? []);
  if (code === 'commander.excessArguments' && flags.includes('--in')) {
    return 'Give each file after its own flag, such as --in. Quote a pattern that has a *.';
  }
  const [, letters] = /^error: unknown option '-+([\w-]+)(=.*)?'$/.exec(message) ?? [];
  if (!letters) return undefined;
  const given = `--${letters}`;
  const like = flags.find((flag) => flag.startsWith(given) || given.startsWith(flag));
  if (like && (letters.length > 1 || ['--in', '--out'].includes(like)))
    return `Did you mean ${like}?`;
  return flags.includes('--set') ? `If it is a param, write --set ${letters}=VALUE.` : undefined;
}

function usageErrorOf(error: CommanderError, command?: Command): UsageError {
  const { code, message } = error;
  if (code === 'commander.help') return new UsageError('Name one of the commands above.');
  const help = ['halocline', command?.name(), '--help'].filter(Boolean).join(' ');
  const lines = [
    message.replace(/^error: /, ''),
    command && adviceFor(error, command),
    `See ${help}.`,
  ];
  return new UsageError(lines.filter(Boolean).join('\n'));
}
