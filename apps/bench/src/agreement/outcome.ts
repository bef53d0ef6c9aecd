/** Running a random stencil, and telling two runs of it apart. */
import { createSimulation, type ExecutionOptions } from '@halocline/stencil';
import type { RandomStencil } from './random-stencil.js';

export interface Outcome {
  readonly fields: Readonly<Record<string, ArrayLike<number>>>;
  readonly monitors: Readonly<Record<string, number>>;
  /** The probe's rows, each a step and a value. */
  readonly samples: ArrayLike<number>;
}

export async function outcomeOf(
  { definition, inputs }: RandomStencil,
  options: ExecutionOptions,
): Promise<Outcome> {
  // The comparison would show a NaN, and the check for one costs a build.
  const quiet = { checkFinite: false, onWarning: () => {} };
  await using simulation = await createSimulation(definition, { ...quiet, ...options, inputs });
  const { monitors } = await simulation.run();
  const fields: Record<string, ArrayLike<number>> = {};
  for (const name of Object.keys(definition.fields)) fields[name] = await simulation.read(name);
  return { fields, monitors, samples: definition.probes ? simulation.history('probe').values : [] };
}

/**
 * Describes the first difference, if there is one.
 *
 * @param tolerance Relative to the larger of 1 and the value. With none, the bits must agree.
 */
export function differenceOf(
  actual: Outcome,
  expected: Outcome,
  tolerance = 0,
): string | undefined {
  const cells = Object.values(expected.fields)[0]!.length;
  const agree = (a: number | undefined, b: number, slack: number): boolean =>
    slack === 0 ? Object.is(a, b) : Math.abs(a! - b) <= slack * Math.max(1, Math.abs(b));

  const lists = Object.entries({ ...expected.fields, probe: expected.samples });
  for (const [name, wanted] of lists) {
    const found = name === 'probe' ? actual.samples : actual.fields[name]!;
    if (found.length !== wanted.length)
      return `${name} has ${found.length} values, not ${wanted.length}`;
    for (let index = 0; index < wanted.length; index++) {
      if (agree(found[index], wanted[index]!, tolerance)) continue;
      return `${name}[${index}] is ${found[index]}, not ${wanted[index]}`;
    }
  }
  for (const [name, wanted] of Object.entries(expected.monitors)) {
    // The rounding of a sum's terms adds up.
    const found = actual.monitors[name];
    if (!agree(found, wanted, tolerance * Math.sqrt(cells)))
      return `${name} is ${found}, not ${wanted}`;
  }
  return undefined;
}
