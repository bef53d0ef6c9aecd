/** The migration of a stored identity: code that an earlier release spelled otherwise, to the same effect. */

/** Passages of shipped stencils, as checkpoints hold them and as they are now. */
const REVISIONS: readonly (readonly [was: string, is: string])[] = [
  ['u = fmax(u, fmax(', 'u = max(u, max('],
  ['u = fmin(u, fmin(', 'u = min(u, min('],
  ['order(real *low, real *high) { real a', 'order(u_type *low, u_type *high) { u_type a'],
  ['real a[27];', 'u_type a[27];'],
  [
    'i / 9 - 1); for',
    `i / 9 - 1);
    u_type missing = 0;
    for (int i = 0; i < count; i++) if (a[i] != a[i]) missing = a[i];
    for`,
  ],
  ['u = a[count - 1];', 'u = missing != missing ? missing : a[count - 1];'],
  [
    'return difference * exp(',
    'difference = fmin(difference, 100 * fabs(kappa)); return difference * exp(',
  ],
];

const squeezed = (text: string): string => text.replace(/\/\/.*|\s/g, '');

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
