/** Seeded random stencils, for comparing schedules, chunks, ranks and backends with each other. */
import { arrayTypeOf, cellCount, type CellArray, type ElementType } from '@halocline/grid';
import type { StencilDefinition } from '@halocline/stencil';
import { Random } from '../random-programs/random.js';
import { definitionOf } from './definition.js';
import {
  isReal,
  type FaceSketch,
  type FieldSketch,
  type MonitorSketch,
  type PhaseSketch,
  type Place,
  type Sketch,
  type StageSketch,
} from './sketch.js';
import {
  currentTerm,
  distanceTerm,
  integerTerm,
  oldTerm,
  outsideTerm,
  readTerm,
  realTerm,
  type Vocabulary,
} from './terms.js';

export interface RandomOptions {
  /** Allows `f64` fields. */
  readonly f64?: boolean;
  /** Allows monitors, a probe, a source, a scalar and inner loops. Most of them end a fusion. */
  readonly extras?: boolean;
  /** Allows loops that cannot be unrolled, which only the plain schedule runs. */
  readonly dataLoops?: boolean;
  /** Keeps real fields linear in each other, which rules out the scalar. */
  readonly linear?: boolean;
  /** Gives real fields terms that neighbouring cells have in common. It rules out `linear`. */
  readonly nested?: boolean;
  /** x first. By default, a random rank and size. */
  readonly shape?: readonly number[];
  /** About the most cells in a random shape. */
  readonly cells?: number;
  readonly steps?: number;
  /** The largest offset. By default mostly 1 or 2, and now and then up to 5. */
  readonly reach?: number;
}

export interface RandomStencil {
  /** With its shape and steps. */
  readonly definition: StencilDefinition;
  readonly inputs: Readonly<Record<string, CellArray>>;
  /** For `referenceRun`. */
  readonly sketch: Sketch;
}

const INTEGER_TYPES: readonly ElementType[] = ['i32', 'u32', 'i16', 'u16', 'i8', 'u8'];

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

function randomShape(random: Random, cells: number): number[] {
  const rank = random.pick([1, 2, 2, 3, 3]);
  const side = Math.ceil(cells ** (1 / rank));
  return times(rank, (axis) => {
    if (random.chance(0.15)) return 1 + random.below(3);
    // Rows are longer, so that they span vectors and tiles.
    const most = axis === 0 && rank > 1 ? 2 * side : side;
    return Math.ceil(most / 3) + random.below(Math.ceil((2 * most) / 3));
  });
}

function randomFace(random: Random, isRealValued: boolean): FaceSketch {
  const rule = random.pick([
    'nearest',
    'reflect',
    'mirror',
    'odd',
    'odd-mirror',
    'value',
    'value',
    'fixed',
  ] as const);
  const outside = outsideTerm(random, isRealValued);
  if (rule === 'value') return { rule, value: outside };
  if (rule === 'fixed') return { rule, layers: random.pick([undefined, 1, 2]) };
  return rule === 'odd' || rule === 'odd-mirror'
    ? { rule, about: random.pick([undefined, outside]) }
    : { rule };
}

function randomFields(random: Random, rank: number, allowsDoubles: boolean): FieldSketch[] {
  const reals: ElementType[] =
    allowsDoubles && random.chance(0.3) ? ['f64', 'f64', 'f32'] : ['f32'];
  const wrapChances = times(rank, () => random.pick([0, 0, 0.5, 1]));
  return times(random.pick([1, 1, 2, 2, 3]), (index) => {
    const type = random.chance(0.25) ? random.pick(INTEGER_TYPES) : random.pick(reals);
    const face = (): FaceSketch => randomFace(random, isReal({ type }));
    const faces = wrapChances.map((chance) => {
      const low: FaceSketch = random.chance(chance) ? { rule: 'wrap' } : face();
      return [low, low.rule === 'wrap' || random.chance(0.5) ? low : face()] as const;
    });
    const init =
      index > 0 && random.chance(0.4) ? outsideTerm(random, isReal({ type }), false) : undefined;
    return { name: 'uvw'[index]!, type, faces, init, reach: times(rank, () => 0) };
  });
}

/** Picks offsets within one stencil's reach, which along some axes is to one side only, or nil. */
function offsetPicker(random: Random, rank: number, reach: number): () => Place {
  const spans = times(rank, () =>
    random.pick([
      [-reach, reach],
      [-reach, reach],
      [-reach, reach],
      [-1, reach],
      [-reach, 0],
      [0, reach],
    ] as const),
  );
  const isStar = random.chance(0.5);
  return () => {
    const arm = random.below(rank);
    const offset = times(3, (axis) => {
      const [low, high] = spans[axis] ?? [0, 0];
      return isStar && axis !== arm ? 0 : low + random.below(high - low + 1);
    });
    return offset as unknown as Place;
  };
}

function randomStage(words: Vocabulary, isFirst: boolean): StageSketch {
  const { random, fields, rank } = words;
  const chosen = fields.filter((_, index) => (isFirst && index === 0) || random.chance(0.5));
  return (chosen.length > 0 ? chosen : [random.pick(fields)]).map((field) => {
    const twin = fields.find((other) => other !== field && other.type === field.type);
    if (twin && field !== fields[0] && random.chance(0.4)) {
      return { field, value: readTerm(twin, [0, 0, 0], rank) };
    }
    return { field, value: isReal(field) ? realTerm(words) : integerTerm(words) };
  });
}

function randomMonitors({ random, fields, rank }: Vocabulary, pick: () => Place): MonitorSketch[] {
  return times(1 + random.below(3), (index) => {
    const field = random.pick(fields);
    const offset = (): Place => (random.chance(0.5) ? [0, 0, 0] : pick());
    const before = oldTerm(readTerm(field, offset(), rank));
    const after = currentTerm(field, offset(), rank);
    const value = random.chance(0.5) ? after : distanceTerm(after, before);
    const reduction = index === 0 ? 'max' : random.pick(['sum', 'sum', 'min'] as const);
    return { name: `watch${index}`, reduction, value };
  });
}

function randomInput(random: Random, field: FieldSketch, cells: number): CellArray {
  const array = new (arrayTypeOf(field.type))(cells);
  for (let cell = 0; cell < cells; cell++) {
    array[cell] = isReal(field) ? random.word() / 2 ** 31 - 1 : random.below(128);
  }
  return array;
}

/** A stencil whose fields can never change is refused, so the first keeps some cells free. */
function thaw({ faces, reach }: FieldSketch, shape: readonly number[]): void {
  for (const [axis, both] of faces.entries()) {
    const layers = both.map((face) =>
      face.rule === 'fixed' ? (face.layers ?? Math.max(1, reach[axis]!)) : 0,
    );
    if (layers[0]! + layers[1]! >= shape[axis]!)
      Object.assign(both, [{ rule: 'nearest' }, { rule: 'nearest' }]);
  }
}

/** The same seed and options always give the same stencil. */
export function randomStencil(seed: number, options: RandomOptions = {}): RandomStencil {
  const { f64 = false, extras = false, dataLoops = false, cells = 3000 } = options;
  const random = new Random(seed);
  const shape = options.shape ?? randomShape(random, cells);
  const rank = shape.length;
  const fields = randomFields(random, rank, f64);
  const pick = offsetPicker(random, rank, options.reach ?? random.pick([1, 1, 1, 2, 2, 3, 5]));
  const offset = ({ reach }: FieldSketch, picked = pick()): Place => {
    reach.forEach((most, axis) => (reach[axis] = Math.max(most, Math.abs(picked[axis]!))));
    return picked;
  };
  const hasGain = extras && !options.linear && random.chance(0.25);
  const words: Vocabulary = {
    random,
    rank,
    fields,
    offset,
    hasGain,
    hasDataLoops: dataLoops,
    isLinear: options.linear,
    isNested: options.nested,
  };

  const phases = times(random.pick([1, 1, 1, 2, 2, 3]), (index): PhaseSketch => {
    const stage = randomStage(words, index === 0);
    return extras && random.chance(0.15) ? { repeat: 2 + random.below(3), stages: [stage] } : stage;
  });
  const monitors = extras ? randomMonitors(words, pick) : [];
  const anywhere = (): Place =>
    times(3, (axis) => random.below(shape[axis] ?? 1)) as unknown as Place;
  const sourced = fields.find(isReal);
  const sketch: Sketch = {
    shape,
    steps: options.steps ?? 1 + random.below(11),
    fields,
    phases,
    monitors,
    every: extras ? random.pick([undefined, 1, 2, 5]) : undefined,
    steering: hasGain ? monitors[0] : undefined,
    ...(extras &&
      sourced &&
      random.chance(0.4) && {
        source: {
          field: sourced,
          at: anywhere(),
          add: outsideTerm(random, true),
          isListed: seed % 2 === 0,
        },
      }),
    ...(extras &&
      random.chance(0.4) && {
        probe: {
          value: readTerm(random.pick(fields), pick(), rank),
          at: anywhere(),
          every: 1 + random.below(3),
        },
      }),
  };
  thaw(fields[0]!, shape);
  const inputs = fields
    .filter(({ init }) => !init)
    .map((field) => [field.name, randomInput(random, field, cellCount(shape))] as const);
  return {
    definition: definitionOf(sketch, dataLoops),
    inputs: Object.fromEntries(inputs),
    sketch,
  };
}
