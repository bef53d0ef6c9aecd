/** The part of a streaming kernel that fills its rings, and reads them. */
import { wraps } from '../../ir/reach.js';
import { AXIS_NAMES, modulo, range } from '../../ir/space.js';
import { fillersOf } from '../../plan/tiling.js';
import { BARRIER, indent } from '../expression.js';
import { plus, printHeld } from '../places.js';
import { HELD_LOW, inputName } from '../signature.js';
import type { Pipeline } from './pipeline.js';
import { vectorType } from './print-memory.js';
import { byProducers, printFiller } from './print-roles.js';
import { depthOf, frameOf, RING_ALIGNMENT_BYTES, type Frame, type Ring } from './rings.js';
import type { Slot } from './terms.js';

/** In place of a source, for a granule that is filled with zeros. It keeps an address aligned. */
const NO_SOURCE = -4;

/** For a device that cannot copy by itself, where staging gains nothing. */
const PLAIN_COPIES = [
  '#ifndef async_item_copy',
  '#define async_item_copy(to, from, count, skips) \\',
  '  for (int i = 0; i < (count); i++) if (skips) (to)[i] = 0; else (to)[i] = (from)[i]',
  `#define async_item_barrier() ${BARRIER}`,
  '#define async_item_commit()',
  '#define async_item_wait(pending)',
  '#endif',
  '',
];

/** A ring as the source spells it. */
interface Spelled extends Ring, Frame {
  readonly type: string;
  /** Its place in the array. */
  readonly first: number;
  /** Indices that like rings share: where a work-item reads, whence it copies, and the newest plane. */
  readonly reading: string;
  readonly sources: string;
  readonly newest: string;
  readonly depth: number;
  /** The lag of the plane that a turn copies. */
  readonly copiedLag: number;
  /** Vectors in a granule, in a row and in a plane. */
  readonly count: number;
  readonly pitch: number;
  readonly size: number;
}

export class RingPrinter {
  private readonly rings: readonly Spelled[];
  /** Rings of one type lie in one array. */
  private readonly lengths = new Map<string, number>();
  private readonly sharedNames = new Map<string, string>();

  constructor(
    private readonly pipeline: Pipeline,
    private readonly alignment: number,
  ) {
    this.rings = pipeline.rings.map((ring) => this.spell(ring));
  }

  get copiedLags(): number[] {
    return this.rings.map(({ copiedLag }) => copiedLag);
  }

  functions(): string[] {
    return this.rings.length > 0 || this.pipeline.tiling.producers ? PLAIN_COPIES : [];
  }

  declarations(): string[] {
    return [
      ...[...this.lengths].map(
        ([type, length]) =>
          `local ${type} ${type}_rings[${length}] __attribute__((aligned(${RING_ALIGNMENT_BYTES})));`,
      ),
      ...this.ifAny([`const uint filler = ${printFiller(this.pipeline.tiling)};`]),
    ];
  }

  /** Fills the rings for the first turn. */
  opening(): string[] {
    const { model, tiling } = this.pipeline;
    const declarations = this.rings.flatMap((ring) => [
      `const uint ${ring.reading} = ${this.reading(ring)};`,
      ...this.copyIndices(ring).flatMap((index) => this.source(ring, index)),
      `int ${range(ring.depth)
        .map(
          (age) => `${ring.newest}_ago${age} = ${this.offset(ring, modulo(-2 - age, ring.depth))}`,
        )
        .join(', ')};`,
    ]);
    const fillings = this.rings.flatMap((ring) => {
      const plane = printHeld(model, tiling.march, plus('turn + slot', -ring.lags[1]));
      const copies = this.copies(ring, `slot * ${this.offset(ring, 1)}`, 'plane');
      return [
        '#pragma unroll 1',
        `for (int slot = 0; slot < ${ring.depth - 1}; slot++) {`,
        ...indent([`const int plane = ${plane} * march_pitch;`, ...copies]),
        '}',
      ];
    });
    return [...new Set(declarations), ...byProducers(tiling, fillings), ...this.lastWait()];
  }

  lastWait(): string[] {
    return this.ifAny(['async_item_commit();', 'async_item_wait(0);']);
  }

  /** Before a turn's barrier. */
  wait(): string[] {
    const { tiling, schedule } = this.pipeline;
    return byProducers(tiling, this.ifAny([`async_item_wait(${schedule.staging! - 1});`]));
  }

  /**
   * After a turn's barrier, when the oldest planes have been read for the last time.
   * @param planeAt Gives the index at which the plane of a lag starts.
   */
  refilling(planeAt: (lag: number) => string): string[] {
    const advances = this.rings.map(({ newest, depth }) =>
      [
        `const int ${newest} = ${newest}_ago${depth - 1};`,
        ...range(depth)
          .toReversed()
          .map((age) => `${newest}_ago${age} = ${newest}${age > 0 ? `_ago${age - 1}` : ''};`),
      ].join(' '),
    );
    const copies = this.rings.flatMap((ring) =>
      this.copies(ring, ring.newest, planeAt(ring.copiedLag)),
    );
    const commit = this.ifAny(['async_item_commit();']);
    return [...new Set(advances), ...byProducers(this.pipeline.tiling, [...copies, ...commit])];
  }

  read({ field, row, vector }: Slot, lag: number): string {
    const ring = this.rings.find((each) => each.field === field)!;
    const { newest, reading, first, pitch, rows, vectors } = ring;
    const window = this.pointer(ring, reading, `${newest}_ago${lag - ring.copiedLag}`);
    return `${window}[${first + (row - rows[0]) * pitch + vector - vectors[0]}]`;
  }

  /** Of a slot in its ring. In bytes, NVIDIA adds it to an address for nothing. */
  private offset({ granules, granuleBytes }: Spelled, slot: number): number {
    return slot * granules * granuleBytes;
  }

  private pointer({ type }: Spelled, index: string, offset: string): string {
    return `((local ${type} *)((local char *)(${type}_rings + ${index}) + ${offset}))`;
  }

  private ifAny(lines: string[]): string[] {
    return this.rings.length > 0 ? lines : [];
  }

  private shared(prefix: string, ...traits: unknown[]): string {
    const { sharedNames } = this;
    const key = JSON.stringify([prefix, traits]);
    if (!sharedNames.has(key)) sharedNames.set(key, `${prefix}${sharedNames.size}`);
    return sharedNames.get(key)!;
  }

  private spell(ring: Ring): Spelled {
    const { tiling, schedule } = this.pipeline;
    const { granule, need, lags } = ring;
    const [frame, depth] = [
      frameOf(ring, tiling, this.alignment),
      depthOf(ring, schedule.staging!),
    ];
    const count = granule / tiling.width;
    const [pitch, size] = [frame.width * count, frame.granules * count];
    const type = vectorType(this.pipeline, ring.field);
    const first = this.lengths.get(type) ?? 0;
    this.lengths.set(type, first + depth * size);
    const across = [need.low, need.high].map((reach) => reach.slice(0, tiling.y ? 2 : 1));
    return {
      ...{ ...ring, ...frame, type, first, depth, count, pitch, size },
      reading: this.shared('reading', pitch, count, frame.items, frame.corner[0]),
      sources: this.shared('sources', granule, frame, across),
      newest: this.shared('newest', depth, frame.granules * ring.granuleBytes),
      copiedLag: lags[0] - schedule.staging!,
    };
  }

  private skew({ skew, corner, granule }: Spelled): string {
    const varying = `(((${plus('tile_x', corner[0])}) >> ${Math.log2(granule)}) & ${this.alignment - 1})`;
    return String(skew ?? varying);
  }

  private reading(ring: Spelled): string {
    const { tiling, schedule } = this.pipeline;
    const { width, x, y } = tiling;
    const { count, corner, items, pitch } = ring;
    const served = (axis: 0 | 1): string => {
      const [first, many] = items[axis];
      const item = `(int)(item ${axis ? '/' : '%'} ${schedule.group[0]}u)`;
      return many < schedule.group[axis] ? `clamp(${plus(item, -first)}, 0, ${many - 1})` : item;
    };
    const withinGranule = `(((${plus('tile_x', corner[0])}) >> ${Math.log2(width)}) & ${count - 1})`;
    return [
      `${this.skew(ring)} * ${count}`,
      ...(count > 1 ? [withinGranule] : []),
      `${served(0)} * ${x.cells / width}`,
      ...(y ? [`${served(1)} * ${y.cells * pitch}`] : []),
    ].join(' + ');
  }

  private copyIndices({ granules }: Frame): number[] {
    return range(Math.ceil(granules / fillersOf(this.pipeline.tiling)));
  }

  /** Where in a plane a work-item finds one of its granules. Those that no result needs are skipped. */
  private source(ring: Spelled, index: number): string[] {
    const { model, tiling } = this.pipeline;
    const { granule, need, corner, width, height } = ring;
    const name = `${ring.sources}_${index}`;
    const number = `(${plus('filler', index * fillersOf(tiling))} - ${this.skew(ring)})`;
    const places = [
      `((${plus('tile_x', corner[0])}) & -${granule}) + (int)(${number} % ${width}u) * ${granule}`,
      `${plus('tile_y', corner[1])} + (int)(${number} / ${width}u)`,
    ];
    const axes = tiling.y ? ([0, 1] as const) : ([0] as const);
    const tests = axes.flatMap((axis) => {
      const [along, place] = [AXIS_NAMES[axis], `${name}_${AXIS_NAMES[axis]}`];
      const last = plus(place, axis === 0 ? granule - 1 : 0);
      const held = [`${last} >= ${HELD_LOW[axis]}`, `${place} < held_high_${along}`];
      return [
        `${last} >= ${plus(`own_low_${along}`, -need.low[axis])}`,
        `${place} < ${plus(`own_high_${along}`, need.high[axis])}`,
        ...(wraps(model, axis) ? [] : held),
      ];
    });
    const isWanted = [`${number} < ${width * height}u`, ...tests].join(' && ');
    const column = `(${printHeld(model, 0, `${name}_x`, `held_low_x & -${granule}`)} & -${granule})`;
    const cell = tiling.y
      ? `(${column} + ${printHeld(model, 1, `${name}_y`)} * row_pitch)`
      : column;
    return [
      ...axes.map((axis) => `const int ${name}_${AXIS_NAMES[axis]} = ${places[axis]};`),
      `const int ${name} = ${isWanted} ? ${cell} >> ${Math.log2(tiling.width)} : ${NO_SOURCE};`,
    ];
  }

  /** Of the plane that starts at the index `plane`, to the place `slot` of a ring. */
  private copies(ring: Spelled, slot: string, plane: string): string[] {
    const { model, tiling } = this.pipeline;
    const { count, field, granules } = ring;
    return this.copyIndices(ring).map((index) => {
      const [source, first] = [`${ring.sources}_${index}`, index * fillersOf(tiling)];
      const to = `${this.pointer(ring, `filler * ${count}`, slot)} + ${ring.first + first * count}`;
      const from = `${inputName(model, field)} + (${plane} + ${source})`;
      const copy = `async_item_copy(${to}, ${from}, ${count}, ${source} < 0);`;
      const left = granules - first;
      return left < fillersOf(tiling) ? `if (filler < ${left}u) { ${copy} }` : copy;
    });
  }
}
