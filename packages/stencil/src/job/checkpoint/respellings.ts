/** The migration of a stored identity: code that an earlier release spelled otherwise, to the same effect. */
import { digestOf } from '@halocline/core/internal';

type Identity = Readonly<Record<string, string>>;

/** Passages of shipped stencils, as checkpoints hold them and as they are now. */
const REVISIONS: readonly (readonly [was: string, is: string])[] = [
  [
    'return difference * exp(',
    'difference = fmin(difference, 100 * fabs(kappa)); return difference * exp(',
  ],
  ['1e-6 + 13.0 / 12 * bend * bend + 0.25 * slope', '4e-6 + 13.0 / 3 * bend * bend + slope'],
  ['centred = 6 * trustIn(', 'centred = trustIn('],
  ['ahead = 3 * trustIn(', 'ahead = trustIn('],
  ['behind * (2 * a - 7 * b + 11 * c)', 'behind * (1.0 / 3 * a - 7.0 / 6 * b + 11.0 / 6 * c)'],
  [
    '(2 * c + 5 * d - e); return sum / (6 * (behind + centred + ahead))',
    '(c + 2.5 * d - 0.5 * e); return sum / (behind + 6 * centred + 3 * ahead)',
  ],
  ['sum / (behind + 6 * centred + 3 * ahead)', 'sum * (1 / (behind + 6 * centred + 3 * ahead))'],
];

const squeezed = (text: string): string => text.replace(/\/\/.*|\s/g, '');

/**
 * Shipped filters that were written anew, by the digests of their code. Any field that they gained is
 * set by each step before it is read. `params` gives the new params that mean the same as the old.
 */
const REWRITES: readonly {
  readonly was: string;
  readonly is: string;
  readonly params?: (stored: Identity) => Record<string, string | undefined>;
}[] = [
  {
    was: 'f5b01102f76d',
    is: 'a3a7340c6d73',
    params: ({ 'params.sigma': sigma, 'params.radius': radius }) => ({
      'params.truncate': '4',
      ...(Number(radius) === Math.floor(4 * Number(sigma) + 0.5) && { 'params.radius': undefined }),
    }),
  },
  { was: 'a5f1a1e1fefe', is: '4403af691bfa', params: () => ({ 'params.radius': '1' }) },
  { was: '1badfaf2952d', is: '46598e3e8cfe' },
  { was: '1ae40b4d1690', is: '77b242816bf6' },
  { was: '5c98f34986e6', is: '3648cf3e7670' },
];

const isCode = ([key]: readonly string[]): boolean => /^(fields|functions|update)\b/.test(key!);

function digestOfCode(identity: Identity): string {
  const code = Object.entries(identity).filter(isCode);
  const texts = code
    .filter(([key]) => !key.endsWith('.type'))
    .map(([key, text]) => key + squeezed(text));
  return digestOf(texts.sort().join('\n')).slice(0, 12);
}

/** A stored identity as a rewritten filter would state it. Any other stays as it is. */
export function rewritten(stored: Identity, now: Identity): Identity {
  const [was, is] = [stored, now].map(digestOfCode);
  const rewrite = REWRITES.find((each) => each.was === was && each.is === is);
  if (!rewrite) return stored;
  const rest = Object.entries({ ...stored, ...rewrite.params?.(stored) }).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && !isCode(entry as string[]),
  );
  return Object.fromEntries([...rest, ...Object.entries(now).filter(isCode)]);
}

/** A monitor's reads saw the grid before the step, which now takes `old`. */
function withOld(monitor: string, fields: readonly string[]): string {
  const reads = new RegExp(`\\b((?:${fields.join('|')})(?:\\[[^\\]]*\\])?)\\(([^()]*)\\)`, 'g');
  return monitor.replace(reads, (read, field: string, offsets: string) =>
    /^0(,0)*$/.test(offsets) ? `old(${field})` : `old(${read})`,
  );
}

/** Whether two texts under a key of an identity differ only as an upgrade has made them. */
export function isRespelled(
  key: string,
  stored: string,
  now: string,
  fields: readonly string[],
): boolean {
  const [was, is] = [squeezed(stored), squeezed(now)];
  if (/(^|\.)monitors\./.test(key)) return !/\bold\(/.test(was) && withOld(was, fields) === is;
  const revised = REVISIONS.reduce(
    (text, [from, to]) => text.replace(squeezed(from), squeezed(to)),
    was,
  );
  return revised !== was && revised === is;
}
