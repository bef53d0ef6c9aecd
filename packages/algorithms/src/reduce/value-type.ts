import { BuildError, type Program } from '@halocline/core';
import { DOUBLE, FLOAT, LONG, ULONG, type Element } from '../arguments/elements.js';
import { realOf, type Operands } from '../arguments/inputs.js';
import { Job } from '../device/job.js';
import type { Source } from '../headers/headers.js';
import { defineFunction, type Expression } from '../source/expressions.js';
import { headOf } from '../source/reader.js';

const answers = new WeakMap<Program, number>();

/** The bytes of a floating expression, or 0 for any other. Only a compiler knows, so a kernel tells. */
function floatingBytes(
  { context, list }: Operands,
  { role, text }: Expression,
  preamble: readonly Source[],
): Promise<number> {
  // This has the expression's type, and does not evaluate it.
  const one = `(1 ? 1 : (${text}\n))`;
  const test = { role, text: `${one} / 2 != 0 ? (int)sizeof(${one}) : 0` };
  const zeros = Array.from({ length: list.length + 1 }, () => 0).join(', ');
  return Job.run(context, async (job) => {
    const program = await job.build(
      ['type probe', headOf('int', list, false), text, preamble],
      () => ({
        name: 'type probe',
        defines: { ZEROS: zeros },
        generated: `${headOf('int', list, true)};`,
        code: 'KERNEL void probe(global int *answer) { if (get_local_id(0) == 0) *answer = user_value(ZEROS); }',
        user: [...preamble, ...defineFunction(headOf('int', list, false), test)],
        hasDoubles: list.some(({ type }) => type === DOUBLE),
      }),
    );
    if (!answers.has(program)) {
      const answer = job.room(Int32Array, 1);
      job.launch(program, 'probe', 1, { answer });
      answers.set(program, (await job.peek(answer, 0))[0]!);
    }
    return answers.get(program)!;
  });
}

/** A type in which to combine an expression's values, that cuts off neither fractions nor carries. */
export async function typeToReduce(
  operands: Operands,
  expression: Expression,
  preamble: readonly Source[],
): Promise<Element> {
  const types = operands.list.filter(({ kind }) => kind !== 'scalar').map(({ type }) => type);
  const real = realOf(types);
  if (real) return real;
  const bytes = await floatingBytes(operands, expression, preamble).catch((error: unknown) => {
    // The reduction's own build shows the fault in the expression as it was given.
    if (error instanceof BuildError) return FLOAT.bytes;
    throw error;
  });
  if (bytes > 0) return bytes === DOUBLE.bytes ? DOUBLE : FLOAT;
  return types.includes(ULONG) ? ULONG : LONG;
}
