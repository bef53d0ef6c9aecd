import { acceptCompletion, autocompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentService } from '@codemirror/language';
import { lintKeymap, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Compartment, EditorState, type Text } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { computed, effect, untracked } from '@preact/signals';
import type { Problem } from '../engine/messages.js';
import { checked, language, verdict } from '../state/run.js';
import { change, work } from '../state/work.js';
import { complete } from './completion.js';
import { highlighting } from './highlighting.js';
import { hangingIndents } from './wrapping.js';

export const editor = new EditorView();

const colours = new Compartment();
const outline = computed(() => verdict.value?.outline ?? checked.value?.outline);

/** As text, so that it changes only when a name does. */
const names = computed(() =>
  JSON.stringify({
    keywords: language.value?.keywords ?? [],
    fields: outline.value?.fields ?? [],
    params: Object.keys(outline.value?.params ?? {}),
  }),
);

const extensions = [
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  hangingIndents,
  bracketMatching(),
  autocompletion({
    icons: false,
    override: [
      (context) => (language.value ? complete(context, language.value, outline.value) : null),
    ],
  }),
  indentService.of((context, position) => {
    const { text } = context.lineAt(position, -1);
    return text.search(/\S|$/) + (/(:|[:-] +[|>]|\{)\s*$/.test(text) ? 2 : 0);
  }),
  // Tab otherwise leaves the editor, as it does any control.
  keymap.of([
    { key: 'Tab', run: acceptCompletion },
    ...defaultKeymap,
    ...historyKeymap,
    ...lintKeymap,
  ]),
  EditorView.contentAttributes.of({ 'aria-label': 'Stencil', tabindex: '0' }),
  EditorView.domEventHandlers({ drop: ({ dataTransfer }) => !!dataTransfer?.files.length }),
  EditorView.updateListener.of(({ docChanged, state }) => {
    const text = docChanged && state.doc.toString();
    if (text !== false && text !== work.peek().text) change({ text });
  }),
];

function diagnosticsOf(doc: Text, { severity, message, place }: Problem): Diagnostic[] {
  if (!place) return [];
  const line = doc.line(Math.min(place.line, doc.lines));
  const from = Math.min(line.from + place.column - 1, line.to);
  return [{ severity, message, from, to: Math.min(from + place.length, line.to) }];
}

export function goTo(problem: Problem): void {
  const [found] = diagnosticsOf(editor.state.doc, problem);
  if (found) editor.dispatch({ selection: { anchor: found.from }, scrollIntoView: true });
  editor.focus();
}

/** Replaces only what differs, so that the cursor and the scroll stay. */
function show(text: string): void {
  const shown = editor.state.doc.toString();
  const shorter = Math.min(shown.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && shown[from] === text[from]) from++;
  while (tail < shorter - from && shown.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const changes = { from, to: shown.length - tail, insert: text.slice(from, text.length - tail) };
  if (shown !== text) editor.dispatch({ changes });
}

export function startEditor(): void {
  const coloured = (): ReturnType<typeof highlighting> => highlighting(JSON.parse(names.value));
  let shownId: string | undefined;
  work.subscribe(({ id, text }) => {
    if (id === shownId) return show(text);
    shownId = id;
    editor.setState(
      EditorState.create({ doc: text, extensions: [extensions, colours.of(coloured())] }),
    );
  });
  names.subscribe(() => editor.dispatch({ effects: colours.reconfigure(coloured()) }));
  effect(() => {
    const { text, problems = [] } = verdict.value ?? {};
    const { state } = editor;
    if (text !== state.doc.toString()) return;
    const diagnostics = problems.flatMap((problem) => diagnosticsOf(state.doc, problem));
    untracked(() => editor.dispatch(setDiagnostics(state, diagnostics)));
  });
}
