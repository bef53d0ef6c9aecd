import { builtinNames, KEYWORDS } from '@halocline/compiler/internal';
import { UNAVAILABLE } from '../lower/built-ins.js';
import { OPERATORS } from '../operators/calls.js';
import { SPACING_NAMES } from './constants.js';
import { TAKEN } from './names.js';
import { RANDOM_FUNCTIONS, REAL_TYPES } from './wrapper.js';

/** Names that are seldom meant, and so many that they would bury the rest. */
const RARE = /^(_|as_|convert_|half_|native_|vload|vstore|(read|write)_(only|write)$)/;

/** The names that a stencil's code may use without defining them, for an editor to offer. */
export function vocabulary(): Record<'variables' | 'functions' | 'keywords', string[]> {
  const isOffered = (name: string): boolean =>
    !RARE.test(name) && !UNAVAILABLE.some(([pattern]) => pattern.test(name));
  return {
    variables: [...TAKEN.keys(), ...SPACING_NAMES, 'component', 'point', 'time', 'dt', 'M_PI'],
    functions: [
      ...Object.keys(RANDOM_FUNCTIONS),
      'old',
      ...OPERATORS.keys(),
      ...builtinNames().filter(isOffered),
    ],
    keywords: [...REAL_TYPES, 'uint', ...[...KEYWORDS].filter(isOffered)],
  };
}
