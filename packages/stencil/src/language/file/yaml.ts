/** Reads YAML into plain data and a source map, and refuses what YAML would misread in silence. */
import type { SourceFile, Span } from '@halocline/compiler';
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type Document,
  type Node,
  type Scalar,
  type YAMLError,
} from 'yaml';
import { errorAt, type KeyPath, type SourceMap, type StencilError } from './site.js';
import { QUOTE_HINT } from './wording.js';

export function readYaml(file: SourceFile): { data: unknown; sourceMap: SourceMap } {
  const document = parseDocument(file.text, {
    schema: 'core',
    prettyErrors: false,
    stringKeys: true,
    uniqueKeys: false,
  });
  const [error] = document.errors;
  if (error) throw syntaxError(file, error);
  refuseTraps(file, document);
  try {
    return { data: document.toJS(), sourceMap: sourceMapOf(file, document) };
  } catch (cause) {
    if (!(cause instanceof ReferenceError)) throw cause;
    throw errorAt({ file, start: 0, end: 1 }, 'the aliases in this file expand too far');
  }
}

function syntaxError(file: SourceFile, { code, message, pos }: YAMLError): StencilError {
  const span = { file, start: pos[0], end: pos[1] };
  if (code === 'MULTIPLE_DOCS') {
    return errorAt(span, 'a second YAML document starts here', 'A file holds one stencil.');
  }
  if (code === 'TAB_AS_INDENT') {
    return errorAt(span, 'this line is indented with a tab', 'YAML needs spaces.');
  }
  return errorAt(
    span,
    `this is not valid YAML: ${message.charAt(0).toLowerCase()}${message.slice(1)}`,
    `Check the indentation and the brackets. ${QUOTE_HINT}`,
  );
}

function spanOf(file: SourceFile, node: Node | null | undefined): Span {
  const [start = 0, end = 0] = node?.range ?? [];
  return { file, start, end };
}

function refuseTraps(file: SourceFile, document: Document): void {
  visit(document, {
    Node(_, node) {
      const span = spanOf(file, node);
      if (node.tag) {
        const start = file.text.lastIndexOf('!', span.start - 1);
        throw errorAt({ ...span, start }, 'YAML reads this ! as a tag, not as code', QUOTE_HINT);
      }
      if (isAlias(node) && !node.resolve(document)) {
        throw errorAt(span, `there is no anchor &${node.source} for this alias`, QUOTE_HINT);
      }
      if (isScalar(node) && node.type !== 'BLOCK_LITERAL' && hasSeveralLines(file, node)) {
        throw errorAt(
          span,
          'YAML would join these lines into one, so that a // comment hides the rest',
          'Write | after the key or dash, and the lines below it.',
        );
      }
      if (isMap(node)) {
        const seen = new Set<string>();
        for (const { key } of node.items) {
          const keySpan = spanOf(file, key as Node);
          if (String(key) === '<<') {
            const hint = 'Give each key its own alias, as in boundary: *walls.';
            throw errorAt(keySpan, 'YAML 1.2 does not merge mappings', hint);
          }
          if (seen.has(String(key))) {
            throw errorAt(keySpan, `${String(key)} is given twice`, 'Remove one of the two.');
          }
          seen.add(String(key));
        }
      }
    },
  });
}

/** Where a scalar's own characters begin: after its quote, or after a block's first line. */
function contentStart({ text }: SourceFile, { type, range }: Scalar): number {
  const start = range?.[0] ?? 0;
  if (type === 'QUOTE_DOUBLE' || type === 'QUOTE_SINGLE') return start + 1;
  return type === 'PLAIN' ? start : text.indexOf('\n', start) + 1 || text.length;
}

function hasSeveralLines(file: SourceFile, scalar: Scalar): boolean {
  return file.text.slice(contentStart(file, scalar), scalar.range?.[1]).trim().includes('\n');
}

/** YAML only drops or changes blanks, quotes and escapes, so the other characters line up. */
function spanWithin(file: SourceFile, scalar: Scalar, start: number, end: number): Span {
  const base = contentStart(file, scalar);
  const raw = file.text.slice(base, scalar.range?.[1]);
  const written = scalar.type === 'QUOTE_DOUBLE' ? raw.replace(/\\[nrt]/g, '  ') : raw;
  const value = String(scalar.value);
  let first: number | undefined;
  let next = 0;
  for (let index = 0; index < Math.min(end, value.length); index++) {
    const character = value.charAt(index);
    const found = character.trim() ? written.indexOf(character, next) : -1;
    if (found < 0) continue;
    if (index >= start) first ??= found;
    next = found + 1;
  }
  return { file, start: base + (first ?? next), end: base + next };
}

function sourceMapOf(file: SourceFile, document: Document): SourceMap {
  const find = (path: KeyPath): { key?: Node; value: Node | null } => {
    let entry: { key?: Node; value: Node | null } = { value: document.contents };
    for (const step of path) {
      const child = childOf(entry.value, step);
      if (!child) break;
      const value = isAlias(child.value) ? child.value.resolve(document) : child.value;
      entry = { key: child.key as Node | undefined, value: isNode(value) ? value : null };
    }
    return entry;
  };
  return {
    value(path) {
      const { key, value } = find(path);
      const span = spanOf(file, value);
      // A value that is empty, or lines below its key, is easier to find by the key.
      const isApart =
        span.start === span.end || file.text.slice(span.start, span.end).includes('\n');
      return key && isApart ? spanOf(file, key) : span;
    },
    key(path) {
      const { key, value } = find(path);
      return spanOf(file, key ?? value);
    },
    within(path, start, end) {
      const { value } = find(path);
      return isScalar(value) ? spanWithin(file, value, start, end) : spanOf(file, value);
    },
  };
}

function childOf(
  parent: Node | null,
  step: string | number,
): { key?: unknown; value: unknown } | undefined {
  if (isSeq(parent)) return { value: parent.items[Number(step)] };
  if (!isMap(parent)) return undefined;
  return (
    parent.items.find(({ key }) => String(key) === step) ??
    parent.items.find(({ key }) => String(key).toLowerCase() === step)
  );
}
