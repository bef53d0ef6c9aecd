/** One piece of a stencil's code, through the front end and lowering, to graphs. */
import {
  check,
  parse,
  typeName,
  type Diagnostic,
  type Span,
  type Typed,
} from '@halocline/compiler';
import type { Expression } from '../file/definition.js';
import { errorAt, type Site } from '../file/site.js';
import { constant } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { int, type Cells } from '../lower/cells.js';
import { lowerBlock, lowerExpression, type Input, type Lowered } from '../lower/lower.js';
import type { Environment } from '../lower/machine.js';
import { refuse } from '../lower/refusal.js';
import { operatorDeclarations, operatorsIn, rewriteOperators } from '../operators/calls.js';
import type { Rule } from '../../ir/rules.js';
import { Assembly } from './assembly.js';
import { refuseBroken } from './audit.js';
import { environmentOf } from './environment.js';
import { explainHabit, explainWord } from './habits.js';
import { explainName, explainRealParam } from './hints.js';
import { forHost } from './host.js';
import { declareLengths } from './lengths.js';
import { expandShorthand } from './old.js';
import type { Code, Globals, Scope } from './scope.js';
import { definedNames, expressionsIn, rewriteReads, textOf } from './syntax.js';
import { refuseFraction, refuseHiding, refuseQuotient, refuseQuotients } from './traps.js';
import { refuseMisgrouping, refuseMisspelledNumbers, refuseSlips } from './typos.js';
import { ENTRY, entryAround, globalDeclarations, typeDeclarations, type Form } from './wrapper.js';

interface Checked {
  readonly entry: Typed.FunctionDefinition;
  readonly statement: Typed.Statement;
  readonly inputs: readonly Input[];
  readonly environment: Environment;
}

export type Translation<Result> = Omit<Lowered<Result>, 'claims'>;

/** What an expression's value is taken as. A `real` rules out integer quotients. */
export type Becomes = 'real' | 'place' | 'other';

const namesByFunctions = new WeakMap<Code, ReadonlySet<string>>();

/** The names that `functions` defines. Parsing it alone also keeps its errors inside it. */
function namesInFunctions({ functions, real, kinds, fields }: Globals): ReadonlySet<string> {
  if (!functions) return new Set();
  const known = namesByFunctions.get(functions);
  if (known) return known;
  const assembly = new Assembly().addWrapper(typeDeclarations(real, fields)).addCode(functions);
  const defined = assembly.reporting(() => {
    const own = definedNames(parse(assembly.files, {})).filter(({ span }) => assembly.codeAt(span));
    for (const { name, span } of own) {
      const kind = kinds.get(name);
      if (kind) refuse(span, `${name} is already a ${kind}`, 'Give one of them another name.');
    }
    return new Set(own.map(({ name }) => name));
  });
  namesByFunctions.set(functions, defined);
  return defined;
}

function addEntry(assembly: Assembly, scope: Scope, code: Code, form: Form): Assembly {
  const [before, after] = entryAround(form, scope.variables);
  if (code.text.trim() === '') throw code.site.error('there is no code here');
  // Nobody should have to care whether a single line ends in a semicolon.
  const text = form === 'expression' ? code.text.replace(/;\s*$/, '') : code.text;
  const suffix = form === 'statements' && !text.trim().includes('\n') ? '\n;' : '';
  return assembly
    .addWrapper(before)
    .addCode({ ...code, text }, suffix)
    .addWrapper(after);
}

const overlap = (a: Span, b: Span): boolean =>
  a.file === b.file && a.start < b.end && b.start < a.end;

/** The variables that constant expressions name, and those that their initializers do. */
function variablesBehind(expressions: readonly Typed.Expression[]): Typed.Variable[] {
  const parts = new Set<object>(expressions);
  for (const part of parts) {
    for (const [key, inner] of Object.entries(part)) {
      if (inner && typeof inner === 'object' && key !== 'type' && key !== 'span') parts.add(inner);
    }
  }
  return [...parts].filter((part): part is Typed.Variable => 'constantInitializer' in part);
}

function translate<Result>(
  globals: Globals,
  given: Scope,
  code: Code,
  form: Form,
  lower: (checked: Checked) => Lowered<Result>,
): Translation<Result> {
  const hidden = namesInFunctions(globals);
  const scope = { ...given, variables: given.variables.filter(({ name }) => !hidden.has(name)) };
  const text = `${globals.functions?.text} ${code.text}`;
  const usesOld = scope.seesOld || /\bold\s*\(/.test(text);
  const operators = operatorsIn(text, globals, hidden);
  const assembly = new Assembly().addWrapper(
    globalDeclarations(globals, hidden, usesOld) +
      declareLengths(globals) +
      operatorDeclarations(operators),
  );
  if (globals.functions) assembly.addCode(globals.functions);
  addEntry(assembly, scope, code, form);

  const parsed = assembly.reporting(() => parse(assembly.files, {}), explainWord);
  const isOwnText = (span: Span): boolean => assembly.codeAt(span)?.site === code.site;
  const { unit, scope: reading } = assembly.reporting(() =>
    expandShorthand(globals.isOnHost ? forHost(parsed) : parsed, globals, scope, isOwnText),
  );
  assembly.reporting(() => {
    assembly.ownFiles.forEach(refuseMisspelledNumbers);
    refuseMisgrouping(unit);
  });
  const explain = (error: Diagnostic): Diagnostic => {
    const isInFunctions = !!globals.functions && assembly.codeAt(error.span) === globals.functions;
    const near = expressionsIn(unit).filter(({ span }) => overlap(span, error.span));
    const explained = error.undefinedName
      ? explainName(error, globals, scope, isInFunctions)
      : explainRealParam(error, globals, near);
    return explainHabit(explained, globals, near) ?? explained;
  };
  const program = assembly.reporting(() => {
    const floatingLiterals = globals.real === 'f32' ? 'float' : 'double';
    return check(rewriteReads(rewriteOperators(unit, globals, operators), globals), {
      floatingLiterals,
    });
  }, explain);

  const entry = program.functions.find(({ name }) => name === ENTRY);
  const statements = entry?.body.statements ?? [];
  const statement = statements[scope.variables.length];
  if (!entry || !statement || statement !== statements.at(-1)) {
    throw code.site.error('this code closes a bracket that it did not open');
  }
  const inputs = scope.variables.flatMap(({ cells, isAssignable = false }, index) => {
    const declaration = statements[index];
    if (declaration?.kind !== 'declaration') return [];
    return [{ variable: declaration.variable, cells, isField: isAssignable }];
  });
  const { piece } = scope;
  const placed = (rule: Rule): Rule => ({ ...rule, span: assembly.spanOf(rule.span) });
  const environment = environmentOf(
    globals,
    reading,
    hidden,
    (rule) => (piece?.isWatching ? piece.watch(placed(rule)) : undefined),
    (span) => assembly.codeAt(span) !== undefined,
  );
  for (const variable of variablesBehind(program.integerConstants)) {
    const contents = variable.scope === 'program' && environment.useGlobal(variable);
    if (contents && !('name' in contents)) environment.assumptions.pinAll(contents);
  }
  const { claims, ...translation } = assembly.reporting(() => {
    refuseQuotients(program);
    for (const { body } of program.functions)
      refuseSlips(body, form === 'expression' ? statement : undefined);
    return lower({ entry, statement, inputs, environment });
  });
  for (const { span, message } of program.warnings.filter(({ span }) => assembly.codeAt(span))) {
    const error = errorAt(assembly.spanOf(span), message);
    // Only the author's own #warning is one. The others tell of code that C does not allow.
    if (!textOf(span).startsWith('#')) throw error;
    globals.findings.warnings.add(error.message);
  }
  const ownClaims = claims.map((claim) => ({ ...claim, rule: placed(claim.rule) }));
  if (piece) piece.addClaims(ownClaims);
  else refuseBroken(ownClaims, globals);
  return translation;
}

/** Runs a stage, and returns what each variable of its scope holds at the end, by name. */
export function translateStage(
  globals: Globals,
  scope: Scope,
  code: Code,
): Translation<Map<string, Cells>> {
  return translate(globals, scope, code, 'statements', (checked) => {
    const { entry, statement, inputs, environment } = checked;
    const isHideable = ([, kind]: [string, string]): boolean => kind !== 'monitor';
    refuseHiding(statement, new Map([...globals.kinds].filter(isHideable)));
    return lowerBlock(environment, inputs, entry, statement);
  });
}

/** The value of an expression, in its own type. */
export function translateExpression(
  globals: Globals,
  scope: Scope,
  expression: Expression,
  site: Site,
  becomes: Becomes,
): Translation<Node> {
  if (typeof expression === 'number') return { result: constant('f64', expression), guard: int(0) };
  const code = { text: expression, site };
  return translate(globals, scope, code, 'expression', ({ statement, inputs, environment }) => {
    if (statement.kind !== 'expression') throw site.error('this must be one expression');
    const value = statement.expression;
    if (value.kind === 'comma') {
      refuse(value.span, 'this must be one expression', 'In a number, write a point, not a comma.');
    }
    if (value.type.kind !== 'scalar') {
      refuse(value.span, `this must be one number, but it is ${typeName(value.type)}`);
    }
    if (becomes === 'real') refuseQuotient(value);
    if (becomes === 'place') refuseFraction(value);
    return lowerExpression(environment, inputs, value);
  });
}

/** The names that an expression mentions. */
export function namesIn(code: Code): string[] {
  const assembly = new Assembly().addWrapper(typeDeclarations('f64'));
  addEntry(assembly, { description: '', variables: [] }, code, 'expression');
  return assembly
    .reporting(() => expressionsIn(parse(assembly.files, {})), explainWord)
    .flatMap((expression) => (expression.kind === 'name' ? [expression.name] : []));
}
