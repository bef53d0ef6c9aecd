/** Prints statements. No label, `goto` or fall-through is left by now. */
import { not } from '../lower/build.js';
import type {
  Assign,
  Body,
  Declare,
  Expression,
  If,
  Loop,
  Register,
  Statement,
  Switch,
} from '../lower/ir.js';
import { leadingExit } from '../lower/walk.js';
import type { NumericType, RecordType, ScalarType } from '../types/types.js';
import { construct, lowWord, u32Literal } from './code.js';
import type { Context } from './context.js';
import { emit, emitFor, emitPointer } from './expressions.js';
import { isNarrow } from './longs.js';
import { store } from './memory.js';
import { pointerType } from './pointers.js';
import { isLong, laneOf, memberOf, scalarLiteral, valueType } from './representation.js';
import { storageType } from './storage.js';

const BARRIERS = { local: 'workgroupBarrier();', global: 'storageBarrier();' };

export function emitBody(context: Context, body: Body): void {
  for (const statement of body) emitStatement(context, statement);
}

function emitStatement(context: Context, statement: Statement): void {
  const { out, module, instance } = context;
  switch (statement.kind) {
    case 'declare':
      return emitDeclaration(context, statement);
    case 'assign':
      return emitAssignment(context, statement);
    case 'store':
      return store(
        context,
        statement,
        emitPointer(context, statement.pointer),
        emit(context, statement.value),
      );
    case 'clear': {
      const storage = module.storages.get(statement.region);
      if (!storage) return;
      module.touched.add(statement.region);
      return out.line(`${storage.name} = ${storageType(storage)}();`);
    }
    case 'evaluate':
      return emitEffect(context, statement.value);
    case 'barrier':
      module.launch.hasBarriers = module.launch.seesGroups = true;
      return out.append(statement.spaces.map((space) => BARRIERS[space]));
    case 'fence':
      // The views have seen to it.
      return;
    case 'block':
      return emitBlock(context, statement.body);
    case 'if':
      return emitIf(context, statement);
    case 'loop':
      return emitLoop(context, statement);
    case 'switch':
      return emitSwitch(context, statement);
    case 'break':
    case 'continue':
      return out.line(`${statement.kind};`);
    case 'return':
      if (!statement.value) return emitEmptyReturn(context);
      return out.line(`return ${emitFor(context, statement.value, instance.returnRoots).text};`);
    case 'label':
    case 'goto':
      throw new Error(`A ${statement.kind} is left in ${instance.procedure.name}.`);
  }
}

export function registerType({ instance, out }: Context, register: Register): string {
  const { type } = register;
  if (type.kind !== 'pointer') return valueType(out, type);
  return pointerType(instance.rootsOfRegister(register));
}

/** Undefined for a function that returns nothing. */
export function returnTypeOf({ instance, out }: Context): string | undefined {
  const { returnType } = instance.procedure;
  if (returnType.kind === 'void') return undefined;
  return returnType.kind === 'pointer'
    ? pointerType(instance.returnRoots)
    : valueType(out, returnType);
}

/** C lets a function end without its result, and WGSL does not. */
export function emitEmptyReturn(context: Context): void {
  const type = returnTypeOf(context);
  context.out.line(type ? `return ${type}();` : 'return;');
}

function emitDeclaration(context: Context, { register, value }: Declare): void {
  const { out, values } = context;
  const { name, type } = register;
  const isAssigned = context.assigned.has(register);
  // An argument that is never read needs no room in the launch block.
  if (value?.kind === 'argument' && !isAssigned && !context.everRead.has(register)) return;
  if (!value) {
    values.set(register, out.var(name, registerType(context, register)));
    return;
  }
  const code = emitFor(context, value, context.instance.rootsOfRegister(register));
  if (isAssigned) {
    values.set(register, out.var(name, code));
  } else if (type.kind === 'scalar' && isLong(type) && isNarrow(code)) {
    values.set(register, construct('vec2u', [out.let(name, lowWord(code)), u32Literal(0)]));
  } else {
    values.set(register, out.let(name, code));
  }
}

function emitAssignment(context: Context, { register, members = [], lane, value }: Assign): void {
  const { out } = context;
  const code = emitFor(context, value, context.instance.rootsOfRegister(register));
  let target = context.values.get(register)!;
  let { type } = register;
  for (const member of members) {
    target = memberOf(out, target, type as RecordType, member);
    type = member.type;
  }
  out.assign(lane === undefined ? target : laneOf(target, type as NumericType, lane), code);
}

function emitEffect(context: Context, effect: Expression): void {
  const code = emit(context, effect);
  const performed = effect.kind === 'atomic' ? (code.uncast?.code ?? code) : code;
  // `printf`, and an atomic that took several statements, are done, and leave only their result.
  if (effect.kind !== 'print' && performed.depth > 0) context.out.line(`${performed.text};`);
}

/** Names are unique in a function, so a block needs no braces. It may be a `for` with its start. */
function emitBlock(context: Context, body: Body): void {
  const { out } = context;
  const [start, loop] = body;
  if (body.length !== 2 || start?.kind !== 'declare' || loop?.kind !== 'loop') {
    return emitBody(context, body);
  }
  const { lines } = out.capture(() => emitDeclaration(context, start));
  out.append(lines.slice(0, -1));
  emitLoop(context, loop, lines.at(-1));
}

function emitIf(context: Context, statement: If): void {
  const { out } = context;
  out.line(`if (${emit(context, statement.condition).text}) {`);
  for (let branch = statement; ;) {
    const { then, otherwise } = branch;
    out.indented(() => emitBody(context, then));
    const [next] = otherwise;
    if (!next) break;
    const test =
      otherwise.length === 1 &&
      next.kind === 'if' &&
      out.capture(() => emit(context, next.condition));
    if (!test || test.lines.length > 0) {
      out.line('} else {');
      out.indented(() => emitBody(context, otherwise));
      break;
    }
    out.line(`} else if (${test.result.text}) {`);
    branch = next;
  }
  out.line('}');
}

/** Drivers unroll a `for`, and prove its indices in range, more readily than a bare `loop`. */
function emitLoop(context: Context, loop: Loop, start = ''): void {
  const { out } = context;
  const exit = leadingExit(loop.body);
  const test = exit && out.capture(() => emit(context, not(exit)));
  const hasTest = test !== undefined && test.lines.length === 0;
  const step = out.capture(() => emitBody(context, loop.step)).lines;
  const [stepLine = ''] = step;
  const hasShortStep = step.length <= 1 && loop.step.every(({ kind }) => kind === 'assign');
  if (hasShortStep && !loop.until) {
    const condition = hasTest ? test.result.text : 'true';
    const head =
      start || stepLine
        ? `for (${start || ';'} ${condition}; ${stepLine.slice(0, -1)})`
        : `while (${condition})`;
    return out.block(head, () => emitBody(context, loop.body.slice(hasTest ? 1 : 0)));
  }
  if (start) out.line(start);
  out.block('loop', () => {
    emitBody(context, loop.body);
    out.block('continuing', () => {
      out.append(step);
      // WGSL rejects a loop that has no way out.
      if (loop.until) out.line(`break if ${emit(context, loop.until).text};`);
      else if (!exit) out.line('break if false;');
    });
  });
}

function emitSwitch(context: Context, { value, cases }: Switch): void {
  const { out } = context;
  out.block(`switch (${emit(context, value).text})`, () => {
    for (const { values, isDefault, body } of cases) {
      const selectors = values.map(
        (selector) => scalarLiteral(value.type as ScalarType, selector).text,
      );
      if (selectors.length === 0 && !isDefault) continue;
      const statements = body.at(-1)?.kind === 'break' ? body.slice(0, -1) : body;
      out.block(isDefault ? 'default:' : `case ${selectors.join(', ')}:`, () =>
        emitBody(context, statements),
      );
    }
    if (!cases.some((clause) => clause.isDefault)) out.line('default: {}');
  });
}
