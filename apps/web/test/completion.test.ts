import { CompletionContext } from '@codemirror/autocomplete';
import { EditorState } from '@codemirror/state';
import { stencilSchema, vocabulary } from '@halocline/stencil/internal';
import { expect, test } from 'vitest';
import { complete } from '../src/editor/completion.js';

const language = { schema: stencilSchema, ...vocabulary() };
const outline = { fields: ['heat'], tables: [], params: { alpha: 1 } };

function offeredAfter(doc) {
  const context = new CompletionContext(EditorState.create({ doc }), doc.length, true);
  return complete(context, language, outline)?.options.map(({ label }) => label) ?? [];
}

test.for([
  ['st', 'steps', 'init'],
  ['fields:\n  u:\n    init: 1\n    b', 'boundary', 'steps'],
  ['fields:\n  u: { init: "hypot(x, y)", b', 'boundary', 'heat'],
  ['fields:\n  u: { boundary: w', 'wrap', 'heat'],
  ['fields:\n  u: { boundary: { x: wrap, y-: { v', 'value', 'boundary'],
  ['fields:\n  u: { type: ', 'f32', 'wrap'],
  ['fields:\n  u: { init: hypot(x, a', 'alpha', 'boundary'],
  ['update: |\n  real flux = 1;\n  if (x) { f', 'flux', 'fields'],
  ['update: |\n  heat = r', 'random', 'read_imagef'],
  ['update: heat += l', 'laplace', 'steps'],
  ['update: |\n  heat = 1;\nm', 'monitors', 'min'],
  ['update:\n  - repeat: 3\n    u', 'until', 'fields'],
  ['sources:\n- { field: heat, at: [1, 2], a', 'add', 'alpha'],
  ['monitors:\n  total: { s', 'sum', 'sin'],
])('after %j comes %s, and not %s', ([text, wanted, unwanted]) => {
  expect(offeredAfter(text)).toContain(wanted);
  expect(offeredAfter(text)).not.toContain(unwanted);
});

test('nothing is offered in a comment, or for a new name', () => {
  for (const text of ['steps: 3 # st', 'update: |\n  // he', 'params:\n  al']) {
    expect(offeredAfter(text)).toEqual([]);
  }
});
