import { readFileSync } from 'node:fs';
import { analyze, CompileError, describeKernels } from '@halocline/compiler';
import { expect, test } from 'vitest';

const seed = readFileSync(new URL('everything.cl', import.meta.url), 'utf8');
const MUTANTS = Number(process.env.HALOCLINE_MUTANTS ?? 2000);

/** Whether a source compiles. Anything but a program or a well-placed diagnostic throws. */
function compiles(text: string) {
  try {
    describeKernels(analyze(text));
    return true;
  } catch (error) {
    const isWellPlaced =
      error instanceof CompileError &&
      error.diagnostics.every(
        ({ span }) => span.file.text === text && span.start <= span.end && span.end <= text.length,
      );
    if (isWellPlaced) return false;
    throw new Error(`No clean diagnostic for:\n${text}`, { cause: error });
  }
}

test('the seed compiles', () => expect(describeKernels(analyze(seed))).toHaveLength(1));

test('a source that is cut off inside the kernel gives a diagnostic', () => {
  const kernelStart = seed.indexOf('\nkernel') + 2;
  for (let length = 0; length < seed.trimEnd().length; length += 3) {
    const isAccepted = compiles(seed.slice(0, length));
    if (length > kernelStart) expect(isAccepted).toBe(false);
  }
});

test('a mutated source compiles or gives a diagnostic', () => {
  let state = 1;
  const below = (bound: number) => (state = (state * 48271) % 0x7fffffff) % bound;
  const pieces = seed.match(/\s*(?:\w+|\S)/g)!;
  const words = pieces.filter((piece) => /\w/.test(piece));
  let accepted = 0;
  for (let round = 0; round < MUTANTS; round++) {
    const mutant = [...pieces];
    for (let edits = 1 + below(2); edits > 0; edits--) {
      const place = below(mutant.length);
      // A word in place of a word tends to parse, and so reaches the checker.
      if (/\w/.test(mutant[place]!) && below(4) > 0)
        mutant[place] = ` ${words[below(words.length)]!.trim()}`;
      else mutant.splice(place, below(4), ...pieces.slice(below(pieces.length)).slice(0, below(4)));
    }
    if (compiles(mutant.join(''))) accepted++;
  }
  expect(accepted).toBeGreaterThan(0);
  expect(accepted).toBeLessThan(MUTANTS / 2);
});
