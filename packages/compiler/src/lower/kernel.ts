/** Lowers one kernel, and only what it reaches: the rest of the program may use anything. */
import type * as Typed from '../check/typed.js';
import { guardsItself } from '../library/library.js';
import { voidType } from '../types/types.js';
import type { WgslOptions } from '../wgsl/contract.js';
import * as build from './build.js';
import { Builder, type KernelScope } from './builder.js';
import { constantContents, declare, storeLeaves } from './initializers.js';
import type { Body, Expression, Kernel, Procedure, Region, Register, Statement } from './ir.js';
import { cutLongChains } from './passes/chains.js';
import { foldConstants } from './passes/fold.js';
import { structureJumps } from './passes/jumps.js';
import { keepNonFinite } from './passes/non-finite.js';
import { keepRoundings } from './passes/roundings.js';
import { unrollLoops } from './passes/unroll.js';
import { lowerStatements } from './statements.js';
import { checkPrivateSize, loweredType } from './support.js';

export function lowerKernel(definition: Typed.FunctionDefinition, options: WgslOptions): Kernel {
  const scope = new Scope(options);
  const builder = new Builder(scope);
  const parameters = builder.nested(() => {
    const values = argumentsOf(definition, options);
    definition.parameters.forEach((variable, index) => declare(builder, variable, values[index]));
  });
  const body = lowerStatements(builder, definition.body.statements);
  const entry: Procedure = {
    name: definition.name,
    span: definition.span,
    parameters: [],
    returnType: voidType,
    body: runPasses([...scope.startup, ...parameters, ...body], [], scope.keepsNonFinite),
    regions: builder.regions,
    hasEffects: true,
  };
  return { entry, requiredLocalSize: definition.requiredWorkGroupSize };
}

function runPasses(body: Body, parameters: readonly Register[], keepsNonFinite: boolean): Body {
  const folded = keepRoundings(unrollLoops(foldConstants(structureJumps(body))));
  return cutLongChains(keepsNonFinite ? keepNonFinite(folded, parameters) : folded);
}

/** What the launch gives each of a kernel's parameters. */
function argumentsOf(definition: Typed.FunctionDefinition, options: WgslOptions): Expression[] {
  const sharedRegions = new Map<readonly number[], Region>();
  return definition.parameters.map(({ name, type: declared, span }, parameter): Expression => {
    const type = loweredType(declared, span);
    if (type.kind !== 'pointer') return { kind: 'argument', type, parameter, name, operands: [] };
    if (options.nullBuffers?.includes(parameter)) return build.constant(type, 0);
    const { space } = type;
    const group = options.aliases?.find((members) => members.includes(parameter));
    if (!group) return build.address({ name, space, size: undefined, parameters: [parameter] });
    let region = sharedRegions.get(group);
    if (!region) {
      const names = group.map((member) => definition.parameters[member]?.name);
      region = { name: names.join('_and_'), space: 'global', size: undefined, parameters: group };
      sharedRegions.set(group, region);
    }
    return { kind: 'address', type, region, displaced: { parameter, name }, operands: [] };
  });
}

class Scope implements KernelScope {
  readonly hasSubgroups: boolean;
  readonly hasAccurateExp2: boolean;
  readonly hasUnfusedFma: boolean;
  readonly hasExactHalves: boolean;
  readonly keepsNonFinite: boolean;
  /** Stores the addresses that `constant` variables hold. It runs before the kernel's body. */
  readonly startup: Statement[] = [];
  private readonly procedures = new Map<Typed.FunctionDefinition, Procedure>();
  private readonly constants = new Map<Typed.Variable | Typed.StringLiteral, Region>();

  constructor({ features }: WgslOptions) {
    this.hasSubgroups = features?.subgroups ?? false;
    this.hasAccurateExp2 = features?.accurateExp2 ?? false;
    this.hasUnfusedFma = features?.unfusedFma ?? false;
    this.hasExactHalves = features?.exactHalves ?? false;
    this.keepsNonFinite = !features?.finiteMath;
  }

  procedureFor(definition: Typed.FunctionDefinition): Procedure {
    let procedure = this.procedures.get(definition);
    if (!procedure) this.procedures.set(definition, (procedure = this.lowerFunction(definition)));
    return procedure;
  }

  constantRegion(source: Typed.Variable | Typed.StringLiteral): Region {
    const known = this.constants.get(source);
    if (known) return known;
    checkPrivateSize(source.type, source.span);
    const { contents, unresolved } =
      'bytes' in source
        ? { contents: Uint8Array.from([...source.bytes, 0]), unresolved: [] }
        : constantContents(source);
    const name = 'bytes' in source ? 'text' : source.name;
    const region: Region = { name, space: 'constant', size: contents.length, contents };
    this.constants.set(source, region);
    const builder = new Builder(this);
    const stores = builder.nested(() => storeLeaves(builder, region, source.type, unresolved));
    for (const store of stores) this.startup.push(store);
    return region;
  }

  private lowerFunction(definition: Typed.FunctionDefinition): Procedure {
    const builder = new Builder(this);
    const copies = builder.capture(() =>
      definition.parameters.map((variable) => receive(builder, variable)),
    );
    const body = lowerStatements(builder, definition.body.statements);
    const keepsNonFinite = this.keepsNonFinite && !guardsItself(definition);
    return {
      name: definition.name,
      span: definition.span,
      parameters: copies.result,
      returnType: loweredType(definition.returnType, definition.span),
      body: runPasses([...copies.statements, ...body], copies.result, keepsNonFinite),
      regions: builder.regions,
      hasEffects: builder.hasEffects,
    };
  }
}

/** A parameter's register. WGSL's parameters cannot change, so one that does is copied. */
function receive(builder: Builder, variable: Typed.Variable): Register {
  if (!variable.isAssigned && !builder.regionOf(variable)) return builder.registerOf(variable);
  const type = loweredType(variable.type, variable.span);
  const incoming = { name: `${variable.name}_in`, type };
  declare(builder, variable, build.read(incoming));
  return incoming;
}
