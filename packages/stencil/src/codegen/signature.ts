/**
 * The one calling convention of generated kernels.
 *
 * A launch writes the cells of `region`, and no others. Around it, as far as the pass reaches, the
 * block must hold good values wherever the grid has cells. On a wrapped axis the block either holds
 * exactly the whole axis, and the kernel wraps its reads, or it overhangs the grid with copies; the
 * region may then overhang too.
 *
 * Stored terms have a layout of their own, which reaches beyond the faces and never wraps. The region
 * of a launch that writes them reaches as far.
 *
 * The members of a batch multiply a launch's groups along its third axis. A kernel's head moves its
 * pointers to the member's cells, so the rest sees one grid, and `group_z` in place of that group's id.
 */
import type { Table } from '../ir/graph/node.js';
import type { Model } from '../ir/model.js';
import { fieldAt } from '../ir/reach.js';
import { AXIS_NAMES, type Region, type Vector } from '../ir/space.js';
import { printCpuFunctions } from './cpu-functions.js';
import { printDivisionFunctions } from './division.js';
import { indent, plainName, uniformName } from './expression.js';
import { elementOf, printStorageFunctions } from './storage.js';
import { printUnpacking, takesUniformBuffer, uniformArgumentsOf } from './uniforms.js';
import { C_TYPES } from '../ir/graph/literals.js';
import { memberPitchOf, type Layout } from '../plan/layout.js';
import { hasLiteralSize } from '../plan/literal-size.js';
import type { KernelData } from '../plan/pass.js';
import { isTerm } from '../plan/shared-terms.js';
import type { Relay } from '../plan/stored-terms.js';
import type { GroupLimits } from './work-group.js';

/** The buffers that a kernel takes, in order. A pass is one. */
export interface Ports extends KernelData {
  readonly inputs: readonly number[];
  readonly outputs: readonly { readonly field: number }[];
}

export interface WorkSize {
  /** For one member. Along the third axis, a group is one work-item. */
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
  /** Of its arrays in local memory, where those may outgrow what a device states. */
  readonly localBytes?: number;
  /** A kernel whose source fixes its work-group ignores the limits. */
  workSize(region: Region, limits: GroupLimits): WorkSize;
  /** Where it finds something: the 32-bit words that it writes, from the offset that is its second argument. */
  wordsFor?(size: WorkSize): number;
  /** Those words are monitors. */
  readonly measures?: boolean;
  /** Or else the words that it adds to, which last from launch to launch. */
  readonly sums?: Table;
  /** Where it is the last leg of a relay. `ports` are then those of the whole. */
  readonly relayed?: Relayed;
}

export interface Relayed {
  readonly relay: Relay;
  /** For each of the other legs. */
  readonly earlier: readonly GeneratedKernel[];
  /** Its own. */
  readonly ports: Ports;
}

/** The kernels that a launch runs, each with its own ports. */
export function legsOf(generated: GeneratedKernel): GeneratedKernel[] {
  const { relayed, ...own } = generated;
  return relayed ? [...relayed.earlier, { ...own, ports: relayed.ports }] : [own];
}

/** The field of each of a kernel's buffers. */
export const fieldsOf = ({ inputs, outputs }: Ports): number[] => [
  ...inputs,
  ...outputs.map(({ field }) => field),
];

/** Only for a field that a kernel loads or stores, since terms within a launch are fields too. */
export const isStoredTerm = (model: Model, field: number): boolean => isTerm(fieldAt(model, field));

const takesTerms = (model: Model, ports: Ports): boolean =>
  fieldsOf(ports).some((field) => isStoredTerm(model, field));

/** The name that a field's layout has for one of the block's arguments, such as `row_pitch`. */
export const layoutName = (model: Model, field: number, name: string): string =>
  isStoredTerm(model, field) ? `terms_${name}` : name;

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

const ints = (names: readonly string[]): string => names.map((name) => `int ${name}`).join(', ');
export const eachAxis = (prefix: string): string[] => AXIS_NAMES.map((axis) => `${prefix}_${axis}`);

/** What every generated source starts with, so that all round alike. */
export function printPrologue(
  model: Model,
  usesDoubles = model.real === 'f64',
  isSizeLiteral = hasLiteralSize(model),
): string[] {
  const sizes = isSizeLiteral ? model.shape : eachAxis('grid_size');
  return [
    '#pragma OPENCL FP_CONTRACT OFF',
    ...(usesDoubles ? ['#pragma OPENCL EXTENSION cl_khr_fp64 : enable'] : []),
    ...printCpuFunctions(model, usesDoubles),
    ...printDivisionFunctions(model),
    ...printStorageFunctions(model),
    '',
    ...AXIS_NAMES.map((name, axis) => `#define N${name.toUpperCase()} ${sizes[axis]}`),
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

const bufferName = (model: Model, ports: Ports, index: number): string =>
  (index < ports.inputs.length ? inputName : outputName)(model, fieldsOf(ports)[index]!);

/** The buffers whose fields may lie some way in, with their places among all that a kernel takes. */
export function shiftedBuffers(model: Model, ports: Ports): { name: string; index: number }[] {
  if (!model.slide) return [];
  return fieldsOf(ports).flatMap((field, index) =>
    fieldAt(model, field).packing || isStoredTerm(model, field)
      ? []
      : [{ name: bufferName(model, ports, index), index }],
  );
}

function printMember(model: Model, ports: Ports, width: number, findings: boolean): string[] {
  if (model.members === 1) return ['const int group_z = (int)get_group_id(2);'];
  return [
    'const int member = (int)get_group_id(2) / groups_z, group_z = (int)get_group_id(2) % groups_z;',
    ...fieldsOf(ports).map((field, index) => {
      const pitch = layoutName(model, field, 'member_pitch');
      return `${bufferName(model, ports, index)} += member * (${pitch} / ${width});`;
    }),
    ...(findings ? ['first_word += member * member_words;'] : []),
  ];
}

const TERM_LAYOUT = [
  [...eachAxis('origin'), 'row_pitch', 'plane_pitch'],
  [...eachAxis('held_high'), 'member_pitch'],
].map((names) => names.map((name) => `terms_${name}`));

/** A kernel's head, its opening brace, and the statements that every body starts with. */
export function printHead(
  name: string,
  model: Model,
  ports: Ports,
  { width = 1, extras = [], restrict = true, findings = false }: SignatureOptions = {},
): string[] {
  const cells = (field: number): string =>
    elementOf(fieldAt(model, field)) + (width > 1 ? width : '');
  const pointer = restrict ? '*restrict ' : '*';
  const inBuffer = takesUniformBuffer(model, ports);
  const shifted = shiftedBuffers(model, ports).map(({ name }) => name);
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
    ...(inBuffer ? ['global const uint *restrict uniforms'] : []),
    ints(eachAxis('grid_size')),
    ints([...eachAxis('origin'), 'row_pitch', 'plane_pitch']),
    ints(['held_low_x', ...eachAxis('held_high')]),
    ints([...eachAxis('low'), ...eachAxis('high')]),
    ...(model.members > 1 ? [ints(['groups_z', 'member_pitch', 'member_words'])] : []),
    ...(takesTerms(model, ports) ? TERM_LAYOUT.map(ints) : []),
    ...(extras.length > 0 ? [ints(extras)] : []),
    ...shifted.map((_, index) => `int shift_${index}`),
    'int first_step',
    ...uniformArgumentsOf(model, ports).map((node) => `${C_TYPES[node.type]} ${uniformName(node)}`),
  ];
  const last = parameters.length - 1;
  return [
    `kernel void ${name}(`,
    ...parameters.map((line, index) => `    ${line}${index < last ? ',' : ')'}`),
    '{',
    ...indent([
      ...printMember(model, ports, width, findings),
      ...shifted.map((name, index) => `${name} += shift_${index} >> ${Math.log2(width)};`),
      ...(inBuffer ? printUnpacking(model, ports) : []),
    ]),
  ];
}

/** The names of the first cell that the block holds, by axis. Only x has padding before it. */
export const HELD_LOW = ['held_low_x', 'origin_y', 'origin_z'] as const;

/** Where one launch works, for each member. */
export interface Placement {
  readonly layout: Layout;
  /** Of stored terms, if the kernel has any. */
  readonly terms?: Layout | undefined;
  readonly region: Region;
  readonly size: WorkSize;
  /** That a member's findings take. */
  readonly words: number;
}

/** The arguments between the buffers and the step, in the order of `printHead`. */
export function placementArguments(model: Model, placement: Placement): number[] {
  const { layout, terms, region, size, words } = placement;
  const corners: Vector[] = [layout.held.high, region.low, region.high];
  return [
    ...model.shape,
    ...layout.origin,
    layout.rowPitch,
    layout.planePitch,
    layout.held.low[0],
    ...corners.flat(),
    ...(model.members > 1 ? [size.global[2] ?? 1, memberPitchOf(layout), words] : []),
    ...(terms
      ? [
          ...terms.origin,
          terms.rowPitch,
          terms.planePitch,
          ...terms.held.high,
          memberPitchOf(terms),
        ]
      : []),
    ...size.extras,
  ];
}
