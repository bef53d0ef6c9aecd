/** The part of a streaming kernel that finds a work-item's cells, and loads and stores them. */
import { indent } from '../expression.js';
import { fieldsOf, inputName, isStoredTerm, layoutName, outputName } from '../signature.js';
import { elementOf, printNarrowed, printPackedIndex } from '../storage.js';
import { bytesOf, cellTypeOf } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { AXIS_NAMES, range, type Axis } from '../../ir/space.js';
import { plus, printHeld, printHeldOf, printPlace, spellOffset } from '../places.js';
import { printImage } from './fills.js';
import type { Pipeline } from './pipeline.js';
import type { Slot } from './terms.js';
import type { TileAxis } from '../../plan/tiling.js';

function printTile(pipeline: Pipeline, along: TileAxis, item: string): string[] {
  const { axis, stride, margins, cells } = along;
  const name = AXIS_NAMES[axis];
  const [group, tile] = [`(int)get_group_id(${axis})`, `tile_${name}`];
  const isLast = `${group} == (int)get_num_groups(${axis}) - 1`;
  return [
    `const int ${tile} = first_tile_${name} + ${group} * ${stride};`,
    `const int own_low_${name} = ${group} == 0 ? low_${name} : max(low_${name}, ${plus(tile, margins[0])});`,
    `const int own_high_${name} = ${isLast} ? high_${name} : min(high_${name}, ${tile} + ${margins[0] + stride});`,
    `const int ${name} = ${tile} + ${item} * ${cells};`,
    ...range(cells).map(
      (cell) =>
        `const int ${name}_${cell} = ${printPlace(pipeline.model, axis, plus(name, cell))};`,
    ),
  ];
}

/** On a wrapped axis that is no whole number of vectors, those at its ends are read cell by cell. */
function gathers({ tiling }: Pipeline): boolean {
  return tiling.x.wraps && tiling.x.gridSize % tiling.width !== 0;
}

function printColumn(pipeline: Pipeline, vector: number, isStored: boolean): string[] {
  const { width } = pipeline.tiling;
  const [name, first] = [spellOffset(vector), plus('x', vector * width)];
  const isWithin = (low: string, high: string): string =>
    `${first} >= ${low} && ${plus('x', (vector + 1) * width)} <= ${high}`;
  // A vector that begins in the padding before the block may end inside it.
  const column = printHeld(pipeline.model, 0, first, `held_low_x & -${width}`);
  const lines = [`const int column_${name} = ${column} >> ${Math.log2(width)};`];
  if (gathers(pipeline)) {
    lines.push(`const bool holds_${name} = ${isWithin('held_low_x', 'held_high_x')};`);
    for (const index of range(width)) {
      const cell = printHeld(pipeline.model, 0, plus('x', vector * width + index));
      lines.push(`const int cell_${name}_${index} = ${cell};`);
    }
  }
  if (!isStored) return lines;
  return [...lines, `const bool owns_all_${name} = ${isWithin('own_low_x', 'writable_high_x')};`];
}

/** Whether a field is of no use in the tile's margins along an axis. Those then load the nearest own cell again. */
function skipsMargins(pipeline: Pipeline, field: number, axis: 0 | 1): boolean {
  const { model, tiling, needs } = pipeline;
  if (isStoredTerm(model, field)) return false;
  const { low, high } = needs.get(field)!;
  const hasMargins = !!(axis ? tiling.y : tiling.x)?.margins.some(Boolean);
  const isPlain = !gathers(pipeline) && !fieldAt(model, field).packing;
  return hasMargins && isPlain && low[axis] === 0 && high[axis] === 0;
}

function printOwnIndices(pipeline: Pipeline, { field, row, vector }: Slot): string[] {
  const { model, tiling } = pipeline;
  const { width } = tiling;
  const x = `max(min(${plus('x', vector * width)}, own_high_x - 1), own_low_x)`;
  const y = `max(min(${plus('y', row)}, own_high_y - 1), own_low_y)`;
  const shift = Math.log2(width);
  return [
    `const int own_column_${spellOffset(vector)} = ${printHeld(model, 0, x, `held_low_x & -${width}`)} >> ${shift};`,
    `const int own_row_${spellOffset(row)} = ${printHeld(model, 1, y)} * (row_pitch >> ${shift});`,
  ].filter((_, axis) => skipsMargins(pipeline, field, axis as 0 | 1));
}

/** Ends the name of an index that follows a field's cells or image beyond the faces. Empty where clamping does. */
function imageSuffix({ model, fills }: Pipeline, field: number, axis: Axis): string {
  if (isStoredTerm(model, field)) return '_terms';
  const faces = fills.get(field)?.[axis] ?? [];
  return faces.some((fill) => fill !== 'nearest') ? `_${faces.join('_')}` : '';
}

export function printHeldImage(
  pipeline: Pipeline,
  field: number,
  axis: Axis,
  place: string,
): string {
  const { image } = printImage(pipeline.fills.get(field) ?? [], axis, place);
  return printHeldOf(pipeline.model, field, axis, image);
}

function printImageIndices(pipeline: Pipeline, { field, row, vector }: Slot): string[] {
  const { y, width } = pipeline.tiling;
  const [ofX, ofY] = [imageSuffix(pipeline, field, 0), y ? imageSuffix(pipeline, field, 1) : ''];
  const [pitch, shift] = [layoutName(pipeline.model, field, 'row_pitch'), Math.log2(width)];
  return [
    ...(ofX
      ? [
          `const int column_${spellOffset(vector)}${ofX} = ${printHeldImage(pipeline, field, 0, plus('x', vector * width))} >> ${shift};`,
        ]
      : []),
    ...(ofY
      ? [
          `const int row_${spellOffset(row)}${ofY} = ${printHeldImage(pipeline, field, 1, plus('y', row))} * (${pitch} >> ${shift});`,
        ]
      : []),
  ];
}

/** Declares where the work-item is, and the indices of the rows and vectors that it touches. */
export function printPosition(pipeline: Pipeline): string[] {
  const { model, pass, tiling, schedule, terms } = pipeline;
  const slots = terms.filter((term) => term.kind === 'load' || term.kind === 'store');
  const distinct = (key: 'row' | 'vector'): number[] =>
    [...new Set(slots.map((slot) => slot[key]))].sort((a, b) => a - b);
  const isStored = (key: 'row' | 'vector', value: number): boolean =>
    slots.some((slot) => slot.kind === 'store' && slot[key] === value);
  const march = AXIS_NAMES[tiling.march];
  const shift = Math.log2(tiling.width);

  const printRow = (row: number): string[] => {
    const [name, place] = [spellOffset(row), plus('y', row)];
    const ownership = `const bool owns_row_${name} = ${place} >= own_low_y && ${place} < own_high_y;`;
    return [
      `const int row_${name} = ${printHeld(pipeline.model, 1, place)} * (row_pitch >> ${shift});`,
      ...(isStored('row', row) ? [ownership] : []),
    ];
  };
  return [
    'const uint item = get_local_id(0);',
    ...printTile(pipeline, tiling.x, `(int)(item % ${schedule.group[0]}u)`),
    ...(tiling.y ? printTile(pipeline, tiling.y, `(int)(item / ${schedule.group[0]}u)`) : []),
    `const int slab_low = low_${march} + group_z * slab_depth;`,
    `const int slab_planes = min(slab_depth, high_${march} - slab_low);`,
    ...new Set(
      fieldsOf(pass).map((field) => {
        const pitch = layoutName(model, field, tiling.y ? 'plane_pitch' : 'row_pitch');
        return `const int ${layoutName(model, field, 'march_pitch')} = ${pitch} >> ${shift};`;
      }),
    ),
    '// The padding at the end of a row may be overwritten.',
    `const int writable_high_x = own_high_x == held_high_x ? (own_high_x + ${tiling.width - 1}) & -${tiling.width} : own_high_x;`,
    `const bool has_whole_vectors = ((own_low_x | writable_high_x) & ${tiling.width - 1}) == 0;`,
    ...distinct('vector').flatMap((vector) =>
      printColumn(pipeline, vector, isStored('vector', vector)),
    ),
    ...(tiling.y ? distinct('row').flatMap(printRow) : []),
    ...new Set(
      slots
        .filter(({ kind, field }) => kind === 'load' || isStoredTerm(model, field))
        .flatMap((slot) => [
          ...printOwnIndices(pipeline, slot),
          ...printImageIndices(pipeline, slot),
        ]),
    ),
  ];
}

/** The plane that terms with this lag work on, as a name. `print-march` declares these. */
export const planeName = (lag: number): string => `plane_${spellOffset(lag)}`;

/** Likewise the plane that they load of a field. */
export const loadedPlaneName = (pipeline: Pipeline, field: number, lag: number): string =>
  planeName(lag) + imageSuffix(pipeline, field, pipeline.tiling.march);

const loadedName = (pipeline: Pipeline, field: number, axis: 0 | 1, name: string): string =>
  skipsMargins(pipeline, field, axis) ? `own_${name}` : name + imageSuffix(pipeline, field, axis);

/** The parts of the index at which a load's row starts. */
function loadedRow(pipeline: Pipeline, { field, row }: Slot, lag: number): string[] {
  const rows = pipeline.tiling.y ? [loadedName(pipeline, field, 1, `row_${spellOffset(row)}`)] : [];
  return [loadedPlaneName(pipeline, field, lag), ...rows];
}

function loadIndex(pipeline: Pipeline, slot: Slot, lag: number): string {
  const column = loadedName(pipeline, slot.field, 0, `column_${spellOffset(slot.vector)}`);
  return [...loadedRow(pipeline, slot, lag), column].join(' + ');
}

function storeIndex(pipeline: Pipeline, slot: Slot, lag: number): string {
  if (isStoredTerm(pipeline.model, slot.field)) return loadIndex(pipeline, slot, lag);
  const row = pipeline.tiling.y ? ` + row_${spellOffset(slot.row)}` : '';
  return `${planeName(lag)}${row} + column_${spellOffset(slot.vector)}`;
}

export function vectorType({ model, tiling }: Pipeline, field: number): string {
  return elementOf(fieldAt(model, field)) + (tiling.width > 1 ? tiling.width : '');
}

/** Of a packed field's vector, or else undefined. */
export function printPackedVector(
  { model, tiling }: Pipeline,
  { field, row, vector }: Slot,
  lag: number,
): string | undefined {
  const { packing } = fieldAt(model, field);
  if (!packing) return undefined;
  const along = printHeld(model, tiling.march, plus('turn', -lag));
  const across = tiling.y ? [printHeld(model, 1, plus('y', row)), along] : [along, '0'];
  const place = [`column_${spellOffset(vector)} * ${tiling.width}`, ...across].map(
    (index, axis) => `${index} + origin_${AXIS_NAMES[axis]}`,
  );
  return `${printPackedIndex(model, packing, place)} >> ${Math.log2(tiling.width)}`;
}

/** @param packed The name of its index, if its field is packed. */
export function printLoad(pipeline: Pipeline, slot: Slot, lag: number, packed?: string): string {
  const { model, tiling } = pipeline;
  const [buffer, vector] = [inputName(model, slot.field), spellOffset(slot.vector)];
  if (packed)
    return `${packed} < 0 ? (${vectorType(pipeline, slot.field)})(0) : ${buffer}[${packed}]`;
  const start = loadedRow(pipeline, slot, lag).join(' + ');
  const whole = `${buffer}[${loadIndex(pipeline, slot, lag)}]`;
  if (!gathers(pipeline) || isStoredTerm(model, slot.field)) return whole;
  const row = `((global const ${elementOf(fieldAt(model, slot.field))} *)(${buffer} + ${start}))`;
  const cells = range(tiling.width).map((index) => `${row}[cell_${vector}_${index}]`);
  return `holds_${vector} ? ${whole} : (${vectorType(pipeline, slot.field)})(${cells.join(', ')})`;
}

const LOOKAHEAD_BYTES = 64;

/** Has the cache fetch the work-item's own cells of a later plane, which takes no register. */
export function printLookahead(pipeline: Pipeline): string[] {
  const { model, schedule, interior, tiling, timing } = pipeline;
  const isOwn = ({ row, vector }: Slot): boolean =>
    row >= 0 && row < schedule.rows && vector >= 0 && vector * tiling.width < schedule.lanes;
  if (schedule.lookahead === 0) return [];
  const requests = interior.terms.flatMap((term) => {
    if (term.kind !== 'load' || !isOwn(term) || fieldAt(model, term.field).packing) return [];
    const index = loadIndex(pipeline, term, timing.lagOf(term));
    const pitch = layoutName(model, term.field, 'march_pitch');
    return `prefetch(${inputName(model, term.field)} + (${index} + ${schedule.lookahead} * ${pitch}), 1);`;
  });
  // Requests are served one work-item at a time, and each brings in its neighbours' cells too.
  const askers = LOOKAHEAD_BYTES / (schedule.lanes * bytesOf(model.real));
  return [`if (item % ${Math.ceil(askers)}u == 0) {`, ...indent(requests), '}'];
}

/** The condition that a row's results are this work-group's to deliver. */
export function ownsRow({ tiling }: Pipeline, row: number, lag: number): string {
  return `owns_${planeName(lag)}${tiling.y ? ` & owns_row_${spellOffset(row)}` : ''}`;
}

/** `isInterior` says that the work-group owns no part of a vector without the rest. */
export function printStore(
  pipeline: Pipeline,
  slot: Slot,
  lag: number,
  cells: readonly string[],
  isInterior: boolean,
  packed?: string,
): string[] {
  const { model, tiling } = pipeline;
  const vector = spellOffset(slot.vector);
  const values = cells.map((cell) => printNarrowed(fieldAt(model, slot.field), cell));
  const target = `${outputName(model, slot.field)}[${packed ?? storeIndex(pipeline, slot, lag)}]`;
  const type = vectorType(pipeline, slot.field);
  const storeAll = `${target} = (${type})(${values.join(', ')});`;
  const owns = ownsRow(pipeline, slot.row, lag) + (packed ? ` & (${packed} >= 0)` : '');
  if (isInterior || tiling.width === 1) return [`if (${owns} & owns_all_${vector}) ${storeAll}`];
  const place = (index: number): string => plus('x', slot.vector * tiling.width + index);
  const isOwn = (first: number, last = first): string =>
    `${place(last)} >= own_low_x && ${place(first)} < own_high_x`;
  const storeSome = (): string[] => {
    if (bytesOf(cellTypeOf(fieldAt(model, slot.field))) >= 4)
      return values.map((value, index) => `if (${isOwn(index)}) ${target}.s${index} = ${value};`);
    // On WebGPU, one store to a part of a word would make every access to the buffer atomic.
    const merged = values.map((value, index) => `${isOwn(index)} ? ${value} : old.s${index}`);
    return [
      `if (${isOwn(0, tiling.width - 1)}) {`,
      ...indent([`const ${type} old = ${target};`, `${target} = (${type})(${merged.join(', ')});`]),
      '}',
    ];
  };
  return [
    `if (${owns} & owns_all_${vector}) {`,
    `  ${storeAll}`,
    `} else if (!has_whole_vectors && (${owns})) {`,
    ...indent(storeSome()),
    '}',
  ];
}
