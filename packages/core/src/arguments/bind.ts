import type { BackendArgument } from '../backend/queue.js';
import { show, withArticle } from '../checks.js';
import type { Context } from '../context/context.js';
import type { Resource } from '../context/resource.js';
import { ArgumentError, ClosedError, UnsupportedError } from '../errors.js';
import { DeviceBuffer } from '../memory/buffer.js';
import { DeviceImage } from '../memory/image.js';
import { Mirror } from '../memory/mirror.js';
import { Sampler } from '../memory/sampler.js';
import { isTypedArray, scalarArrays, scalarOf } from '../memory/typed-array.js';
import type { KernelParameter, ScalarName, ValueType } from '../program/signature.js';
import { LocalMemory } from './local-memory.js';
import { isIntegerScalar } from './scalar.js';
import { encodeValue } from './value.js';

/** A parameter of one kernel in one context. */
export interface Slot {
  readonly context: Context;
  readonly parameter: KernelParameter;
  /** Names kernel, parameter and type, to start the sentence of an error. */
  readonly subject: string;
}

/** An argument that has passed its checks. */
export interface Binding {
  /** As it was given. */
  readonly value: unknown;
  readonly argument: BackendArgument;
  /** What must still be open at launch. */
  readonly resource?: Resource;
}

/** A parameter's type as a reader would write it, such as `global float*`. */
export function spellType({ kind, addressSpace, typeName }: KernelParameter): string {
  return kind === 'buffer' ? `${addressSpace} ${typeName}` : typeName;
}

/** The sign of an integer does not matter. */
function scalarsIn(type: ValueType): ScalarName[] {
  if (type.kind === 'opaque') return [];
  if (type.kind === 'array') return scalarsIn(type.element);
  if ('fields' in type) return [...type.fields.flatMap((field) => scalarsIn(field.type)), 'uchar'];
  const own = type.scalar === 'half' ? 'ushort' : type.scalar;
  const otherSign = (own.startsWith('u') ? own.slice(1) : `u${own}`) as ScalarName;
  return isIntegerScalar(own) ? [own, otherSign] : [own];
}

/**
 * The scalars whose buffers a pointer takes, its own first; or nothing if it takes all. A struct
 * takes those of its members, and bytes.
 */
export function scalarsFor({ type }: KernelParameter): ScalarName[] | undefined {
  const scalars = [...new Set(scalarsIn(type))];
  return scalars.length > 0 ? scalars : undefined;
}

function refuse({ subject }: Slot, expected: string, value: unknown, hint = ''): never {
  throw new ArgumentError(`${subject} must be ${expected}, not ${show(value)}.${hint}`);
}

export function checkOpen(slot: Slot, resource: Resource): void {
  if (resource.closed) throw new ClosedError(slot.subject);
}

function checkUsable(slot: Slot, resource: Resource): void {
  if (resource.context !== slot.context) {
    throw new ArgumentError(`${slot.subject} belongs to another context.`);
  }
  checkOpen(slot, resource);
}

function bindBuffer(slot: Slot, value: unknown): Binding {
  if (value === null) return { value, argument: { kind: 'buffer', buffer: null } };
  const { context, parameter, subject } = slot;
  const buffer = value instanceof Mirror ? value.memory : value;
  if (!(buffer instanceof DeviceBuffer)) {
    const hint = isTypedArray(value) ? ' Make one with context.buffer(array).' : '';
    refuse(slot, 'a buffer', value, hint);
  }
  checkUsable(slot, buffer);

  const scalars = scalarsFor(parameter);
  if (scalars && !scalars.includes(scalarOf(buffer.type))) {
    const expected = scalarArrays[scalars[0]!].name;
    throw new ArgumentError(
      `${subject} must be a buffer of ${expected}, not of ${buffer.type.name}. ` +
        `To convert its values, make it with context.buffer(${expected}, values). ` +
        `To pass its bits as they are, use buffer.as(${expected}).`,
    );
  }
  if (buffer.access === 'read' && parameter.access !== 'read') {
    throw new ArgumentError(
      `${subject} may be written by the kernel, but the buffer was made with access: 'read'.`,
    );
  }
  for (const { name, limits } of context.devices) {
    if (buffer.byteLength <= limits.maxBinding) continue;
    throw new UnsupportedError(
      `${subject} has ${buffer.byteLength} bytes, but on ${name} an argument has at most ` +
        `${limits.maxBinding} (limits.maxBinding). Pass a subBuffer.`,
    );
  }
  return { value, resource: buffer, argument: { kind: 'buffer', buffer: buffer.held } };
}

function bindLocal(slot: Slot, value: unknown): Binding {
  if (!(value instanceof LocalMemory)) refuse(slot, 'localMemory(bytes)', value);
  return { value, argument: { kind: 'local', byteLength: value.localBytes } };
}

function bindImage(slot: Slot, value: unknown): Binding {
  const { parameter, subject } = slot;
  const image = value instanceof Mirror ? value.memory : value;
  if (!(image instanceof DeviceImage)) refuse(slot, 'an image', value);
  checkUsable(slot, image);
  const typeName = `image${image.size.length}d_t`;
  if (typeName !== parameter.typeName) {
    throw new ArgumentError(`${subject} was given ${withArticle(typeName)}.`);
  }
  if (image.access !== 'read-write' && image.access !== parameter.access) {
    throw new ArgumentError(
      `${subject} needs ${parameter.access} access, but the image was made with access: ` +
        `'${image.access}'.`,
    );
  }
  return { value, resource: image, argument: { kind: 'image', image: image.held } };
}

function bindSampler(slot: Slot, value: unknown): Binding {
  if (!(value instanceof Sampler)) refuse(slot, 'a sampler', value);
  checkUsable(slot, value);
  return { value, resource: value, argument: { kind: 'sampler', sampler: value.held } };
}

/** Checks an argument against its parameter. */
export function bindArgument(slot: Slot, value: unknown): Binding {
  const { kind, addressSpace, type } = slot.parameter;
  switch (kind) {
    case 'buffer':
      return addressSpace === 'local' ? bindLocal(slot, value) : bindBuffer(slot, value);
    case 'image':
      return bindImage(slot, value);
    case 'sampler':
      return bindSampler(slot, value);
    case 'value':
      return { value, argument: { kind, bytes: encodeValue(type, value, slot.subject) } };
  }
}
