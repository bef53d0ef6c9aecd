// For Halocline's own packages. Any release may change these.
export { forEachExpression, forEachStatement } from './check/walk.js';
export { closestName } from './diagnostics/spelling.js';
export type { Token } from './lex/token.js';
export { tokenize } from './lex/tokenize.js';
export { sameType, scalarTypes } from './types/types.js';
export { builtinNames } from './check/builtins/catalog.js';
export { KEYWORDS } from './parse/keywords.js';
