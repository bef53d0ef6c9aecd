/** What other tools call the things in a stencil file, and what to write here instead. */

interface Synonyms {
  readonly words: readonly string[];
  /** The advice holds only at a place that takes this word. */
  readonly beside: string;
  readonly advice: string;
}

const SYNONYMS: readonly Synonyms[] = [
  {
    words: ['dirichlet', 'constant', 'zero'],
    beside: 'wrap',
    advice: 'Write the value beyond the grid, such as 0, or fixed to keep the outermost cells.',
  },
  {
    words: ['neumann', 'edge', 'clamp', 'replicate'],
    beside: 'wrap',
    advice: 'For no gradient across the face, write reflect, and for another { gradient: G }.',
  },
  {
    words: ['symmetric'],
    beside: 'wrap',
    advice: "NumPy's symmetric is reflect here, and its reflect is mirror, as in SciPy.",
  },
  {
    words: ['left', 'right', 'top', 'bottom'],
    beside: 'x-',
    advice: 'The faces are x-, x+, y-, y+, z- and z+.',
  },
  { words: ['float', 'float32', 'single'], beside: 'f32', advice: 'Write f32.' },
  { words: ['double', 'float64'], beside: 'f64', advice: 'Write f64.' },
  { words: ['int', 'int32'], beside: 'i32', advice: 'Write i32.' },
  { words: ['bool', 'uint8'], beside: 'u8', advice: 'Write u8.' },
  {
    words: ['mean', 'average'],
    beside: 'sum',
    advice: 'Write a sum, such as { sum: u / ((real)nx * ny * nz) }.',
  },
  {
    words: ['type', 'init', 'boundary'],
    beside: 'fields',
    advice: "Each field has its own: put it under the field's name.",
  },
];

/** @param known The words that would be right at this place. */
export function adviceFor(word: string, known: readonly string[]): string | undefined {
  const found = SYNONYMS.find(
    ({ words, beside }) => words.includes(word) && known.includes(beside),
  );
  return found?.advice;
}
