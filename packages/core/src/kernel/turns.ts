/** The arguments that change between repeated launches: sets in rotation, and a counter. */
import { checkOptions, show } from '../checks.js';
import { Resource } from '../context/resource.js';
import { ArgumentError } from '../errors.js';
import { Mirror } from '../memory/mirror.js';

/** A scalar argument that grows from launch to launch, such as the time. */
export interface Counter {
  /** By name or position. */
  readonly parameter: string | number;
  /** Its value in the first launch. By default 0. */
  readonly from?: number;
  /** By default 1. */
  readonly by?: number;
}

export const countAt = ({ from = 0, by = 1 }: Counter, launch: number): number =>
  from + by * launch;

export function checkCounter(counter: Counter): void {
  checkOptions(counter, 'counter', ['parameter', 'from', 'by']);
  if (counter.parameter === undefined) {
    throw new ArgumentError("counter needs a parameter, as in counter: { parameter: 'step' }.");
  }
  for (const key of ['from', 'by'] as const) {
    if (counter[key] === undefined || Number.isFinite(counter[key])) continue;
    throw new ArgumentError(`counter.${key} must be a finite number, not ${show(counter[key])}.`);
  }
}

const isSetOfArguments = (turn: unknown): boolean =>
  typeof turn === 'object' &&
  turn !== null &&
  !(turn instanceof Resource || turn instanceof Mirror);

export function checkTurns(turns: unknown): void {
  const refuse = (problem: string): never => {
    throw new ArgumentError(`${problem} To swap two buffers, pass turns: [[a, b], [b, a]].`);
  };
  if (!Array.isArray(turns) || turns.length === 0) {
    return refuse(`turns must be an array with one or more sets of arguments, not ${show(turns)}.`);
  }
  const wrong = turns.findIndex((turn) => !isSetOfArguments(turn));
  if (wrong >= 0) {
    refuse(
      `turns[${wrong}] must be an array or an object of arguments, not ${show(turns[wrong])}.`,
    );
  }
}

/** Uses the arguments of the launch with this index. If one is bad, the error names its turn. */
export function inTurn<Turn, Result>(
  turns: readonly Turn[],
  launch: number,
  use: (turn: Turn) => Result,
): Result {
  const index = launch % turns.length;
  try {
    return use(turns[index]!);
  } catch (error) {
    if (!(error instanceof ArgumentError) || turns.length === 1) throw error;
    throw new ArgumentError(`In turns[${index}]: ${error.message}`);
  }
}
