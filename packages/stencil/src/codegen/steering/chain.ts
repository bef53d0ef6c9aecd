/** The kernel that takes the scalars' cotangents a step back. It adds as `HostCotangents` does, and in that order. */
import type { Chain, Model } from '../../ir/model.js';
import { BACK_JUNCTURES } from '../../plan/steering.js';
import { indent } from '../expression.js';
import { wordsOf } from '../uniforms.js';
import { printSetting, printSteeringKernel, type SteeringKernel } from './steering.js';
import { printTallies } from './tallies.js';

export function generateChain(model: Model, chain: Chain): SteeringKernel {
  const { sums, ties, seeds, slopes, cotangents } = chain;
  const tallying = printTallies(
    BACK_JUNCTURES.map((juncture) => chain[juncture]),
    new Set([...sums, ...ties].map(({ name }) => name)),
  );
  const { values } = tallying;
  const cotangent = (index: number | string): string => `${cotangents.name} + 2 * ${index}`;

  const seeding = seeds.flatMap(({ name, seed }, place) => {
    const own = cotangent(slopes.length + place);
    const share = values.has(name)
      ? `double_divide(wide_at(${own}), double_of_long(${values.get(name)}))`
      : `wide_at(${own})`;
    return [
      `const ulong seed${place} = ${share};`,
      ...printSetting(model, seed, `seed${place}`),
      `set_wide(${own}, 0UL);`,
    ];
  });
  const taking = slopes.flatMap((first, index) => {
    const [own, sum] = [cotangent(index), values.get(`${index}`)];
    return [
      `const ulong all${index} = ${sum ? `double_add(wide_at(${own}), ${sum})` : `wide_at(${own})`};`,
      `const bool is_assigned${index} = wide_at(row + ${wordsOf(model, first).precise}) != 0UL;`,
      `set_wide(${own}, is_assigned${index} ? 0UL : all${index});`,
      `owed[${index}] = is_assigned${index} && !is_nan(all${index}) ? all${index} : 0UL;`,
    ];
  });
  const sources = slopes.length + seeds.length;
  return printSteeringKernel(
    model,
    tallying,
    [
      `if (juncture == ${BACK_JUNCTURES.indexOf('ties')}) {`,
      ...indent([...seeding, 'return;']),
      '}',
      `ulong owed[${slopes.length}];`,
      ...taking,
      '#pragma unroll 1',
      `for (int pair = 0; pair < ${slopes.length * sources}; pair++) {`,
      `  const int scalar = pair / ${sources}, source = pair % ${sources};`,
      `  const ulong slope = wide_at(row + ${wordsOf(model, slopes[0]! + 1).precise} + 2 * (pair + scalar));`,
      '  if (is_zero(owed[scalar]) || is_zero(slope)) continue;',
      `  set_wide(${cotangent('source')}, double_add(wide_at(${cotangent('source')}), double_multiply(owed[scalar], slope)));`,
      '}',
    ],
    [cotangents],
  );
}
