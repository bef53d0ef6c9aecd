/** Loads and stores, through the view that each region was given. */
import { pieceOf } from '../lower/analysis/views.js';
import type { Load, Store } from '../lower/ir.js';
import { isPlainStruct } from '../lower/structs.js';
import {
  elementOf,
  isNumeric,
  type NumericType,
  scalarTypes,
  type Type,
  widthOf,
} from '../types/types.js';
import {
  type Code,
  component,
  i32Literal,
  identifier,
  recast,
  u32Literal,
  zeroOf,
} from './code.js';
import type { Context, Storage } from './context.js';
import { byteOffsetOf, plus, type Pointer, scaled, soleStorage } from './pointers.js';
import {
  fromLanes,
  fromPieces,
  fromWords,
  lanesOf,
  pieceCount,
  piecesOf,
  toWords,
  valueType,
  wordTypeOf,
} from './representation.js';
import type { Writer } from './writer.js';

/** A place in one region. */
export interface Site {
  readonly storage: Storage;
  /** An `i32` that counts `unit` bytes. */
  readonly offset: Code;
  readonly unit: number;
  readonly alignment: number;
}

/**
 * Runs `use` for the region that a pointer points into, behind a test where there may be several.
 * With a `resultType`, it gives what `use` gave.
 */
export function atSite(
  context: Context,
  pointer: Pointer,
  alignment: number,
  resultType: Type | undefined,
  use: (site: Site) => Code | void,
): Code | undefined {
  const { module, out } = context;
  const regions = module.pointers.regionsOf(pointer.roots);
  for (const region of regions) module.touched.add(region);
  const sole = soleStorage(context, pointer.roots);
  if (sole) {
    return use({ storage: sole, offset: pointer.code, unit: sole.unit, alignment }) ?? undefined;
  }
  const storages = regions.map((region) => module.storages.get(region)!);
  const wide = storages.length > 1 ? out.repeatable(pointer.code, 'address') : pointer.code;
  const useIn = (storage: Storage): Code | undefined =>
    use({ storage, offset: byteOffsetOf(wide), unit: 1, alignment }) ?? undefined;
  if (storages.length === 0) return resultType && zeroOf(valueType(out, resultType));
  if (storages.length === 1) return useIn(storages[0]!);
  const result = resultType && out.var('loaded', valueType(out, resultType));
  out.block(`switch (${component(wide, 1).text})`, () => {
    for (const storage of storages) {
      out.block(storage === storages.at(-1) ? 'default:' : `case ${storage.number}u:`, () => {
        const value = useIn(storage);
        if (result) out.assign(result, value!);
      });
    }
  });
  return result;
}

/** The cell that holds the byte `bytes` past a site. */
export function cellAt(out: Writer, site: Site, bytes = 0): Code {
  const { name, cell, length, region, isWritten } = site.storage;
  const isTable = region.contents !== undefined && !isWritten;
  if (length === 1) return { ...identifier(name, isTable), depth: 1 };
  const isAligned = Math.max(site.unit, site.alignment) >= cell.size;
  let index = isAligned
    ? plus(
        out,
        scaled(out, site.offset, site.unit / cell.size),
        i32Literal(Math.floor(bytes / cell.size)),
      )
    : scaled(out, bytePosition(out, site, bytes), 1 / cell.size);
  // WGSL rejects a constant index that is out of range, even on a path that never runs.
  const surelyPresent = length ?? (region.space === 'local' ? 1 : Infinity);
  const isInRange =
    index.integer !== undefined && index.integer >= 0 && index.integer < surelyPresent;
  if (!isInRange) index = out.deferred(index);
  const { text, depth } = index.uncast?.type === 'u32' ? index.uncast.code : index;
  return { text: `${name}[${text}]`, depth: depth + 1, isConstant: isTable && index.isConstant };
}

function bytePosition(out: Writer, site: Site, bytes: number): Code {
  return plus(out, scaled(out, site.offset, site.unit), i32Literal(bytes));
}

/** How many bits up its word the byte `bytes` past a site lies. */
function shiftAt(out: Writer, site: Site, bytes: number): Code {
  if (Math.max(site.unit, site.alignment) >= 4) return u32Literal(8 * (bytes & 3));
  const position = bytePosition(out, site, bytes);
  if (position.integer !== undefined) return u32Literal(8 * (position.integer & 3));
  const byte = out.binary('&', recast(position, 'i32', 'u32'), u32Literal(3));
  return out.binary('*', byte, u32Literal(8));
}

function pinned(out: Writer, site: Site): Site {
  return { ...site, offset: out.repeatable(site.offset, 'offset') };
}

/** Whether the cells are the very pieces of a type, and not words to be taken apart. */
function holdsPieces({ cell }: Storage, type: Type): type is NumericType {
  const isWord = cell.kind === 'scalar' && cell.size === 4;
  return !isWord && isNumeric(type) && pieceOf(type) === cell;
}

/** Whether each cell is a vector of all the words of a type with narrow lanes. */
function holdsWords({ cell }: Storage, type: Type): boolean {
  return cell.kind === 'vector' && isNumeric(type) && elementOf(type).size < elementOf(cell).size;
}

/** Whether a region's variable has the very WGSL type of a struct's value. */
function holdsWhole({ storage, offset }: Site, type: Type): boolean {
  const isWords = storage.cell === scalarTypes.uint && !storage.isAtomic && storage.length !== 1;
  return (
    isWords &&
    !isNumeric(type) &&
    !isPlainStruct(type) &&
    storage.region.size === type.size &&
    offset.integer === 0
  );
}

/** The offsets of a value's parts, each `size` bytes long. A third lane needs no fourth. */
function partOffsets(type: Type, size: number): number[] {
  const bytes = isNumeric(type) ? widthOf(type) * elementOf(type).size : type.size;
  return Array.from({ length: Math.ceil(bytes / size) }, (_, index) => index * size);
}

export function load(context: Context, node: Load, pointer: Pointer): Code {
  const { out } = context;
  const { type, alignment } = node;
  return atSite(context, pointer, alignment, type, (site) => {
    if (holdsWhole(site, type)) return { ...identifier(site.storage.name), depth: 1 };
    if (holdsWords(site.storage, type)) {
      const words = lanesOf(out, cellAt(out, site), site.storage.cell);
      return fromWords(out, type, words);
    }
    if (!holdsPieces(site.storage, type)) return fromWords(out, type, loadWords(out, site, type));
    const start = pieceCount(type) > 1 ? pinned(out, site) : site;
    const offsets = partOffsets(type, site.storage.cell.size);
    return fromPieces(
      type,
      offsets.map((bytes) => cellAt(out, start, bytes)),
    );
  })!;
}

function loadWord(out: Writer, site: Site, bytes: number): Code {
  const cell = cellAt(out, site, bytes);
  const value = site.storage.isAtomic ? out.builtin('atomicLoad', addressOf(cell)) : cell;
  return recast(value, wordTypeOf(site.storage.cell), 'u32');
}

export function addressOf(cell: Code): Code {
  return { ...cell, text: `&${cell.text}` };
}

function loadWords(out: Writer, given: Site, type: Type): Code[] {
  const size = Math.min(4, given.alignment);
  const offsets = partOffsets(type, size);
  const site = offsets.length > 1 || size < 4 ? pinned(out, given) : given;
  if (size === 4) return offsets.map((bytes) => loadWord(out, site, bytes));
  if (offsets.length === 1) {
    const [word, shift] = [loadWord(out, site, 0), shiftAt(out, site, 0)];
    return [shift.integer === 0 ? word : out.binary('>>', word, shift)];
  }
  const words: Code[] = [];
  for (const bytes of offsets) {
    const word = loadWord(out, site, bytes);
    const part = out.builtin('extractBits', word, shiftAt(out, site, bytes), u32Literal(8 * size));
    const raised = (): Code => out.binary('<<', part, u32Literal(8 * (bytes & 3)));
    words.push(bytes % 4 === 0 ? part : out.binary('|', words.pop()!, raised()));
  }
  return words;
}

export function store(context: Context, node: Store, pointer: Pointer, given: Code): void {
  const { out, module } = context;
  const { type, lane } = node;
  const value = module.pointers.regionsOf(pointer.roots).length > 1 ? out.repeatable(given) : given;
  atSite(context, pointer, node.alignment, undefined, (site) => {
    const { cell } = site.storage;
    const laneStart = (lane ?? 0) * node.value.type.size;
    if (holdsWhole(site, type)) {
      out.assign(identifier(site.storage.name), value);
    } else if (holdsWords(site.storage, type)) {
      out.assign(cellAt(out, site), fromLanes(cell, toWords(out, out.repeatable(value), type)));
    } else if (!holdsPieces(site.storage, type)) {
      storeWords(out, site, laneStart, node.value.type, value);
    } else if (lane !== undefined) {
      const piece = cellAt(out, site, laneStart);
      out.assign(cell.kind === 'vector' ? component(piece, lane % cell.width) : piece, value);
    } else if (pieceCount(type) === 1) {
      out.assign(cellAt(out, site), value);
    } else {
      const start = pinned(out, site);
      const pieces = piecesOf(out, out.repeatable(value), type);
      pieces.forEach((piece, index) => out.assign(cellAt(out, start, index * cell.size), piece));
    }
  });
}

function storeWords(out: Writer, given: Site, start: number, type: Type, value: Code): void {
  const size = Math.min(4, given.alignment, type.size);
  const offsets = partOffsets(type, size || 1);
  const isOneStep = offsets.length === 1 && size === 4;
  // The value and the offset may be read from the very memory that the first step changes.
  const site = isOneStep ? given : pinned(out, given);
  const words = toWords(out, isOneStep ? value : out.repeatable(value), type);
  for (const bytes of offsets) {
    const word = words[bytes >> 2]!;
    if (size === 4) {
      storeWord(out, site, start + bytes, word);
    } else {
      const [from, count] = [u32Literal(8 * (bytes & 3)), u32Literal(8 * size)];
      const part = offsets.length > 1 ? out.builtin('extractBits', word, from, count) : word;
      storePartOfWord(out, site, start + bytes, size, part);
    }
  }
}

function storeWord(out: Writer, site: Site, bytes: number, word: Code): void {
  const cell = cellAt(out, site, bytes);
  const value = recast(word, 'u32', wordTypeOf(site.storage.cell));
  if (site.storage.isAtomic) out.line(`atomicStore(&${cell.text}, ${value.text});`);
  else out.assign(cell, value);
}

/** Only `u32` cells are ever stored to in part. `bits` has no bit set above its `size` bytes. */
function storePartOfWord(out: Writer, site: Site, bytes: number, size: number, bits: Code): void {
  const cell = cellAt(out, site, bytes);
  const shift = out.repeatable(shiftAt(out, site, bytes), 'shift');
  if (!site.storage.isAtomic) {
    out.assign(cell, out.builtin('insertBits', cell, bits, shift, u32Literal(8 * size)));
    return;
  }
  const ones = 2 ** (8 * size) - 1;
  const kept =
    shift.integer === undefined
      ? out.unary('~', out.binary('<<', u32Literal(ones), shift))
      : u32Literal(~(ones << shift.integer));
  const raised = shift.integer === 0 ? bits : out.binary('<<', bits, shift);
  out.line(`atomicAnd(&${cell.text}, ${kept.text});`);
  out.line(`atomicOr(&${cell.text}, ${raised.text});`);
}
