import { withFlags } from './flags.js';
import { clearStatus } from './status-line.js';

/** A command's result, for programs and for people. */
export interface Report {
  readonly data: object;
  readonly lines: readonly string[];
  readonly failed?: boolean;
}

const [SUCCESS, FAILURE, INPUT_MISTAKE] = [0, 1, 2];

let isQuiet = false;

/** Of the processes that share a run, one speaks for all. */
export function setQuiet(quiet: boolean): void {
  isQuiet = quiet;
}

function write(stream: NodeJS.WriteStream, text: string): void {
  if (!isQuiet) stream.write(`${text}\n`);
}

/** JSON has no NaN and no infinities, so they are spelled as strings, which `Number` reads. */
function printJson(data: object): void {
  const spell = (_: string, value: unknown): unknown =>
    typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
  write(process.stdout, JSON.stringify(data, spell));
}

/** Prints a result, and gives the exit code. */
export function printReport({ data, lines, failed }: Report, asJson: boolean): number {
  clearStatus();
  if (asJson) printJson(data);
  else write(process.stdout, lines.join('\n'));
  return failed ? FAILURE : SUCCESS;
}

export function printNote(message: string): void {
  clearStatus();
  write(process.stderr, message);
}

export function printWarning(message: string): void {
  printNote(`warning: ${withFlags(message)}`);
}

/** Prints an error, and gives the exit code. */
export function printFailure(thrown: unknown, asJson: boolean): number {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const exitCode = 'inputError' in error && error.inputError === true ? INPUT_MISTAKE : FAILURE;
  const isBug =
    exitCode === FAILURE && (error instanceof TypeError || error instanceof ReferenceError);
  const message = withFlags(error.message);
  printNote(
    `error: ${(isBug || process.env.HALOCLINE_DEBUG ? error.stack : undefined) ?? message}`,
  );
  // A run that has not converged has a result too.
  const { result } = error as { result?: object };
  if (asJson) printJson({ ...result, error: { name: error.name, message, exitCode } });
  return exitCode;
}
