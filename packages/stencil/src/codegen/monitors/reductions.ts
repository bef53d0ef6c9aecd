import { BARRIER } from '../expression.js';
import type { Reductions } from './reducer.js';
import type { Monitor } from '../../ir/model.js';
import { accumulatorOf } from './accumulators.js';
import { findingsLayoutOf, wordCount } from './tally.js';

const GROUP =
  '(group_z * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0)';

export function reductionsOf(monitors: readonly Monitor[]): Reductions {
  let words = 0;
  const accumulators = monitors.map((monitor, index) => {
    const first = words;
    words += wordCount(monitor);
    return accumulatorOf(monitor, `${monitor.reduction}${index}_partial`, `words + ${first}`);
  });
  const layout = findingsLayoutOf(monitors);
  const targets = layout.places.map(
    ({ first, stride }) =>
      `findings + first_word + ${first}${stride > 0 ? ` + group * ${stride}` : ''}`,
  );
  const functions = new Set(accumulators.flatMap((accumulator) => accumulator.functions));
  const afterBarrier = accumulators.flatMap(({ finish }) => finish[1]);
  return {
    functions: [...functions].flatMap((text) => [text, '']),
    localBytes: 4 * words,
    begin: [
      `local uint words[${words}];`,
      `for (int word = get_local_id(0); word < ${words}; word += get_local_size(0)) words[word] = 0u;`,
      BARRIER,
      ...accumulators.flatMap(({ declare }) => declare),
      '',
    ],
    add: (index, cells) => accumulators[index]!.add(cells),
    end: [
      '',
      ...accumulators.flatMap(({ finish }) => finish[0]),
      ...(afterBarrier.length > 0 ? [BARRIER, ...afterBarrier] : []),
      BARRIER,
      `const int group = (int)(${GROUP});`,
      ...accumulators.flatMap(({ deliver }, index) => deliver(targets[index]!)),
    ],
    wordsFor: layout.wordsFor,
  };
}
