/** The OpenCL C that surrounds a stencil's code, to make a whole program for the front end. */
import { valueOf } from '../graph/build.js';
import type { Node, ValueType } from '../graph/node.js';
import { C_TYPES, printConstant } from '../kernel/expression.js';
import { cellAt } from '../lower/cells.js';
import type { Given, Globals, ShapedTable } from './scope.js';

/** The function that holds the author's code. Its last statement is that code. */
export const ENTRY = '__halocline_entry';

/** The function that stands for reads of the fields of one type. */
export function readerOf(type: ValueType): string {
  return `__halocline_read_${type}`;
}

export const READ_TYPES: readonly ValueType[] = ['f32', 'f64', 'i32', 'u32'];

export const RANDOM_FUNCTIONS = { random: 'uniform', random_normal: 'normal' } as const;

export function typeDeclarations(real: Globals['real']): string {
  const widths = ['', 2, 3, 4, 8, 16];
  return widths.map((width) => `typedef ${C_TYPES[real]}${width} real${width};\n`).join('');
}

function declareConstant(name: string, node: Node): string {
  const value = printConstant(node.type, valueOf(node) ?? 0);
  return `constant ${C_TYPES[node.type]} ${name} = ${value};`;
}

/** Lowering puts the real contents in place of these zeros. */
function declareTable(name: string, { table, shape }: ShapedTable): string {
  const lengths = shape.toReversed().map((length) => `[${length}]`);
  const zeros = `${'{'.repeat(shape.length)}0${'}'.repeat(shape.length)}`;
  return `constant ${C_TYPES[table.type]} ${name}${lengths.join('')} = ${zeros};`;
}

/** @param hidden The names that `functions` defines, which hide those that are built in. */
export function globalDeclarations(globals: Globals, hidden: ReadonlySet<string>): string {
  const { real, constants, tables, kinds } = globals;
  const readers = READ_TYPES.map(
    (type) =>
      `${C_TYPES[type]} ${readerOf(type)}(int field, int part, int i, int j, int k) { return 0; }`,
  );
  const generators = Object.keys(RANDOM_FUNCTIONS)
    .filter((name) => !hidden.has(name) && !kinds.has(name))
    .map((name) => `real ${name}(int stream) { return 0; }`);
  return [
    typeDeclarations(real),
    ...readers,
    ...generators,
    ...[...constants]
      .filter(([name]) => !hidden.has(name))
      .map(([name, node]) => declareConstant(name, node)),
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
