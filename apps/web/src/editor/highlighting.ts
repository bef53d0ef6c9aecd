/** Colours YAML's keys, and all that follows them as OpenCL C. */
import {
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
  type StringStream,
} from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';

export interface Names {
  readonly keywords: readonly string[];
  readonly fields: readonly string[];
  readonly params: readonly string[];
}

interface State {
  /** The indentation of the line that opened a block of code. */
  block: number | undefined;
  isInComment: boolean;
}

const KEY = /^[\w+-]+(?=:(\s|$))/;
const BEFORE_KEY = /(^\s*(- +)*|[{,]\s*)$/;
const NUMBER = /^(0x[\da-f]+|(\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d+)?)[ful]*/i;

function yamlToken(stream: StringStream, state: State): string | undefined {
  const before = stream.string.slice(0, stream.pos);
  if (/(^|\s)$/.test(before) && stream.match(/^#.*/)) return 'comment';
  if (BEFORE_KEY.test(before) && stream.match(KEY)) return before ? 'propertyName' : 'heading';
  if (!/[:-] +$/.test(before) || !stream.match(/^[|>][+-]?(?=\s*(#|$))/)) return undefined;
  state.block = before.search(/\S/) + (/^\s*- +\S/.test(before) ? 2 : 0);
  return 'punctuation';
}

function codeToken(stream: StringStream, state: State, names: Names): string | null {
  if (state.isInComment || stream.match('/*')) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return 'comment';
  }
  if (stream.match(/^\/\/.*/)) return 'comment';
  if (stream.match(/^#\w+/)) return 'keyword';
  if (stream.match(NUMBER)) return 'number';
  if (!stream.match(/^\w+/))
    return /[-+*/%=<>!&|^?]/.test(stream.next()!) ? 'operator' : 'punctuation';
  const word = stream.current();
  if (names.fields.includes(word)) return 'className';
  if (names.params.includes(word)) return 'atom';
  if (names.keywords.includes(word)) return 'keyword';
  return stream.peek() === '(' ? 'macroName' : null;
}

const style = HighlightStyle.define([
  { tag: tags.heading, class: 'code-section' },
  { tag: tags.propertyName, class: 'code-key' },
  { tag: tags.comment, class: 'code-comment' },
  { tag: tags.keyword, class: 'code-keyword' },
  { tag: tags.number, class: 'code-number' },
  { tag: tags.className, class: 'code-field' },
  { tag: tags.atom, class: 'code-param' },
  { tag: tags.macroName, class: 'code-function' },
  { tag: [tags.punctuation, tags.operator], class: 'code-mark' },
]);

export function highlighting(names: Names): Extension {
  const language = StreamLanguage.define<State>({
    startState: () => ({ block: undefined, isInComment: false }),
    token(stream, state) {
      const hasLeftBlock =
        stream.sol() && /\S/.test(stream.string) && stream.indentation() <= state.block!;
      if (hasLeftBlock) Object.assign(state, { block: undefined, isInComment: false });
      if (stream.eatSpace()) return null;
      const token = state.block === undefined ? yamlToken(stream, state) : undefined;
      if (token !== 'propertyName') return token ?? codeToken(stream, state, names);
      const key = stream.current();
      return names.fields.includes(key) ? 'className' : names.params.includes(key) ? 'atom' : token;
    },
  });
  return [language, syntaxHighlighting(style)];
}
