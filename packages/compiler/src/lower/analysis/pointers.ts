/**
 * Finds the regions that each pointer may point into. WGSL has no pointer values, so a function is
 * specialised once for each way its pointer arguments are rooted, and only an offset is passed.
 */
import { fail } from '../../diagnostics/diagnostic.js';
import type { AddressSpace } from '../../types/types.js';
import type { Call, Expression, Procedure, Region, Register } from '../ir.js';
import { visitExpressions, visitStatements } from '../walk.js';

/**
 * What a pointer may be derived from. An address space stands for a pointer that was made from an
 * integer, or loaded from memory: it may point into any region whose address became an integer.
 */
export type Root = Region | 'null' | AddressSpace;

export type Roots = ReadonlySet<Root>;

/** A function, for one choice of roots for its pointer parameters. */
export interface Instance {
  readonly procedure: Procedure;
  readonly returnRoots: Roots;
  rootsOfRegister(register: Register): Roots;
  /** Empty for an expression that is no pointer. */
  rootsOf(expression: Expression): Roots;
  calleeOf(call: Call): Instance;
}

export interface PointerAnalysis {
  /** Callees come before their callers, and the entry last. */
  readonly instances: readonly Instance[];
  /** Every region whose address is taken, with a number that is not 0. */
  readonly regionNumbers: ReadonlyMap<Region, number>;
  regionsOf(roots: Roots): readonly Region[];
}

const INSTANCE_LIMIT = 4096;

const NO_ROOTS: Roots = new Set();

/** The region that a pointer surely points into. Only then is it held as a bare offset. */
export function soleRegion(roots: Roots): Region | undefined {
  const [root] = roots;
  return roots.size === 1 && typeof root === 'object' ? root : undefined;
}

export function analyzePointers(entry: Procedure): PointerAnalysis {
  const reached = new Set<Instance>();
  const regionNumbers = new Map<Region, number>();
  const exposed = new Map<Root, Set<Region>>();

  const expose = (space: AddressSpace, roots: Roots): void => {
    const regions = exposed.get(space) ?? new Set();
    for (const root of roots) if (typeof root === 'object') regions.add(root);
    exposed.set(space, regions);
  };

  const reach = (instance: Instance): void => {
    if (reached.has(instance)) return;
    visitExpressions(instance.procedure.body, (expression) => {
      if (expression.kind === 'call') reach(instance.calleeOf(expression));
      if (expression.kind === 'address' && !regionNumbers.has(expression.region)) {
        regionNumbers.set(expression.region, regionNumbers.size + 1);
      }
      if (expression.kind !== 'convert') return;
      const [operand] = expression.operands;
      if (operand.type.kind === 'pointer') expose(operand.type.space, instance.rootsOf(operand));
    });
    reached.add(instance);
  };
  reach(new Specializer().instanceOf(entry, []));

  const expand = (root: Root): Region[] =>
    typeof root === 'object' ? [root] : [...(exposed.get(root) ?? [])];
  return {
    instances: [...reached],
    regionNumbers,
    regionsOf: (roots) => [...new Set([...roots].flatMap(expand))],
  };
}

class Specializer {
  private readonly instances = new Map<string, Instance>();
  private readonly ids = new Map<Root | Procedure, number>();

  instanceOf(procedure: Procedure, argumentRoots: readonly Roots[]): Instance {
    const rootKeys = argumentRoots.map((roots) => [...roots].map((root) => this.idOf(root)).sort());
    const key = [this.idOf(procedure), ...rootKeys].join(';');
    let instance = this.instances.get(key);
    if (!instance) {
      if (this.instances.size >= INSTANCE_LIMIT) {
        const cause = `${procedure.name} and its kin are called with too many different arrays`;
        fail(
          procedure.span,
          `${cause}: WebGPU needs a copy for each mix, up to ${INSTANCE_LIMIT}`,
          'Pass one array and offsets into it.',
        );
      }
      instance = new SolvedInstance(this, procedure, argumentRoots);
      this.instances.set(key, instance);
    }
    return instance;
  }

  private idOf(thing: Root | Procedure): number {
    if (!this.ids.has(thing)) this.ids.set(thing, this.ids.size);
    return this.ids.get(thing)!;
  }
}

/** Roots flow along assignments, in no order, until nothing grows. */
class SolvedInstance implements Instance {
  readonly procedure: Procedure;
  readonly returnRoots = new Set<Root>();
  private readonly specializer: Specializer;
  private readonly registerRoots = new Map<Register, Set<Root>>();

  constructor(specializer: Specializer, procedure: Procedure, argumentRoots: readonly Roots[]) {
    this.specializer = specializer;
    this.procedure = procedure;
    procedure.parameters.forEach((parameter, index) => {
      this.registerRoots.set(parameter, new Set(argumentRoots[index]));
    });
    const flows: { into: Set<Root>; value: Expression }[] = [];
    visitStatements(procedure.body, (statement) => {
      if (!('value' in statement) || statement.value?.type.kind !== 'pointer') return;
      const { value } = statement;
      if (statement.kind === 'return') flows.push({ into: this.returnRoots, value });
      if (!('register' in statement)) return;
      const into = this.registerRoots.get(statement.register) ?? new Set();
      this.registerRoots.set(statement.register, into);
      flows.push({ into, value });
    });
    for (let hasGrown = true; hasGrown;) {
      hasGrown = false;
      for (const { into, value } of flows) {
        const before = into.size;
        for (const root of this.rootsOf(value)) into.add(root);
        hasGrown ||= into.size > before;
      }
    }
  }

  rootsOfRegister(register: Register): Roots {
    return this.registerRoots.get(register) ?? NO_ROOTS;
  }

  rootsOf(expression: Expression): Roots {
    if (expression.type.kind !== 'pointer') return NO_ROOTS;
    switch (expression.kind) {
      case 'constant':
        return new Set(['null']);
      case 'address':
        return new Set([expression.region]);
      case 'read':
        return this.rootsOfRegister(expression.register);
      case 'offset':
        return this.rootsOf(expression.operands[0]);
      case 'select':
        return new Set(expression.operands.flatMap((operand) => [...this.rootsOf(operand)]));
      case 'call':
        return this.calleeOf(expression).returnRoots;
      default:
        return new Set([expression.type.space]);
    }
  }

  calleeOf(call: Call): Instance {
    const argumentRoots = call.operands.map((operand) => this.rootsOf(operand));
    return this.specializer.instanceOf(call.callee, argumentRoots);
  }
}
