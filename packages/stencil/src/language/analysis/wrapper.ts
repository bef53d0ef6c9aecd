/** The OpenCL C that surrounds a stencil's code, to make a whole program for the front end. */
import type { Node, ValueType } from '../../ir/graph/node.js';
import { C_TYPES, printConstant } from '../../ir/graph/literals.js';
import { cellAt } from '../lower/cells.js';
import type { Given, Globals, ShapedTable } from './scope.js';

/** Of the wrapper's own names. */
export const PREFIX = '__halocline';

/** The function that holds the author's code. Its last statement is that code. */
export const ENTRY = `${PREFIX}_entry`;

/** `old`, by a name that the author's own cannot hide. */
export const OLD = `${PREFIX}_old`;

/** The function that stands for reads of the fields of one type. */
export function readerOf(type: ValueType): string {
  return `${PREFIX}_read_${type}`;
}

export const READ_TYPES: readonly ValueType[] = ['f32', 'f64', 'i32', 'u32'];

export const RANDOM_FUNCTIONS = { random: 'uniform', random_normal: 'normal' } as const;

export const REAL_TYPES = ['', 2, 3, 4, 8, 16].map((width) => `real${width}`);

export function typeDeclarations(real: Globals['real'], fields: Globals['fields'] = []): string {
  return [
    ...REAL_TYPES.map((name) => `typedef ${name.replace('real', C_TYPES[real])} ${name};\n`),
    ...fields.flatMap(({ typeName, valueType }) =>
      typeName ? `typedef ${C_TYPES[valueType]} ${typeName};\n` : [],
    ),
  ].join('');
}

/** The value serves an array's size. Lowering puts the node in its place. */
function declareConstant(name: string, node: Node, { findings }: Globals): string {
  const value = printConstant(node.type, findings.assumptions.peek(node));
  return `constant ${C_TYPES[node.type]} ${name} = ${value};`;
}

/** Lowering puts the real contents in place of these zeros. */
function declareTable(name: string, { table, shape }: ShapedTable): string {
  const lengths = shape.toReversed().map((length) => `[${length}]`);
  const zeros = `${'{'.repeat(shape.length)}0${'}'.repeat(shape.length)}`;
  return `constant ${C_TYPES[table.type]} ${name}${lengths.join('')} = ${zeros};`;
}

/** The names that `old` has, unless the author's own hide it. No monitor sees another's name. */
export function namesOfOld({ kinds }: Globals, hidden: ReadonlySet<string>): string[] {
  const isHidden = hidden.has('old') || (kinds.get('old') ?? 'monitor') !== 'monitor';
  return isHidden ? [OLD] : [OLD, 'old'];
}

const OLD_TYPES = 'int uint long ulong float double real2 real3 real4 real8 real16'.split(' ');

const declareOld = (name: string): string[] =>
  OLD_TYPES.map((type) => `__attribute__((overloadable)) ${type} ${name}(${type} a) { return a; }`);

/** @param hidden The names that `functions` defines, which hide those that are built in. */
export function globalDeclarations(
  globals: Globals,
  hidden: ReadonlySet<string>,
  usesOld: boolean,
): string {
  const { real, constants, tables, kinds } = globals;
  const readers = READ_TYPES.map(
    (type) =>
      `${C_TYPES[type]} ${readerOf(type)}(int field, int part, int i, int j, int k) { return 0; }`,
  );
  const generators = Object.keys(RANDOM_FUNCTIONS)
    .filter((name) => !hidden.has(name) && !kinds.has(name))
    .map((name) => `real ${name}(int stream) { return 0; }`);
  return [
    typeDeclarations(real, globals.fields),
    ...readers,
    ...generators,
    ...(usesOld ? namesOfOld(globals, hidden).flatMap(declareOld) : []),
    ...[...constants]
      .filter(([name]) => !hidden.has(name))
      .map(([name, node]) => declareConstant(name, node, globals)),
    ...[...tables].map(([name, table]) => declareTable(name, table)),
    '',
  ].join('\n');
}

function declareGiven({ name, cells, isArray, isAssignable }: Given): string {
  const type = C_TYPES[cellAt(cells, 0).type];
  return `${isAssignable ? '' : 'const '}${type} ${name}${isArray ? `[${cells.length}]` : ''};`;
}

export type Form = 'expression' | 'statements';

/** What goes before and after the code. Each starts on a new line, since code may end in `//`. */
export function entryAround(
  form: Form,
  variables: readonly Given[],
): readonly [before: string, after: string] {
  const start = `\nvoid ${ENTRY}(void) {\n${variables.map(declareGiven).join('\n')}\n`;
  return form === 'expression' ? [`${start}(\n`, '\n);\n}\n'] : [`${start}{\n`, '\n}\n}\n'];
}
