import {
  analyze,
  CompileError,
  evaluateConstant,
  typeName,
  type FrontEndOptions,
  type Typed,
} from '@halocline/compiler';

/** The last expression of `statements`, checked inside a kernel. */
export function lastExpression(statements: string, options?: FrontEndOptions) {
  const program = analyze(`kernel void probe() {\n${statements};\n}`, options);
  return (program.functions.at(-1)!.body.statements.at(-1) as Typed.ExpressionStatement).expression;
}

export const typeOf = (statements: string, options?: FrontEndOptions) =>
  typeName(lastExpression(statements, options).type);

export const valueOf = (statements: string, options?: FrontEndOptions) =>
  evaluateConstant(lastExpression(statements, options));

export function errorOf(text: string, options?: FrontEndOptions): CompileError {
  try {
    analyze({ name: 'a.cl', text }, options);
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
  throw new Error(`This compiled: ${text.slice(0, 200)}`);
}

/** Resolves includes among texts in memory. */
export function including(files: Record<string, string>): FrontEndOptions {
  return {
    resolveInclude: ({ path }) => (path in files ? { name: path, text: files[path]! } : undefined),
  };
}
