/** Where in a stencil the cursor is. The text is seldom good YAML while it is being typed. */

export interface Place {
  /** The keys that lead here, with `-` for an entry of a list. */
  readonly path: readonly string[];
  /** A key may start here. */
  readonly mayBeKey: boolean;
}

const OPENER = /- +|-$|([\w+-]+):(?: +|$)/y;

/** The dashes and the key that a line starts with, each with its column, and the rest of it. */
function split(line: string): { openers: [key: string, column: number][]; rest: string } {
  const openers: [string, number][] = [];
  let column = line.search(/\S|$/);
  for (let key: string | undefined; key === undefined;) {
    OPENER.lastIndex = column;
    const found = OPENER.exec(line);
    if (!found) break;
    key = found[1];
    // A list may be indented no more than its key.
    openers.push(key ? [key, column] : ['-', column + 0.5]);
    column = OPENER.lastIndex;
  }
  return { openers, rest: line.slice(column) };
}

/** Follows a value such as `{ boundary: { x: wr`, whose code may have commas of its own. */
function withinFlow(text: string, place: Place): Place {
  const levels: string[][] = [];
  let { mayBeKey } = place;
  let depth = 0;
  for (const [token, key] of text.matchAll(/'[^']*'?|"[^"]*"?|([\w+-]+): |\w+\[|\S/g)) {
    if (token === '(' || /\w\[$/.test(token)) depth++;
    if (depth > 0) depth -= Number(token === ')' || token === ']');
    else if (token === '{') levels.push([]);
    else if (token === '[') levels.push(['-']);
    else if (token === '}' || token === ']') levels.pop();
    else if (token === ',' && levels.at(-1)?.[0] !== '-') levels.at(-1)?.pop();
    else if (key && levels.at(-1)?.length === 0) levels.at(-1)!.push(key);
    mayBeKey = depth === 0 && /^[{,]$/.test(token) && levels.at(-1)?.length === 0;
  }
  return { path: [...place.path, ...levels.flat()], mayBeKey };
}

/** @param before The text up to the word that is being typed. Gives nothing in a comment. */
export function placeOf(before: string): Place | undefined {
  const lines = before.split('\n');
  const current = lines.pop()!;
  if (/(^|\s)#(\s|$)|\/\//.test(current)) return undefined;
  let open: [string, number][] = [];
  let isInBlock = false;
  const enter = (line: string): string => {
    const indent = line.search(/\S|$/);
    if (isInBlock && indent > open.at(-1)![1]) return '';
    const { openers, rest } = split(line);
    open = [...open.filter(([, column]) => column < (openers[0]?.[1] ?? indent)), ...openers];
    isInBlock = openers.length > 0 && /^[|>]/.test(rest);
    return rest;
  };
  for (const line of lines) if (/^\s*[^\s#]/.test(line)) enter(line);
  const rest = enter(current);
  const path = open.map(([key]) => key);
  if (isInBlock) return { path, mayBeKey: false };
  return withinFlow(rest, { path, mayBeKey: /^\s*(- +)*$/.test(current) });
}
