import type * as Typed from '../check/typed.js';
import { childExpressions, forEachExpression, forEachStatement } from '../check/walk.js';

/** What holds a pointer: a variable, or a function's result. */
type Holder = Typed.Variable | Typed.FunctionDefinition;

/**
 * Every pointer variable that the program may write through, itself or by way of a copy. It errs
 * on one side only: a pointer that goes where it cannot be followed (into a struct, an array or an
 * integer) counts as written.
 */
export function writtenPointers(program: Typed.Program): ReadonlySet<Holder> {
  const flow = new PointerFlow();
  for (const definition of program.functions) flow.addFunction(definition);
  return flow.solve();
}

class PointerFlow {
  readonly #written = new Set<Holder>();
  /** For each holder, the holders whose pointers are copied into it. */
  readonly #sources = new Map<Holder, Holder[]>();

  addFunction(definition: Typed.FunctionDefinition): void {
    forEachStatement(definition.body, (statement) => {
      if (statement.kind === 'declaration') this.#copy(statement.variable, statement.initializer);
      if (statement.kind === 'return') this.#copy(definition, statement.value);
    });
    forEachExpression(definition.body, (expression) => this.#addExpression(expression));
  }

  solve(): ReadonlySet<Holder> {
    // A set's iterator also visits what is added along the way.
    for (const holder of this.#written) this.#write(this.#sources.get(holder) ?? []);
    return this.#written;
  }

  #addExpression(expression: Typed.Expression): void {
    switch (expression.kind) {
      case 'assignment':
        this.#write(holdersOfPlace(expression.target));
        if (expression.target.kind === 'variable') {
          this.#copy(expression.target.variable, expression.value);
        } else this.#write(holdersOf(expression.value));
        return;
      case 'compoundAssignment':
      case 'increment':
        return this.#write(holdersOfPlace(expression.target));
      case 'call':
        return expression.args.forEach((value, position) =>
          this.#copy(expression.callee.parameters[position]!, value),
        );
      case 'builtin': {
        const outputs = expression.args.filter(
          ({ type }) => type.kind === 'pointer' && !type.isConst,
        );
        return this.#write(expression.name === 'printf' ? [] : outputs.flatMap(holdersOf));
      }
      case 'conversion': {
        const { conversion, type, operand } = expression;
        const isTest = type.kind === 'scalar' && type.category === 'bool';
        if (conversion === 'pointerToInteger' && !isTest) this.#write(holdersOf(operand));
        return;
      }
      case 'addressOf':
        return this.#write(holdersOf(expression.operand));
      case 'aggregate':
      case 'compoundLiteral':
        return this.#write(childExpressions(expression).flatMap(holdersOf));
    }
  }

  #copy(target: Holder, value: Typed.Expression | undefined): void {
    if (value?.type.kind !== 'pointer') return;
    const sources = this.#sources.get(target) ?? [];
    this.#sources.set(target, sources);
    for (const holder of holdersOf(value)) sources.push(holder);
  }

  #write(holders: readonly Holder[]): void {
    for (const holder of holders) this.#written.add(holder);
  }
}

/** The holders whose pointers a value is derived from. */
function holdersOf(value: Typed.Expression): readonly Holder[] {
  if (value.type.kind !== 'pointer') return [];
  switch (value.kind) {
    case 'variable':
      return [value.variable];
    case 'call':
      return [value.callee];
    case 'statementExpression':
      return holdersOf(value.value!);
    case 'addressOf':
    case 'decay':
      return holdersOfPlace(value.operand);
    case 'dereference':
    case 'index':
    case 'member':
      return [];
    default:
      return childExpressions(value).flatMap(holdersOf);
  }
}

/** The holders of the pointer through which an lvalue is reached. */
function holdersOfPlace(place: Typed.Expression): readonly Holder[] {
  if (place.kind === 'dereference') return holdersOf(place.pointer);
  if (place.kind !== 'index' && place.kind !== 'member' && place.kind !== 'swizzle') return [];
  return place.base.type.kind === 'pointer' ? holdersOf(place.base) : holdersOfPlace(place.base);
}
