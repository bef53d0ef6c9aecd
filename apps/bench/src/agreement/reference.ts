/** What a random stencil should give: the manual's rules, as a plain loop in doubles. */
import { cellCount, type ElementType } from '@halocline/grid';
import type { Outcome } from './outcome.js';
import type { RandomStencil } from './random-stencil.js';
import type { FieldSketch, Place, Sketch, StageSketch, Surroundings, Term } from './sketch.js';

type Grids = ReadonlyMap<FieldSketch, Float64Array>;

const RANGES: Partial<Record<ElementType, readonly [number, number]>> = {
  i16: [-32768, 32767],
  u16: [0, 65535],
  i8: [-128, 127],
  u8: [0, 255],
};

function stored(type: ElementType, value: number): number {
  if (type === 'f32') return Math.fround(value);
  if (type === 'u32') return value >>> 0;
  const [least, most] = RANGES[type] ?? [-Infinity, Infinity];
  return Math.max(least, Math.min(value, most));
}

class ReferenceRun {
  grids: Grids;
  step = 0;
  gain = 1;
  readonly places: Place[];

  constructor(
    private readonly sketch: Sketch,
    inputs: RandomStencil['inputs'],
  ) {
    const [width = 1, height = 1] = sketch.shape;
    this.places = Array.from({ length: cellCount(sketch.shape) }, (_, index) => [
      index % width,
      Math.floor(index / width) % height,
      Math.floor(index / (width * height)),
    ]);
    this.grids = new Map();
    const start = ({ name, type, init }: FieldSketch): ArrayLike<number> =>
      inputs[name] ?? this.places.map((place) => stored(type, this.valueOf(init!, place)));
    this.grids = new Map(sketch.fields.map((field) => [field, Float64Array.from(start(field))]));
  }

  valueOf(term: Term, place: Place, before = this.grids): number {
    const cell: Surroundings = {
      place,
      step: this.step,
      gain: this.gain,
      read: (field, [dx, dy, dz]) =>
        this.extended(before, field, [place[0] + dx, place[1] + dy, place[2] + dz]),
      current: (field, [dx, dy, dz]) =>
        this.extended(this.grids, field, [place[0] + dx, place[1] + dy, place[2] + dz]),
    };
    return term.value(cell);
  }

  apply(stage: StageSketch): void {
    const after = new Map(this.grids);
    for (const { field, value } of stage) {
      const next = this.grids.get(field)!.map((old, index) => {
        const place = this.places[index]!;
        return this.isFixed(field, place) ? old : stored(field.type, this.valueOf(value, place));
      });
      after.set(field, next);
    }
    this.grids = after;
  }

  private isFixed({ faces, reach }: FieldSketch, place: Place): boolean {
    return faces.some((pair, axis) =>
      pair.some((face, side) => {
        const depth = side === 0 ? place[axis]! : this.sketch.shape[axis]! - 1 - place[axis]!;
        return face.rule === 'fixed' && depth < (face.layers ?? Math.max(1, reach[axis]!));
      }),
    );
  }

  /** The grid is padded along x, then y, then z, so the last axis that a cell is outside of rules. */
  private extended(grids: Grids, field: FieldSketch, place: Place): number {
    const { shape } = this.sketch;
    const axis = shape.findLastIndex((size, index) => place[index]! < 0 || place[index]! >= size);
    const [width = 1, height = 1] = shape;
    if (axis < 0) return grids.get(field)![place[0] + width * (place[1] + height * place[2])]!;

    const [at, size] = [place[axis]!, shape[axis]!];
    const [edge, outwards] = at < 0 ? [0, -1] : [size - 1, 1];
    const from = (image: number): number =>
      this.extended(grids, field, place.with(axis, image) as unknown as Place);
    const reflected = (): number => from(2 * edge - at + outwards);
    const mirrored = (): number => from(size === 1 ? 0 : 2 * edge - at);
    const face = field.faces[axis]![at < 0 ? 0 : 1];
    switch (face.rule) {
      case 'wrap':
        return from(at - outwards * size);
      case 'nearest':
      case 'fixed':
        return from(edge);
      case 'reflect':
        return reflected();
      case 'mirror':
        return mirrored();
      case 'value':
        return this.valueOf(face.value, place);
      case 'odd':
      case 'odd-mirror': {
        const about = face.about ? this.valueOf(face.about, place) : 0;
        return 2 * about - (face.rule === 'odd' ? reflected() : mirrored());
      }
    }
  }
}

const REDUCTIONS = { sum: (a: number, b: number): number => a + b, min: Math.min, max: Math.max };

export function referenceRun({ sketch, inputs }: RandomStencil): Outcome {
  const { phases, source, probe, steering } = sketch;
  const run = new ReferenceRun(sketch, inputs);
  const stages = phases.flatMap((phase) =>
    'repeat' in phase ? Array.from({ length: phase.repeat }, () => phase.stages).flat() : [phase],
  );
  if (source) {
    const value: Term['value'] = (cell) =>
      cell.read(source.field, [0, 0, 0]) +
      (`${cell.place}` === `${source.at}` ? source.add.value(cell) : 0);
    stages.push([{ field: source.field, value: { text: '', value } }]);
  }

  const monitors: Record<string, number> = {};
  const samples: number[] = [];
  for (; run.step < sketch.steps; run.step++) {
    const before = run.grids;
    for (const stage of stages) run.apply(stage);
    for (const { name, reduction, value } of sketch.monitors) {
      const values = run.places.map((place) => run.valueOf(value, place, before));
      monitors[name] = values.reduce((a, b) => REDUCTIONS[reduction](a, b));
    }
    if (probe && (run.step + 1) % probe.every === 0) {
      samples.push(run.step + 1, run.valueOf(probe.value, probe.at));
    }
    if (steering) run.gain = 1 / (1 + Math.abs(monitors[steering.name]!) / 8);
  }
  const fields = [...run.grids].map(([{ name }, cells]) => [name, cells] as const);
  return { fields: Object.fromEntries(fields), monitors, samples };
}
