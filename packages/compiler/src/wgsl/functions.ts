/** Prints one function. */
import type { Instance } from '../lower/analysis/pointers.js';
import type { Register } from '../lower/ir.js';
import { assignedRegisters, visitExpressions } from '../lower/walk.js';
import { identifier } from './code.js';
import type { Context, ModuleContext } from './context.js';
import { openLocalLock } from './long-atomics.js';
import { Names } from './names.js';
import { emitBody, emitEmptyReturn, registerType, returnTypeOf } from './statements.js';
import { storageType } from './storage.js';
import { Writer } from './writer.js';

export function printFunction(
  module: ModuleContext,
  instance: Instance,
  moduleNames: Names,
): string {
  const context = newContext(module, instance, moduleNames, false);
  const { out } = context;
  const parameters = instance.procedure.parameters.map((register) => {
    const name = out.names.claim(register.name);
    context.values.set(register, identifier(name));
    return `${name}: ${registerType(context, register)}`;
  });
  const returnType = returnTypeOf(context);
  const head = `fn ${module.functionNames.get(instance)}(${parameters.join(', ')})`;
  const { lines } = out.capture(() =>
    out.block(returnType ? `${head} -> ${returnType}` : head, () => {
      out.append(bodyLines(context));
      if (returnType && instance.procedure.body.at(-1)?.kind !== 'return') emitEmptyReturn(context);
    }),
  );
  return lines.join('\n');
}

/** Comes after all other functions, as it provides whatever they asked of the launch. */
export function printEntry(
  module: ModuleContext,
  instance: Instance,
  moduleNames: Names,
  needsTailGuard: () => boolean,
): string {
  const context = newContext(module, instance, moduleNames, true);
  const { out } = context;
  const body = bodyLines(context);
  const { lines } = out.capture(() =>
    out.indented(() => {
      if (needsTailGuard()) module.launch.writeTailGuard(out);
      module.launch.writeInputCopies(out);
      openLocalLock(context);
      out.append(body);
    }),
  );
  const head = module.launch.entryHead(module.functionNames.get(instance)!);
  return [`${head} {`, ...lines, '}'].join('\n');
}

function newContext(
  module: ModuleContext,
  instance: Instance,
  moduleNames: Names,
  isEntry: boolean,
): Context {
  const { body } = instance.procedure;
  const everRead = new Set<Register>();
  visitExpressions(body, (node) => {
    if (node.kind === 'read') everRead.add(node.register);
  });
  const out = new Writer(new Names(moduleNames), module.structs);
  return {
    module,
    instance,
    isEntry,
    out,
    values: new Map(),
    assigned: assignedRegisters(body),
    everRead,
  };
}

function bodyLines(context: Context): string[] {
  const { module, out } = context;
  const { body, regions } = context.instance.procedure;
  const { lines } = out.capture(() => emitBody(context, body));
  const variables = regions.flatMap((region) => {
    const storage = module.storages.get(region);
    const isOwn = storage && !storage.isShared && module.touched.has(region);
    return isOwn ? [`var ${storage.name}: ${storageType(storage)};`] : [];
  });
  return [...variables, ...lines];
}
