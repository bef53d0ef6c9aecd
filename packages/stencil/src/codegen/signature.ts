/**
 * The one calling convention of generated kernels.
 *
 * A launch writes the cells of `region`, and no others. Around it, as far as the pass reaches, the
 * block must hold good values wherever the grid has cells. On a wrapped axis the block either holds
 * exactly the whole axis, and the kernel wraps its reads, or it overhangs the grid with copies; the
 * region may then overhang too.
 */
import type { Table } from '../ir/graph/node.js';
import type { FieldType, Model } from '../ir/model.js';
import { fieldAt } from '../ir/reach.js';
import { AXIS_NAMES, type Region, type Vector } from '../ir/space.js';
import { printCpuFunctions } from './cpu-functions.js';
import { C_TYPES } from '../ir/graph/literals.js';
import type { Layout } from '../plan/layout.js';
import type { GroupLimits } from './work-group.js';

export const STORAGE_TYPES: Readonly<Record<FieldType, string>> = {
  f32: 'float',
  f64: 'double',
  i32: 'int',
  u32: 'uint',
  i16: 'short',
  u16: 'ushort',
  i8: 'char',
  u8: 'uchar',
};

/** The buffers that a kernel takes, in order. A pass is one. */
export interface Ports {
  readonly inputs: readonly number[];
  readonly outputs: readonly { readonly field: number }[];
  readonly tables: readonly Table[];
}

/** Where and when one launch works. */
export interface Placement {
  readonly layout: Layout;
  readonly region: Region;
  /** `t` in the first round. */
  readonly step: number;
  readonly scalars: readonly number[];
}

export interface WorkSize {
  readonly global: readonly number[];
  readonly local?: readonly number[];
  /** Values of the kernel's own trailing `int` parameters. */
  readonly extras: readonly number[];
}

export function groupsOf({ global, local = [] }: WorkSize): number {
  return global.reduce((groups, items, axis) => (groups * items) / (local[axis] ?? 1), 1);
}

export interface GeneratedKernel {
  readonly name: string;
  readonly source: string;
  readonly ports: Ports;
  /** It never looks at the step, so no time is spent on telling it. */
  readonly ignoresStep?: boolean;
  /** A kernel whose source fixes its work-group ignores the limits. */
  workSize(region: Region, limits: GroupLimits): WorkSize;
  /** Where it finds something: the 32-bit words that it writes, from the offset that is its second argument. */
  wordsFor?(size: WorkSize): number;
}

/** A user's name as part of an identifier, whatever characters it has. */
const plainName = (name: string): string => name.replace(/\W/g, '_').replace(/^[_\d]+/, 'n');

/** Distinct for each field. It always gets a suffix, so it cannot be a keyword. */
export function fieldName(model: Model, field: number): string {
  const spell = (index: number): string => {
    const { name, component } = fieldAt(model, index);
    return plainName(name) + (component ? component.index : '');
  };
  const isShared = model.fields.some(
    (_, other) => other !== field && spell(other) === spell(field),
  );
  return isShared ? `${spell(field)}_${field}` : spell(field);
}

export const inputName = (model: Model, field: number): string => `${fieldName(model, field)}_in`;
export const outputName = (model: Model, field: number): string => `${fieldName(model, field)}_out`;

export function tableName(ports: Ports, table: Table): string {
  return `${plainName(table.name)}_table${ports.tables.indexOf(table)}`;
}

export function scalarName(model: Model, index: number): string {
  return `${plainName(model.scalars[index]?.name ?? '')}_scalar${index}`;
}

const ints = (names: readonly string[]): string => names.map((name) => `int ${name}`).join(', ');
export const eachAxis = (prefix: string): string[] => AXIS_NAMES.map((axis) => `${prefix}_${axis}`);

/** What every generated source starts with, so that all round alike. */
export function printDirectives(model: Model, usesDoubles: boolean): string[] {
  return [
    '#pragma OPENCL FP_CONTRACT OFF',
    ...(usesDoubles ? ['#pragma OPENCL EXTENSION cl_khr_fp64 : enable'] : []),
    ...printCpuFunctions(model, usesDoubles),
    '',
  ];
}

/** The directives, and the grid's size. */
export function printPrologue(model: Model, usesDoubles = model.real === 'f64'): string[] {
  return [
    ...printDirectives(model, usesDoubles),
    ...AXIS_NAMES.map((name, axis) => `#define N${name.toUpperCase()} ${model.shape[axis]}`),
    '',
  ];
}

interface SignatureOptions {
  /** Fields are addressed in vectors of this many cells. */
  readonly width?: number;
  readonly extras?: readonly string[];
  /** Whether the compiler may move loads of the inputs as it likes, even across a barrier. */
  readonly restrict?: boolean;
  /** Whether it first takes a buffer for what it finds, and its place in that. */
  readonly findings?: boolean;
}

/** A kernel's head, without the brace. */
export function printSignature(
  name: string,
  model: Model,
  ports: Ports,
  { width = 1, extras = [], restrict = true, findings = false }: SignatureOptions = {},
): string[] {
  const cells = (field: number): string =>
    STORAGE_TYPES[fieldAt(model, field).type] + (width > 1 ? width : '');
  const pointer = restrict ? '*restrict ' : '*';
  const parameters = [
    ...(findings ? ['global uint *restrict findings, int first_word'] : []),
    ...ports.inputs.map(
      (field) => `global const ${cells(field)} ${pointer}${inputName(model, field)}`,
    ),
    ...ports.outputs.map(
      ({ field }) => `global ${cells(field)} ${pointer}${outputName(model, field)}`,
    ),
    ...ports.tables.map(
      (table) => `global const ${C_TYPES[table.type]} *restrict ${tableName(ports, table)}`,
    ),
    ints([...eachAxis('origin'), 'row_pitch', 'plane_pitch']),
    ints(['held_low_x', ...eachAxis('held_high')]),
    ints([...eachAxis('low'), ...eachAxis('high')]),
    'int first_step',
    ...model.scalars.map((_, index) => `${C_TYPES[model.real]} ${scalarName(model, index)}`),
    ...(extras.length > 0 ? [ints(extras)] : []),
  ];
  const last = parameters.length - 1;
  return [
    `kernel void ${name}(`,
    ...parameters.map((line, index) => `    ${line}${index < last ? ',' : ')'}`),
  ];
}

/** The names of the first cell that the block holds, by axis. Only x has padding before it. */
export const HELD_LOW = ['held_low_x', 'origin_y', 'origin_z'] as const;

/** The arguments that follow the buffers, in the order of `printSignature`. */
export function placementArguments(placement: Placement, extras: readonly number[]): number[] {
  const { layout, region, step, scalars } = placement;
  const corners: Vector[] = [layout.held.high, region.low, region.high];
  return [
    ...layout.origin,
    layout.rowPitch,
    layout.planePitch,
    layout.held.low[0],
    ...corners.flat(),
    step,
    ...scalars,
    ...extras,
  ];
}
