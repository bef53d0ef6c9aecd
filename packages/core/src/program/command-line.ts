import { show } from '../checks.js';
import { ArgumentError } from '../errors.js';

/** Build options, with those that every backend must understand taken out. */
export interface CommandLine {
  readonly defines: readonly (readonly [string, string])[];
  readonly includeDirectories: readonly string[];
  readonly others: readonly string[];
}

/** Splits at spaces, except within double quotes. */
function splitWords(line: string): string[] {
  if (line.split('"').length % 2 === 0) {
    throw new ArgumentError(`The build options have an unclosed quote: ${line}`);
  }
  return (line.match(/(?:"[^"]*"|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', ''));
}

function wordsOf(options: unknown): string[] {
  if (typeof options === 'string') return splitWords(options);
  const isList = Array.isArray(options) && options.every((word) => typeof word === 'string');
  if (isList) return [...options];
  throw new ArgumentError(`options must be a string or an array of strings, not ${show(options)}.`);
}

export function readCommandLine(options: string | readonly string[]): CommandLine {
  const words = wordsOf(options);
  const defines: [string, string][] = [];
  const includeDirectories: string[] = [];
  const others: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const flag = word.slice(0, 2);
    if (flag !== '-D' && flag !== '-I') {
      // A driver would split it too, so it may hide a -D that every backend must see.
      if (/\s/.test(word)) words.unshift(...splitWords(word));
      else others.push(word);
      continue;
    }
    const operand = word.slice(2).trim() || words.shift();
    if (!operand) throw new ArgumentError(`The build option ${flag} lacks its value.`);
    const [name = '', ...value] = operand.split('=');
    if (flag === '-I') includeDirectories.push(operand);
    else defines.push([name, value.length > 0 ? value.join('=') : '1']);
  }
  return { defines, includeDirectories, others };
}
