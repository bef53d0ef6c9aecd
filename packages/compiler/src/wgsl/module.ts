/** Prints a lowered kernel as a WGSL module, and says how it is launched. */
import { analyzePointers } from '../lower/analysis/pointers.js';
import { textOf } from '../lower/builtins/printf.js';
import type { Kernel } from '../lower/ir.js';
import type { ModuleContext, Storage } from './context.js';
import type {
  PrintfTable,
  WgslBinding,
  WgslFeatures,
  WgslKernel,
  WgslOverride,
} from './contract.js';
import { printEntry, printFunction } from './functions.js';
import { Launch, LAUNCH_NAMES } from './launch.js';
import { GLOBAL_LOCK_COUNT, LOCKS } from './long-atomics.js';
import { Names } from './names.js';
import { PRINT_BUFFER } from './printf.js';
import { wgslType } from './representation.js';
import { nameStorages, storageType, tableDeclaration } from './storage.js';
import { Structs } from './structs.js';
import { SUPPORT_FUNCTIONS, supportFunctionsFor } from './support-functions.js';

export function printModule(kernel: Kernel, features: WgslFeatures): WgslKernel {
  const names = new Names();
  names.reserve([
    ...LAUNCH_NAMES,
    PRINT_BUFFER,
    ...Object.values(LOCKS),
    ...Object.keys(SUPPORT_FUNCTIONS),
  ]);
  const pointers = analyzePointers(kernel.entry);
  const entry = pointers.instances.at(-1)!;
  const callees = pointers.instances.slice(0, -1);
  const module: ModuleContext = {
    pointers,
    functionNames: new Map(
      [entry, ...callees].map((instance) => [instance, names.claim(instance.procedure.name)]),
    ),
    storages: nameStorages(pointers, names),
    launch: new Launch(kernel.requiredLocalSize),
    structs: new Structs(),
    printfCalls: [],
    touched: new Set(),
    lockedSpaces: new Set(),
  };
  const { launch } = module;
  const allowsPartialGroups = (): boolean =>
    !kernel.requiredLocalSize &&
    !launch.seesGroups &&
    ![...module.touched].some(({ space }) => space === 'local');
  const functions = [
    ...callees.map((instance) => printFunction(module, instance, names)),
    printEntry(module, entry, names, allowsPartialGroups),
  ].join('\n\n');

  const scope = new ModuleScope(names, launch.localSizeOverrides());
  for (const storage of inDeclarationOrder(module)) scope.declare(storage);
  for (const space of module.lockedSpaces) scope.declareLocks(space);
  const launchWords = launch.words;
  const launchBlock = launchBlockFor(launchWords.length, features);
  if (launchBlock === 'immediate') scope.variables.push('var<immediate> launch: Launch;');
  if (launchBlock === 'uniform') scope.bind({ kind: 'launch' }, 'var<uniform> launch: Launch;');
  const printf = printfTable(module);
  if (printf) {
    scope.bind({ kind: 'printf' }, `var<storage, read_write> ${PRINT_BUFFER}: array<atomic<u32>>;`);
  }

  const sections = [
    directives(launch, features).join('\n'),
    ...module.structs.declarations(wgslType),
    launchBlock === 'none' ? '' : launch.structDeclaration(),
    scope.overrides.map(({ name }) => `override ${name}: u32 = 1;`).join('\n'),
    [...scope.variables, ...launch.copyDeclarations()].join('\n'),
    ...supportFunctionsFor(functions),
    functions,
  ];
  return {
    code: `${sections.filter(Boolean).join('\n\n')}\n`,
    entryPoint: module.functionNames.get(entry)!,
    bindings: scope.bindings,
    launchWords,
    launchBlock,
    overrides: scope.overrides,
    ...(kernel.requiredLocalSize && { requiredLocalSize: kernel.requiredLocalSize }),
    allowsPartialGroups: allowsPartialGroups(),
    seesAddresses: launch.seesAddresses,
    localMemoryBytes: scope.localMemoryBytes,
    ...(printf && { printf }),
  };
}

/** The parameters in the kernel's order, and then the other regions that it touches. */
function inDeclarationOrder({ storages, touched }: ModuleContext): Storage[] {
  const rank = ({ region }: Storage): number => region.parameters?.[0] ?? Number.MAX_SAFE_INTEGER;
  const used = [...storages.values()].filter(({ region }) => touched.has(region));
  return used.sort((left, right) => rank(left) - rank(right));
}

function launchBlockFor(wordCount: number, features: WgslFeatures): WgslKernel['launchBlock'] {
  if (wordCount === 0) return 'none';
  return 4 * wordCount <= (features.immediateBytes ?? 0) ? 'immediate' : 'uniform';
}

/** OpenCL asks the programmer, and not the compiler, to see that all work-items take part. */
function directives(launch: Launch, features: WgslFeatures): string[] {
  const enables = launch.usesSubgroups ? ['subgroups'] : [];
  if (launch.hasBarriers && features.uncheckedBarriers) {
    enables.push('chromium_disable_uniformity_analysis');
  }
  const lines = enables.map((extension) => `enable ${extension};`);
  return launch.usesSubgroups ? [...lines, 'diagnostic(off, subgroup_uniformity);'] : lines;
}

function printfTable({ printfCalls, storages }: ModuleContext): PrintfTable | undefined {
  if (printfCalls.length === 0) return undefined;
  const strings: Record<number, string> = {};
  for (const { region, number } of storages.values()) {
    if (region.contents) strings[number] = textOf(region.contents);
  }
  return { calls: printfCalls, strings };
}

type Unnumbered<Binding> = Binding extends unknown ? Omit<Binding, 'binding'> : never;

/** The module's variables, with the bindings and overrides that they need. */
class ModuleScope {
  readonly variables: string[] = [];
  readonly bindings: WgslBinding[] = [];
  readonly overrides: WgslOverride[];
  localMemoryBytes = 0;
  private readonly names: Names;

  constructor(names: Names, overrides: WgslOverride[]) {
    this.names = names;
    this.overrides = overrides;
  }

  bind(resource: Unnumbered<WgslBinding>, declaration: string): void {
    const binding = this.bindings.length;
    this.bindings.push({ ...resource, binding });
    this.variables.push(`@group(0) @binding(${binding}) ${declaration}`);
  }

  declare(storage: Storage): void {
    const { name, region } = storage;
    const { contents, parameters } = region;
    if (contents) {
      this.variables.push(tableDeclaration(storage, contents));
    } else if (region.space === 'local') {
      this.declareLocal(storage);
    } else if (parameters) {
      const access = storage.isWritten ? 'read_write' : 'read';
      const resource = {
        kind: 'memory',
        parameters,
        access,
        elementBytes: storage.cell.size,
      } as const;
      this.bind(resource, `var<storage, ${access}> ${name}: ${storageType(storage)};`);
    } else if (storage.isShared) {
      this.variables.push(`var<private> ${name}: ${storageType(storage)};`);
    }
  }

  declareLocks(space: 'global' | 'local'): void {
    if (space === 'global') {
      const type = `array<atomic<u32>, ${GLOBAL_LOCK_COUNT}>`;
      this.bind({ kind: 'locks' }, `var<storage, read_write> ${LOCKS.global}: ${type};`);
    } else {
      this.localMemoryBytes += 4;
      this.variables.push(`var<workgroup> ${LOCKS.local}: atomic<u32>;`);
    }
  }

  private declareLocal(storage: Storage): void {
    const elementBytes = storage.cell.size;
    const [parameter] = storage.region.parameters ?? [];
    let lengthName: string | undefined;
    if (parameter === undefined) {
      this.localMemoryBytes += storage.length! * elementBytes;
    } else {
      lengthName = this.names.claim(`${storage.name}_length`);
      this.overrides.push({ kind: 'localLength', name: lengthName, parameter, elementBytes });
    }
    this.variables.push(`var<workgroup> ${storage.name}: ${storageType(storage, lengthName)};`);
  }
}
