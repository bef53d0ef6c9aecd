/**
 * The function that computes one band of a level. A band well inside the grid and the block runs with
 * no boundary code but at its ends. The few others go row by row, with the rules of y and z.
 *
 * The text does not say which round it is, so most rounds of a pass share one function.
 */
import { C_TYPES } from '../../ir/graph/literals.js';
import { indent, uniformName } from '../expression.js';
import { HELD_LOW, tableName } from '../signature.js';
import { wraps } from '../../ir/reach.js';
import { AXIS_NAMES, type Axis } from '../../ir/space.js';
import { plus, printPlace } from '../places.js';
import { sizeName } from '../expression.js';
import { bandGraphsOf, type BandGraphs, type Form, type Span } from './band.js';
import type { Level } from './levels.js';
import type { TilePlan } from './plan.js';
import { NO_PROFILES, printProfiles, type ProfileCode } from './print-profiles.js';
import { printRedoing, type Redoing } from './print-sources.js';
import { UNPACK_LAUNCH } from './print-support.js';
import { printForRow, printVectors, type Statements } from './print-vectors.js';
import { Rows, type Parameter } from './rows.js';

export interface LevelFunction {
  readonly parameters: readonly Parameter[];
  readonly body: readonly string[];
  /** What the kernel declares for it. */
  readonly arrays: readonly string[];
}

const POINTER_REGISTERS = 12;
/** Pointers that find no register, for each statement of their loop. */
const COSTLY_SHARE = 0.15;

const all = (conditions: readonly string[]): string => conditions.join('\n    && ');

class LevelPrinter {
  private readonly rows: Rows;
  private readonly graphs: BandGraphs;
  private readonly profiles: ProfileCode;
  private readonly redoing: Redoing;
  /** The axes along which bands lie. */
  private readonly axes: readonly Axis[];
  private readonly readsMemory: boolean;
  private readonly writesMemory: boolean;
  private readonly fillsRing: boolean;

  constructor(
    private readonly plan: TilePlan,
    private readonly level: Level,
    private readonly prefetches: readonly Parameter[],
  ) {
    const versions = new Set<unknown>(level.versions);
    this.rows = new Rows(plan, level);
    this.graphs = bandGraphsOf(plan.model, level, plan.band);
    this.profiles = printProfiles(plan, level, this.graphs.band.inner);
    this.redoing = printRedoing(plan, level);
    this.axes = plan.march === 2 ? [1, 2] : [1];
    this.readsMemory = level.sources.some(({ version }) => !version.made);
    this.writesMemory = plan.pass.outputs.some(({ version }) => versions.has(version));
    this.fillsRing = level.versions.some((version) => plan.rings.has(version));
  }

  print(): LevelFunction {
    const { pass, lanes, band } = this.plan;
    const isNeeded = this.axes.map((axis) => {
      const name = AXIS_NAMES[axis];
      return `first_${name} + ${band[axis]} > needed->low_${name} && first_${name} < needed->high_${name}`;
    });
    const body = [
      `if (!(${all(isNeeded)})) return;`,
      ...UNPACK_LAUNCH,
      `const int first_x = needed->low_x & -${lanes}, end_x = needed->high_x;`,
      ...this.printInnerStretch(),
      ...this.printPlaceInBlock(),
      ...this.redoing.before,
      `if (${all(this.wholeBandConditions())}) {`,
      ...indent([...this.printWholeBand(), ...this.redoing.afterBand]),
      '}',
      ...this.printRowByRow(),
    ].flatMap((line) => line.split('\n'));
    const passedOn = (type: string, name: string): Parameter => ({
      declaration: `${type}${name}`,
      argument: name,
    });
    const parameters = [
      ...this.rows.parameters.values(),
      ...pass.tables.map((table) =>
        passedOn(`global const ${C_TYPES[table.type]} *restrict `, tableName(pass, table)),
      ),
      ...pass.uniforms.map((node) => passedOn(`${C_TYPES[node.type]} `, uniformName(node))),
      ...this.prefetches,
      ...this.profiles.parameters,
    ];
    return { parameters, body, arrays: this.profiles.arrays };
  }

  /** Where the band lies in the block, and whether loads beyond its rows' ends stay in the buffer. */
  private printPlaceInBlock(): string[] {
    if (!this.readsMemory && !this.writesMemory) return [];
    const { model, band, lanes, march } = this.plan;
    const { low, high } = this.level.reach;
    const held = this.axes.map((axis) => {
      const name = AXIS_NAMES[axis];
      const place = wraps(model, axis)
        ? `unrolled(first_${name}, ${HELD_LOW[axis]}, held_high_${name}, ${sizeName(axis)})`
        : `first_${name}`;
      return `const int held_${name} = ${place};`;
    });
    const start = `(held_y - origin_y) * row_pitch${march === 2 ? ' + (held_z - origin_z) * plane_pitch' : ''}`;
    const isHeld = this.axes.map((axis) => {
      const name = AXIS_NAMES[axis];
      const [first, end] = [-low[axis], band[axis] + high[axis]].map((offset) =>
        plus(`held_${name}`, offset),
      );
      return `${first} >= origin_${name} && ${end} <= held_high_${name}`;
    });
    const isWithinRows = `${plus('first_x', -low[0])} >= held_low_x && ((end_x + ${lanes - 1}) & -${lanes}) + ${high[0]} <= held_high_x`;
    const firstRow = `band_start - ${low[1]} * row_pitch - ${low[2]} * plane_pitch`;
    const lastRow = `band_start + ${band[1] + high[1] - 1} * row_pitch + ${band[2] + high[2] - 1} * plane_pitch`;
    return [
      ...held,
      `const long band_start = ${start};`,
      `const bool is_held = ${all(isHeld)};`,
      `const bool has_room = (${isWithinRows})\n    || can_stray(launch, ${firstRow}, ${lastRow});`,
    ];
  }

  private owns(axis: Axis, first: string, count: number): string {
    const name = AXIS_NAMES[axis];
    return `${first} >= own_low_${name} && ${first} + ${count} <= own_high_${name}`;
  }

  private ownsBand(): string {
    const { band } = this.plan;
    return all(this.axes.map((axis) => this.owns(axis, `first_${AXIS_NAMES[axis]}`, band[axis])));
  }

  private wholeBandConditions(): string[] {
    const { model, band } = this.plan;
    const { low, high } = this.graphs.depth;
    const isInner = this.axes.map((axis) => {
      const place = printPlace(model, axis, `first_${AXIS_NAMES[axis]}`);
      return `${place} >= ${low[axis]} && ${place} <= ${sizeName(axis)} - ${band[axis] + high[axis]}`;
    });
    const isForeign = this.axes.map((axis) => {
      const name = AXIS_NAMES[axis];
      return `first_${name} + ${band[axis]} <= own_low_${name} || first_${name} >= own_high_${name}`;
    });
    const ownership = [`(${this.ownsBand()})`, ...(this.fillsRing ? isForeign : [])];
    return [
      ...isInner,
      ...this.graphs.sourceTests.map((test) => `!${printForRow(this.plan, test)}`),
      ...(this.readsMemory ? ['is_held && has_room'] : []),
      ...(this.writesMemory ? [`(${ownership.join('\n    || ')})`] : []),
    ];
  }

  private printForm(form: Form, { known } = NO_PROFILES): Statements {
    const results = this.graphs[form.span][form.stretch];
    return printVectors(this.plan, results, this.rows.memoryFor(form), known);
  }

  /** The stretch of a row that needs no boundary code along x, and whose vectors are stored whole. */
  private printInnerStretch(): string[] {
    const { lanes } = this.plan;
    const { low, high } = this.graphs.depth;
    const [from, to] = this.writesMemory ? ['own_low_x', 'own_high_x'] : ['first_x', 'end_x'];
    return [
      `const int inner_low = (max(${from}, ${plus('max(held_low_x, 0)', low[0])}) + ${lanes - 1}) & -${lanes};`,
      `const int inner_high = min(${to}, ${plus('min(held_high_x, NX)', -high[0])}) & -${lanes};`,
    ];
  }

  /** One loop serves both ends of the row, so that their code is printed once. */
  private printAlongX(span: Span): { lines: string[]; lacksRegisters: boolean } {
    const { lanes } = this.plan;
    const prefetches = this.prefetches.map(
      (_, index) => `PREFETCH(ahead${index} + (x - origin_x));`,
    );
    const inner = this.printForm(
      { span, stretch: 'inner' },
      span === 'band' ? this.profiles : NO_PROFILES,
    );
    const { atVector = [], atEdge = [] } = span === 'row' ? this.redoing : {};
    const body = [...atVector, ...prefetches, ...inner.vectors];
    const edge = this.printForm({ span, stretch: 'edge' });
    const pointers = this.rows.takePointers();
    const lines = [
      ...pointers,
      `for (int x = first_x; x < end_x; x += ${lanes}) {`,
      '  if (x == inner_low) {',
      ...indent(indent(inner.scalars)),
      `    for (; x < inner_high; x += ${lanes}) {`,
      ...indent(indent(indent(body))),
      '    }',
      '    if (x >= end_x) break;',
      '  }',
      ...indent([...atEdge, ...edge.scalars, ...edge.vectors]),
      '}',
    ];
    // Known pitches spare all but one pointer into each buffer.
    const spared = pointers.length - this.rows.parameters.size;
    const spilled = Math.min(spared, pointers.length + prefetches.length - POINTER_REGISTERS);
    return { lines, lacksRegisters: spilled >= body.length * COSTLY_SHARE };
  }

  /**
   * Each row of a buffer needs a pointer of its own, unless the pitches are constants. So this prints
   * a loop again for each layout that is likely.
   */
  private withKnownPitches(loop: readonly string[]): string[] {
    const { model, likelyLayouts } = this.plan;
    if (likelyLayouts.length === 0) return [...loop];
    const known = likelyLayouts.flatMap(({ rowPitch, planePitch }, index) => {
      const matches = [
        `row_pitch == ${rowPitch}`,
        ...(model.rank === 3 ? [`plane_pitch == ${planePitch}`] : []),
      ];
      return [
        `${index > 0 ? '} else ' : ''}if (${matches.join(' && ')}) {`,
        `  const long row_pitch = ${rowPitch}, plane_pitch = ${planePitch};`,
        ...indent(loop),
      ];
    });
    return [...known, '} else {', ...indent(loop), '}'];
  }

  private printWholeBand(): string[] {
    const { lines, lacksRegisters } = this.printAlongX('band');
    return [
      'const int y = first_y, z = first_z;',
      ...this.profiles.refresh,
      ...(this.writesMemory
        ? [`const bool is_own = ${this.fillsRing ? this.ownsBand() : 'true'};`]
        : []),
      ...(lacksRegisters && this.readsMemory ? this.withKnownPitches(lines) : lines),
    ];
  }

  private printRowByRow(): string[] {
    const { band } = this.plan;
    const isOwn = this.axes.map((axis) => this.owns(axis, AXIS_NAMES[axis], 1));
    const row = [
      ...this.redoing.atRow,
      ...(this.writesMemory ? [`const bool is_own = ${all(isOwn)};`] : []),
      ...this.printAlongX('row').lines,
    ];
    return ([1, 2] as const).reduce((body, axis) => {
      const name = AXIS_NAMES[axis];
      const first = `max(first_${name}, needed->low_${name})`;
      const end = `min(first_${name} + ${band[axis]}, needed->high_${name})`;
      return [
        '#pragma nounroll',
        `for (int ${name} = ${first}; ${name} < ${end}; ${name}++) {`,
        ...indent(body),
        '}',
      ];
    }, row);
  }
}

/** @param prefetches Rows to fetch into the cache meanwhile, named `ahead0` and so on. */
export function printLevel(
  plan: TilePlan,
  level: Level,
  prefetches: readonly Parameter[],
): LevelFunction {
  return new LevelPrinter(plan, level, prefetches).print();
}
