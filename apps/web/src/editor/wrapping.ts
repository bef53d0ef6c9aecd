import { Decoration, EditorView } from '@codemirror/view';

/** How much further in the rest of a long line stands, in characters. */
const HANG = 4;

export const hangingIndents = [
  EditorView.lineWrapping,
  EditorView.decorations.compute(['doc'], ({ doc }) => {
    let from = 0;
    const lines = [...doc.iterLines()].map((text) => {
      const style = `--hang: ${Math.min(24, text.search(/\S|$/) + HANG)}ch`;
      const range = Decoration.line({ attributes: { style } }).range(from);
      from += text.length + 1;
      return range;
    });
    return Decoration.set(lines);
  }),
];
