/** The part of a streaming kernel that fills its rings, and reads them. */
import { modulo, range } from '../../ir/space.js';
import { BARRIER, indent } from '../expression.js';
import { plus, printHeldOf } from '../places.js';
import { isStoredTerm, layoutName } from '../signature.js';
import { printImage } from './fills.js';
import type { Pipeline } from './pipeline.js';
import { printCopies, printSources, type Copied, type Plane } from './print-copies.js';
import { vectorType } from './print-memory.js';
import { byProducers, printFiller } from './print-roles.js';
import { depthOf, frameOf, RING_ALIGNMENT_BYTES, type Frame, type Ring } from './rings.js';
import type { Slot } from './terms.js';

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
interface Spelled extends Copied {
  readonly type: string;
  /** Its place in the array. */
  readonly first: number;
  /** Indices that like rings share: where a work-item reads, and the newest plane. */
  readonly reading: string;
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
    const { tiling } = this.pipeline;
    const declarations = this.rings.flatMap((ring) => [
      `const uint ${ring.reading} = ${this.reading(ring)};`,
      ...printSources(this.pipeline, ring),
      `int ${range(ring.depth)
        .map(
          (age) => `${ring.newest}_ago${age} = ${this.offset(ring, modulo(-2 - age, ring.depth))}`,
        )
        .join(', ')};`,
    ]);
    const fillings = this.rings.flatMap((ring) => {
      const plane = this.planeAt(ring, plus('turn + slot', -ring.lags[1]));
      const copies = this.copies(ring, `slot * ${this.offset(ring, 1)}`, plane);
      return [
        '#pragma unroll 1',
        `for (int slot = 0; slot < ${ring.depth - 1}; slot++) {`,
        ...indent(copies),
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
   * @param startAt In the interior, gives the index at which a field's plane of a lag starts.
   */
  refilling(startAt?: (lag: number, field: number) => string): string[] {
    const advances = this.rings.map(({ newest, depth }) =>
      [
        `const int ${newest} = ${newest}_ago${depth - 1};`,
        ...range(depth)
          .toReversed()
          .map((age) => `${newest}_ago${age} = ${newest}${age > 0 ? `_ago${age - 1}` : ''};`),
      ].join(' '),
    );
    const copies = this.rings.flatMap((ring) =>
      this.copies(
        ring,
        ring.newest,
        startAt
          ? { start: startAt(ring.copiedLag, ring.field), zeros: [] }
          : this.planeAt(ring, plus('turn', -ring.copiedLag)),
      ),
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
    const { model, tiling, schedule } = this.pipeline;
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
    const faces = isStoredTerm(model, ring.field) ? 'none' : ring.fills.slice(0, tiling.march);
    return {
      ...{ ...ring, ...frame, type, first, depth, count, pitch, size },
      reading: this.shared('reading', pitch, count, frame.items, frame.corner[0]),
      sources: this.shared('sources', granule, frame, across, faces),
      skewed: this.skew(ring, frame),
      newest: this.shared('newest', depth, frame.granules * ring.granuleBytes),
      copiedLag: lags[0] - schedule.staging!,
    };
  }

  private skew({ granule }: Ring, { skew, corner }: Frame): string {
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
      `${ring.skewed} * ${count}`,
      ...(count > 1 ? [withinGranule] : []),
      `${served(0)} * ${x.cells / width}`,
      ...(y ? [`${served(1)} * ${y.cells * pitch}`] : []),
    ].join(' + ');
  }

  /** The plane that a ring holds for a place along the march, which may lie beyond the grid. */
  private planeAt({ field, fills }: Ring, place: string): Plane {
    const { model, tiling } = this.pipeline;
    const { image, zeros } = printImage(fills, tiling.march, place);
    const plane = printHeldOf(model, field, tiling.march, image);
    return { start: `${plane} * ${layoutName(model, field, 'march_pitch')}`, zeros };
  }

  /** To the place `slot` of a ring. */
  private copies(ring: Spelled, slot: string, plane: Plane): string[] {
    return printCopies(
      this.pipeline,
      ring,
      plane,
      (index, more) => `${this.pointer(ring, index, slot)} + ${ring.first + more}`,
    );
  }
}
