/** The marching loop of a streaming kernel, and the registers and local memory that it carries. */
import { printConstant } from '../../ir/graph/literals.js';
import { indent, printComputation } from '../expression.js';
import { layoutName, tableName } from '../signature.js';
import { AXIS_NAMES, range } from '../../ir/space.js';
import { plus } from '../places.js';
import { sizeName } from '../expression.js';
import { nameOf, typeOf } from './names.js';
import type { Pipeline } from './pipeline.js';
import { printLookout } from './print-lookout.js';
import { printReducing } from './print-reduce.js';
import { printTurn, type Locals } from './print-turn.js';

function printRegisters(pipeline: Pipeline): string[] {
  const invariants = pipeline.terms.flatMap((term) => {
    if (term.kind !== 'compute' || term.varies !== 'never') return [];
    const operands = term.inputs.map((input) => nameOf(pipeline, input.term));
    const value = printComputation(term.node, operands, (table) => tableName(pipeline.pass, table));
    return [`${typeOf(pipeline, term)} ${nameOf(pipeline, term)} = ${value};`];
  });
  const carried = [...pipeline.timing.carried].toReversed().map(([term, turns]) => {
    const type = typeOf(pipeline, term);
    const zero = term.kind === 'load' ? `(${type})(0)` : printConstant(term.type, 0);
    return `${type} ${range(turns)
      .map((age) => `${nameOf(pipeline, term, age + 1)} = ${zero}`)
      .join(', ')};`;
  });
  return [...invariants, '', '// Values of earlier turns.', ...carried];
}

/** The turns in which every plane at hand is in the block and clear of the grid's ends. */
function printInteriorRange(
  pipeline: Pipeline,
  placeLags: readonly number[],
  copiedLags: readonly number[],
): string[] {
  const { model, pass, tiling, interior, timing, terms } = pipeline;
  const { low, high } = interior.depth;
  const { march } = tiling;
  const name = AXIS_NAMES[march];
  const loadLags = terms.filter(({ kind }) => kind === 'load').map(timing.lagOf);
  const inEachLayout = (bound: string, lag: number): string[] =>
    [...new Set([bound, ...pass.inputs.map((field) => layoutName(model, field, bound))])].map(
      (each) => plus(each, lag),
    );
  const firsts = inEachLayout(`origin_${name}`, Math.max(0, ...loadLags, ...copiedLags));
  const ends = [
    ...inEachLayout(`held_high_${name}`, Math.min(-pipeline.schedule.lookahead, ...copiedLags)),
    'end_turn',
  ];
  if (low + high > 0) {
    firsts.push(String(low + Math.max(...placeLags)));
    ends.push(plus(sizeName(march), Math.min(...placeLags) - high));
  }
  const fold = (call: string, values: string[]): string =>
    values.reduce((a, b) => `${call}(${a}, ${b})`);
  return [
    `const int interior_first = has_whole_vectors ? ${fold('max', firsts)} : end_turn;`,
    `const int interior_end = ${fold('min', ends)};`,
  ];
}

/** Where the interior's next stretch ends: before the first source that is not yet behind. */
function printStretchEnd({ sources }: Pipeline, placeLags: readonly number[]): string[] {
  const [least, most] = [Math.min(...placeLags), Math.max(...placeLags)];
  const stops = [...sources.values()].map((zone) => {
    const [low, more] = [zone.low, zone.more].map((node) => printComputation(node, [], () => ''));
    // A zone so long that it wraps around may hold anywhere.
    const first = `as_int(${more}) < 0 ? 0 : ${plus(low!, least)}`;
    const isAhead = `as_int(${more}) < 0 || ${plus(`turn - ${low}`, -most)} <= as_int(${more})`;
    return `if (${isAhead}) stretch_end = min(stretch_end, ${first});`;
  });
  return ['int stretch_end = interior_end;', ...new Set(stops)];
}

export function printMarch(pipeline: Pipeline, locals: Locals): string[] {
  const { rings } = locals;
  const { timing, schedule } = pipeline;
  const full = printTurn(pipeline, locals, false);
  const lookout = printLookout(pipeline, full.placeLags);
  const interior = [...printTurn(pipeline, locals, true).lines, 'turn++;'];
  const unrolled = (lines: readonly string[]): readonly string[] =>
    schedule.unroll > 1
      ? [
          '#pragma unroll',
          `for (int copy = 0; copy < ${schedule.unroll}; copy++) {`,
          ...indent(lines),
          '}',
        ]
      : lines;
  return [
    ...printRegisters(pipeline),
    '',
    `const int end_turn = ${plus('slab_low + slab_planes', timing.end)};`,
    ...printInteriorRange(pipeline, full.placeLags, rings.copiedLags),
    `int turn = ${plus('slab_low', timing.start)};`,
    ...lookout.before,
    ...rings.opening(),
    '#pragma unroll 1',
    'while (turn < end_turn) {',
    ...indent([
      ...printStretchEnd(pipeline, full.placeLags),
      ...lookout.atStretch,
      '#pragma unroll 1',
      `for (int left = turn < interior_first ? 0 : stretch_end - turn; left > ${schedule.unroll}; left -= ${schedule.unroll}) {`,
      ...indent(printReducing(pipeline, interior, schedule.unroll, unrolled)),
      '}',
      '',
      '// Near a source, or an end of the grid or of the march.',
      ...printReducing(pipeline, full.lines),
      'turn++;',
    ]),
    '}',
    ...rings.lastWait(),
  ];
}
