/** The order of a stack's files, by the numbers in their names. */

const NUMBER = /([-+]?\d+(?:\.\d+)?(?:e[-+]\d+)?)/;
const naturally = new Intl.Collator('en', { numeric: true }).compare;

export function stemOf(name: string): string {
  return name.replace(/(\.ome)?\.[a-z]\w*(\.gz)?$/i, '');
}

/** A name without its numbers, which the slices of a stack share. */
export function skeletonOf(name: string): string {
  return stemOf(name).replace(new RegExp(NUMBER, 'g'), '#');
}

/** Each name's numbers, if they tell the names apart. */
function numbersOf(names: readonly string[]): number[][] | undefined {
  if (new Set(names.map(skeletonOf)).size > 1) return undefined;
  // Text and numbers take turns.
  const rows = names.map((name) => stemOf(name).split(NUMBER));
  // In `slice-1` and `slice-2` it is a hyphen, but in `z_-1` and `z_-2` a sign.
  const isHyphen = rows[0]!.map(
    (_, place) =>
      rows.every((row) => row[place]!.startsWith('-')) &&
      !/[_=]$/.test(rows[0]![place - 1] ?? '') &&
      !(place === 1 && rows[0]![0] === ''),
  );
  const numbers = rows.map((row) =>
    row.flatMap((part, place) => (place % 2 ? [Number(part) * (isHyphen[place] ? -1 : 1)] : [])),
  );
  // With `1.9` and `1.10`, the dot parts two counts: decimals of uneven width have no spare zero.
  const areCounts = rows[0]!.some((_, place) => {
    const tails = rows.map((row) => /\.(\d+)$/.exec(row[place]!)?.[1] ?? '');
    return (
      new Set(tails.map(({ length }) => length)).size > 1 && tails.some((tail) => /.0$/.test(tail))
    );
  });
  return !areCounts && new Set(numbers.map(String)).size === names.length ? numbers : undefined;
}

/** `s2` comes before `s10`, and `z-1.5` before `z-0.5`, `z0.25` and `z0.5`. */
export function inSliceOrder(names: readonly string[]): string[] {
  const numbers = numbersOf(names);
  if (!numbers) return names.toSorted((a, b) => naturally(stemOf(a), stemOf(b)) || naturally(a, b));
  const compare = (a: number, b: number): number =>
    numbers[a]!.map((value, place) => value - numbers[b]![place]!).find(Boolean) ?? 0;
  return [...names.keys()].sort(compare).map((index) => names[index]!);
}
