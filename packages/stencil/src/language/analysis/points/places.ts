/** Where a stencil says that its sources and probes lie, in cells. */
import { constant, operation, valueOf } from '../../../ir/graph/build.js';
import type { Node } from '../../../ir/graph/node.js';
import { AXES, AXIS_NAMES, perAxis, type Axis, type PerAxis } from '../../../ir/space.js';
import type { Placement, Point } from '../../file/definition.js';
import type { Site } from '../../file/site.js';
import { counted, suggest } from '../../file/wording.js';
import { add, like, multiply, subtract } from '../../lower/lane-functions.js';
import type { Bindings } from '../bindings.js';
import { SPACING_NAMES } from '../constants.js';
import type { Context } from '../context.js';
import { ON_CELL, RADIUS } from './weights.js';

const MOST_POINTS = 1_000_000;

/** Positions come from files of floats, and are rounded on their way to cells. */
const POSITION_SLACK = 1e-4;

const UNTURNED = [1, 0, 0, 0, 1, 0, 0, 0, 1];

type Unit = 'at' | 'position';

/** Tools for images list a point's coordinates as z, y, x, and say so in the heading. */
function checkColumnOrder(table: string, columns: readonly string[], site: Site): void {
  const letters = columns.flatMap((name) => /^[xyz](?![a-z])/.exec(name.toLowerCase()) ?? []);
  if (`${letters}` === `${letters.toSorted()}`) return;
  throw site.error(
    `the columns of ${table} are headed ${columns.join(', ')}, but a point is x first`,
    `Put them in the order ${letters.toSorted().join(', ')}, or pick them so, as in FILE:${columns.toSorted().join()}.`,
  );
}

/** What places a `position`, as a run's identity has it. */
export function frameIdentityOf(
  { stencil }: Context,
  { origin, direction }: Bindings,
): Record<string, string> {
  const { sources = [], probes = {} } = stencil.definition;
  if (![...sources, ...Object.values(probes)].some((stated) => 'position' in stated)) return {};
  return {
    ...(origin?.some(Boolean) && { origin: AXES.map((axis) => origin[axis] ?? 0).join(', ') }),
    ...(direction && `${direction}` !== `${UNTURNED}` && { direction: direction.join(', ') }),
  };
}

export class Places {
  constructor(
    private readonly context: Context,
    private readonly bindings: Bindings,
  ) {}

  radiusOf({ weights }: Placement): number {
    const { order } = this.context.grid;
    return RADIUS[weights ?? (order > 2 ? 'sinc' : 'linear')];
  }

  /** Of a lone point, as fixed `f64` graphs. @param name Tells it from the stencil's others. */
  live(name: string, stated: Placement, site: Site): PerAxis<Node> | undefined {
    if ('from' in stated) return undefined;
    const [unit, point] =
      'at' in stated ? (['at', stated.at] as const) : (['position', stated.position] as const);
    return typeof point === 'string' ? undefined : this.pointOf(name, point, unit, site.at(unit));
  }

  /** x, y and z of each point. They are data to the kernels, so others need no build either. */
  all(stated: Placement, site: Site): Float64Array {
    if (!('from' in stated)) {
      const lone = this.live('', stated, site);
      if (lone) return Float64Array.from(this.pinned(lone));
      const unit = 'at' in stated ? 'at' : 'position';
      return this.fromTable(
        ('at' in stated ? stated.at : stated.position) as string,
        unit,
        site.at(unit),
      );
    }
    const [from, to] = (['from', 'to'] as const).map((end) =>
      this.pinned(this.pointOf('', stated[end], 'at', site.at(end))),
    );
    const count = this.context.constants.wholeNumber(
      stated.count,
      site.at('count'),
      1,
      MOST_POINTS,
    );
    return Float64Array.from({ length: 3 * count }, (_, index) => {
      const [first, last] = [from![index % 3]!, to![index % 3]!];
      return first + ((last - first) * Math.floor(index / 3)) / Math.max(count - 1, 1);
    });
  }

  private pinned(nodes: readonly Node[]): number[] {
    return this.context.globals.findings.assumptions
      .pinAll(nodes)
      .map((node) => Number(valueOf(node)));
  }

  private checkRank(length: number, subject: string, site: Site): void {
    const { domain } = this.context;
    if (length === domain.rank) return;
    if (!domain.readRank || domain.takesAnyRank)
      domain.refusedRank = length <= 3 ? length : undefined;
    throw site.error(
      `${subject} has ${counted(length, 'coordinate')}, but the grid has ${counted(domain.rank, 'axis', 'axes')}`,
    );
  }

  private limitsOf(axis: Axis): [least: number, most: number] {
    const { padding, domain } = this.context;
    return [-padding.low[axis], domain.size[axis] - 1 + padding.high[axis]];
  }

  private outside(axis: Axis, cell: number, unit: Unit, site: Site, whose = ''): Error {
    const [least, most] = this.limitsOf(axis);
    const letter = AXIS_NAMES[axis];
    return unit === 'at'
      ? site.error(
          `${letter} = ${cell}${whose} is outside the grid`,
          `Its cells are at ${least} to ${most}. Places count cells; for lengths, write position in place of at.`,
        )
      : site.error(
          `this position${whose} is outside the grid, at the cell ${letter} = ${cell} of ${least} to ${most}`,
          `The first cell lies at (${AXES.slice(0, this.context.domain.rank)
            .map((each) => this.bindings.origin?.[each] ?? 0)
            .join(', ')}).`,
        );
  }

  /** The cell's place along one axis is `offset + slopes · (position - origin) / spacing`. */
  private frameOf(axis: Axis): { slopes: number[]; offset: number; spacing: Node } {
    const { bindings, context } = this;
    const { direction = UNTURNED, reversed = '' } = bindings;
    const isReversed = reversed.includes(AXIS_NAMES[axis]);
    context.globals.findings.used.add(SPACING_NAMES[axis]);
    return {
      slopes: AXES.slice(0, context.domain.rank).map(
        (row) => (isReversed ? -1 : 1) * direction[3 * row + axis]!,
      ),
      offset: isReversed ? context.domain.size[axis] - 1 : 0,
      spacing: context.constants.globals.constants.get(SPACING_NAMES[axis]) ?? constant('f64', 1),
    };
  }

  private pointOf(name: string, point: Point, unit: Unit, site: Site): PerAxis<Node> {
    const { constants, domain } = this.context;
    this.checkRank(point.length, 'this point', site);
    // A place such as nx / 2 is meant to be a whole cell.
    const stated = point.map((part, axis) =>
      typeof part === 'number' && !name
        ? constant('f64', part)
        : constants.live(
            `${name} ${AXIS_NAMES[axis]}`,
            part,
            site.at(axis),
            unit === 'at' ? 'place' : 'real',
          ),
    );
    const inCells = (axis: Axis): Node => {
      const { slopes, offset, spacing } = this.frameOf(axis);
      const distance = stated
        .map((part, row) =>
          multiply(
            subtract(part, like(part, this.bindings.origin?.[row] ?? 0)),
            like(part, slopes[row]!),
          ),
        )
        .reduce((sum, term) => add(sum, term));
      return add(operation('divide', distance, spacing), like(distance, offset));
    };
    return perAxis((axis) => {
      if (axis >= domain.rank) return constant('f64', 0);
      const value = unit === 'at' ? stated[axis]! : inCells(axis);
      const [least, most] = this.limitsOf(axis);
      if (constants.liesBetween(value, least - ON_CELL, most + ON_CELL)) return value;
      if (domain.isAssumed && unit === 'position') return constant('f64', 0);
      throw this.outside(axis, constants.peek(value), unit, site.at(axis));
    });
  }

  private fromTable(name: string, unit: Unit, site: Site): Float64Array {
    const { constants, domain } = this.context;
    const { tables } = constants.globals;
    const found = tables.get(name);
    if (!found)
      throw site.error(
        `there is no table ${name}`,
        `Give a point, as in [20, 24]. ${suggest(name, [...tables.keys()], 'tables')}`,
      );
    const { rank } = domain;
    const { values } = found.table;
    const [columns = 1, ...rest] = found.shape;
    if (rest.length > 1)
      throw site.error(
        `${name} has ${found.shape.length} axes`,
        'Give it a row for each point, x first.',
      );
    if (rest.length > 0 || rank > 1) this.checkRank(columns, `each row of ${name}`, site);
    checkColumnOrder(name, this.bindings.tables?.get(name)?.columns ?? [], site);
    const count = values.length / rank;
    if (count > MOST_POINTS)
      throw site.error(`${name} has ${count} points, and the limit is ${MOST_POINTS}`);

    const places = new Float64Array(3 * count);
    for (const axis of AXES.slice(0, rank)) {
      const frame = unit === 'position' && this.frameOf(axis);
      const [spacing = 1] = frame ? this.pinned([frame.spacing]) : [];
      const [least, most] = this.limitsOf(axis);
      const slack = frame ? POSITION_SLACK : ON_CELL;
      for (let point = 0; point < count; point++) {
        const far = (sum: number, slope: number, row: number): number =>
          sum + slope * (values[point * rank + row]! - (this.bindings.origin?.[row] ?? 0));
        const cell = frame
          ? frame.offset + frame.slopes.reduce(far, 0) / spacing
          : values[point * rank + axis]!;
        const isInside = cell >= least - slack && cell <= most + slack;
        if (!isInside && (!domain.isAssumed || Number.isNaN(cell))) {
          throw this.outside(axis, cell, unit, site, `, in row ${point} of ${name},`);
        }
        places[3 * point + axis] = Math.max(least, Math.min(cell, most));
      }
    }
    return places;
  }
}
