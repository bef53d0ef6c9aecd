/** Finds a version's mistakes, with no device. */
import { parseStencil, type Stencil } from '@halocline/stencil';
import { previewSimulation } from '@halocline/stencil/internal';
import { optionsOf } from './inputs.js';
import type { Outline, Params, Problem, Verdict, Version } from './messages.js';

export function outlineOf({ definition }: Stencil): Outline {
  const params = Object.entries(definition.params ?? {}).map(([name, param]) =>
    typeof param === 'object' ? { name, ...param } : { name, type: 'real', value: param },
  );
  const fields = Object.keys(definition.fields);
  return {
    fields,
    required: fields.filter((name) => definition.fields[name]!.input === 'required'),
    tables: Object.keys(definition.tables ?? {}),
    files: Object.entries(definition.tables ?? {}).flatMap(([table, source]) => {
      if (typeof source === 'string') return { table, path: source };
      return Array.isArray(source) ? [] : { table, path: (source as { file?: string }).file };
    }),
    params: Object.fromEntries(params.map(({ name, value }) => [name, value])),
    integers: params.filter(({ type }) => /^[iu]32$/.test(type ?? '')).map(({ name }) => name),
    endsItself: 'until' in definition || 'time' in definition,
    hasTime: 'time' in definition,
  };
}

/** Takes apart a message as a terminal gets it, since the editor shows the place itself. */
function problemOf(severity: Problem['severity'], printed: string, file: string): Problem {
  const [, named, line, column, said] =
    /^(.*?):(\d+):(\d+): (?:warning: )?(.*)$/s.exec(printed) ?? [];
  const [excerpt = '', carets = '^'] = /\n {4}.*\n +(\^+)/.exec(printed) ?? [];
  const tidied = (text: string): string => text.replace(excerpt, '').replace(/\n +/g, '\n');
  if (!said) return { severity, message: tidied(printed) };
  if (named !== file) return { severity, message: `In ${named}: ${tidied(said)}` };
  const place = { line: Number(line), column: Number(column), length: carets.length };
  return { severity, message: tidied(said), place };
}

/** @param earlier The params as they were written before. To rewrite one undoes its control. */
export async function check(version: Version, earlier: Params = {}): Promise<Verdict> {
  const problems: Problem[] = [];
  const { text, file } = version;
  let { params } = version;
  let outline: Outline | undefined;
  try {
    const stencil = parseStencil(text, file);
    const stated = (outline = outlineOf(stencil)).params;
    const holds = (name: string): boolean =>
      !Object.hasOwn(earlier, name) || earlier[name] === stated[name];
    params = Object.fromEntries(Object.entries(params).filter(([name]) => holds(name)));
    const preview = await previewSimulation(stencil, {
      ...optionsOf(stencil, { ...version, params }),
      onWarning: (message) => problems.push(problemOf('warning', message, file)),
    });
    return { problems, outline, params, preview };
  } catch (error) {
    return { problems: [problemOf('error', (error as Error).message, file)], outline, params };
  }
}
