import type * as Typed from '../check/typed.js';
import type { Span } from '../source/source.js';
import type { Type } from '../types/types.js';
import { read } from './build.js';
import type { Expression, Procedure, Region, Register, Statement } from './ir.js';
import { isPlainStruct } from './structs.js';
import { checkPrivateSize, loweredType } from './support.js';
import { someExpression } from './walk.js';

/** What the functions of one kernel share. */
export interface KernelScope {
  readonly hasSubgroups: boolean;
  readonly hasAccurateExp2: boolean;
  readonly hasUnfusedFma: boolean;
  readonly hasExactHalves: boolean;
  procedureFor(definition: Typed.FunctionDefinition): Procedure;
  /** The region of a `constant` variable or of a string. */
  constantRegion(source: Typed.Variable | Typed.StringLiteral): Region;
}

/** Collects the statements and the storage of one function as it is lowered. */
export class Builder {
  readonly kernel: KernelScope;
  readonly regions: Region[] = [];
  /** Whether the function changes anything that outlives a call, or meets other work-items. */
  hasEffects = false;
  private statements: Statement[] = [];
  private readonly registers = new Map<Typed.Variable, Register>();
  private readonly variableRegions = new Map<Typed.Variable, Region>();
  private readonly changing = new Set<Register>();
  private newestTemporary: Register | undefined;

  constructor(kernel: KernelScope) {
    this.kernel = kernel;
  }

  add(statement: Statement): void {
    this.statements.push(statement);
  }

  addAll(statements: readonly Statement[]): void {
    for (const statement of statements) this.add(statement);
  }

  /** Runs `lower`, and returns the statements that it adds instead of keeping them. */
  capture<Result>(lower: () => Result): { statements: Statement[]; result: Result } {
    const outer = this.statements;
    const statements: Statement[] = (this.statements = []);
    const result = lower();
    this.statements = outer;
    return { statements, result };
  }

  nested(lower: () => void): Statement[] {
    return this.capture(lower).statements;
  }

  /** A new register, to be assigned before it is read and not after. */
  temporary(name: string, type: Type, value?: Expression): Register {
    const register = (this.newestTemporary = { name, type });
    this.add({ kind: 'declare', register, value });
    return register;
  }

  /** Declares a variable. It takes the place of a temporary that was made only for its value. */
  declare(register: Register, value: Expression | undefined): void {
    const last = this.statements.at(-1);
    const isCopy = value?.kind === 'read' && value.register === this.newestTemporary;
    const replaces = isCopy && last?.kind === 'declare' && last.register === value.register;
    if (replaces) this.statements.pop();
    this.add({ kind: 'declare', register, value: replaces ? last.value : value });
  }

  /** The value as it is now, safe from later statements and cheap to repeat. */
  snapshot(value: Expression, name = 'value'): Expression {
    const isFixed =
      value.kind === 'read' ? !this.changing.has(value.register) : value.operands.length === 0;
    return isFixed ? value : read(this.temporary(name, value.type, value));
  }

  /** The value in a form that is cheap to repeat, and that no store to memory can change. */
  repeatable(value: Expression, name?: string): Expression {
    const isCostly = someExpression(value, ({ kind }) => kind === 'load' || kind === 'call');
    return isCostly ? this.snapshot(value, name) : value;
  }

  /** Runs an expression that has an effect, here and once. */
  perform(effect: Expression, isResultUsed: boolean, name: string): Expression {
    this.hasEffects = true;
    if (isResultUsed) return read(this.temporary(name, effect.type, effect));
    this.add({ kind: 'evaluate', value: effect });
    return effect;
  }

  hasRegister(variable: Typed.Variable): boolean {
    return this.registers.has(variable);
  }

  registerOf(variable: Typed.Variable): Register {
    let register = this.registers.get(variable);
    if (!register) {
      register = { name: variable.name, type: loweredType(variable.type, variable.span) };
      this.registers.set(variable, register);
      if (variable.isAssigned) this.changing.add(register);
    }
    return register;
  }

  /** Undefined for a variable that lives in a register. */
  regionOf(variable: Typed.Variable): Region | undefined {
    if (variable.space === 'constant') return this.kernel.constantRegion(variable);
    const { name, type, space, span } = variable;
    const isAggregate = type.kind === 'array' || (type.kind === 'record' && !isPlainStruct(type));
    if (space === 'private' && !isAggregate && !variable.isAddressTaken) return undefined;
    let region = this.variableRegions.get(variable);
    if (!region) {
      region =
        space === 'local' ? { name, space, size: type.size } : this.scratch(name, type, span);
      this.variableRegions.set(variable, region);
    }
    return region;
  }

  /** A new private region. */
  scratch(name: string, type: Type, span: Span): Region {
    checkPrivateSize(type, span);
    const region: Region = { name, space: 'private', size: type.size };
    this.regions.push(region);
    return region;
  }
}
