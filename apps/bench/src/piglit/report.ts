import { verdicts, type Outcome } from './execute.js';

/** What happened to one file. */
export interface Result extends Outcome {
  readonly test: string;
  readonly usesDouble: boolean;
  /** The verdict of `cl-program-tester` on PoCL, if it is known. */
  readonly reference: string | undefined;
}

/** Of the files without `double` that pass on PoCL. */
const webgpuTarget = 0.95;

function isPass({ verdict }: Outcome): boolean {
  return verdict === 'pass' || verdict === 'loose';
}

/** Prints the counts, and returns whether the backend meets its target on these files. */
export function report(backend: string, results: readonly Result[]): boolean {
  const onPocl = results.filter(({ reference }) => reference === 'pass');
  const withoutDouble = onPocl.filter(({ usesDouble }) => !usesDouble);
  const unknown = results.filter(({ reference }) => reference === undefined);
  console.table({
    all: countVerdicts(results),
    'cl-program-tester passes': countVerdicts(onPocl),
    '… and no double': countVerdicts(withoutDouble),
    ...(unknown.length > 0 && { 'not compared (use --reference)': countVerdicts(unknown) }),
  });
  console.log("loose: passes by piglit's rule that any value stands for a NaN or an infinity.");

  const judged = [...onPocl, ...unknown].filter(({ verdict }) => verdict !== 'skip');
  if (backend !== 'webgpu') return onPocl.every(isPass) && judged.every(isSafe);
  const counted = judged.filter(({ usesDouble }) => !usesDouble);
  return judged.every(isSafe) && counted.filter(isPass).length >= webgpuTarget * counted.length;
}

function isSafe({ verdict }: Outcome): boolean {
  return verdict !== 'wrong' && verdict !== 'crash';
}

function countVerdicts(results: readonly Result[]): Record<string, number> {
  const counts = verdicts.map((kind) => [
    kind,
    results.filter(({ verdict }) => verdict === kind).length,
  ]);
  return { files: results.length, ...Object.fromEntries(counts) };
}
