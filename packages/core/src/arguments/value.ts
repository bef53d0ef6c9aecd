import { show, suggest } from '../checks.js';
import { ArgumentError } from '../errors.js';
import { bytesOf, isTypedArray, scalarArrays } from '../memory/typed-array.js';
import type { FieldLayout, ValueType } from '../program/signature.js';
import { scalarProblem, scalarWriters } from './scalar.js';

type RecordType = Extract<ValueType, { fields: unknown }>;

/** Making a DataView for each value would cost more than the rest of a launch. */
const scratch = new Uint8Array(64);
const scratchView = new DataView(scratch.buffer);

/** In bytes, or 0 if it is unknown. */
function sizeOf(type: ValueType): number {
  switch (type.kind) {
    case 'scalar':
      return scalarArrays[type.scalar].BYTES_PER_ELEMENT;
    case 'vector':
      return scalarArrays[type.scalar].BYTES_PER_ELEMENT * (type.width === 3 ? 4 : type.width);
    case 'array':
      return sizeOf(type.element) * type.length;
    case 'opaque':
      return 0;
    default:
      return type.size;
  }
}

/** Writes a value in OpenCL C's layout, and names the part that is wrong. */
class ValueWriter {
  constructor(
    private readonly view: DataView,
    private readonly subject: string,
  ) {}

  write(type: ValueType, value: unknown, offset: number, path: string): void {
    switch (type.kind) {
      case 'scalar': {
        const problem = scalarProblem(type.scalar, value);
        if (problem) this.fail(path, problem);
        return scalarWriters[type.scalar](this.view, offset, value as number);
      }
      case 'vector': {
        const lane = { kind: 'scalar', scalar: type.scalar } as const;
        return this.writeList(lane, type.width, value, offset, path);
      }
      case 'array':
        return this.writeList(type.element, type.length, value, offset, path);
      case 'opaque':
        return this.fail(path, 'has a layout that is unknown, so give the whole value as bytes');
      default:
        return this.writeRecord(type, value, offset, path);
    }
  }

  private writeList(
    element: ValueType,
    length: number,
    list: unknown,
    offset: number,
    path: string,
  ): void {
    if (!(Array.isArray(list) || isTypedArray(list)) || list.length !== length) {
      this.fail(path, `must be an array of ${length}, not ${show(list)}`);
    }
    for (let index = 0; index < length; index++) {
      this.write(element, list[index], offset + index * sizeOf(element), `${path}[${index}]`);
    }
  }

  private writeRecord(type: RecordType, value: unknown, offset: number, path: string): void {
    const names = memberNames(type);
    if (typeof value !== 'object' || value === null || Symbol.iterator in value) {
      this.fail(path, `must be an object with ${names.join(', ')}, not ${show(value)}`);
    }
    const stranger = Object.keys(value).find((key) => !names.includes(key));
    if (stranger) this.fail(path, `has no member ${stranger}`, suggest(stranger, names));
    this.writeMembers(type, value as Record<string, unknown>, offset, path);
  }

  private writeMembers(
    type: RecordType,
    members: Record<string, unknown>,
    offset: number,
    path: string,
  ): void {
    const isGiven = (field: FieldLayout): boolean =>
      namesOf(field).some((name) => members[name] !== undefined);
    const fields = type.kind === 'union' ? type.fields.filter(isGiven) : type.fields;
    if (type.kind === 'union' && fields.length !== 1) {
      this.fail(path, `must have exactly one of ${memberNames(type).join(', ')}`);
    }
    for (const field of fields) {
      const at = offset + field.offset;
      if (isAnonymous(field)) this.writeMembers(field.type, members, at, path);
      else this.write(field.type, members[field.name], at, `${path}.${field.name}`);
    }
  }

  private fail(path: string, problem: string, hint?: string): never {
    const place = path ? `${this.subject}: ${path}` : this.subject;
    throw new ArgumentError(`${place} ${problem}.${hint ? ` ${hint}` : ''}`);
  }
}

function isAnonymous(field: FieldLayout): field is FieldLayout & { type: RecordType } {
  return field.name === '' && 'fields' in field.type;
}

function namesOf(field: FieldLayout): string[] {
  return isAnonymous(field) ? memberNames(field.type) : [field.name];
}

function memberNames(type: RecordType): string[] {
  return type.fields.flatMap(namesOf);
}

/**
 * A value's bytes. A struct, a union or a type of unknown layout may be given as bytes already.
 *
 * @param subject Starts the sentence of an error.
 */
export function encodeValue(type: ValueType, value: unknown, subject: string): Uint8Array {
  const size = sizeOf(type);
  if (('fields' in type || type.kind === 'opaque') && ArrayBuffer.isView(value)) {
    if (value.byteLength === size || type.kind === 'opaque') return bytesOf(value).slice();
    throw new ArgumentError(`${subject} takes ${size} bytes, not ${value.byteLength}.`);
  }
  const bytes = new Uint8Array(size);
  if (size > scratch.length) {
    new ValueWriter(new DataView(bytes.buffer), subject).write(type, value, 0, '');
    return bytes;
  }
  // At this size, loops beat calls of `fill` and `set`.
  for (let index = 0; index < size; index++) scratch[index] = 0;
  new ValueWriter(scratchView, subject).write(type, value, 0, '');
  for (let index = 0; index < size; index++) bytes[index] = scratch[index]!;
  return bytes;
}
