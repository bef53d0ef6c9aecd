/** One level's parts on one device. */
import type { DeviceBuffer } from '@halocline/core';
import type { ProgramName } from '../../codegen/solve/programs.js';
import { wholeRegion } from '../../ir/region.js';
import { AXIS_NAMES, perAxis, type Region, type Vector } from '../../ir/space.js';
import { partCount, type Cuts } from '../../plan/cuts.js';
import { decompositionOf } from '../../plan/in-core/decomposition.js';
import { routesOf } from '../../plan/in-core/routes.js';
import type { Layout } from '../../plan/layout.js';
import {
  cutAxesOf,
  LEAST_HALO,
  paddedLayoutOf,
  skippedOf,
  type Level,
} from '../../plan/solve/levels.js';
import { ship, type Shipment } from './halos.js';
import type { Argument, Call, Descriptor, SolverKernels } from './kernels.js';
import type { Team } from './team.js';

/** A vector or a matrix: a buffer for each part. */
export type Buffers = readonly DeviceBuffer[];

export interface GridPart {
  readonly own: Region;
  readonly layout: Layout;
  /** Of one plane of a matrix, without the rows that are skipped. */
  readonly matrix: Layout;
  readonly descriptor: Descriptor;
}

const shifted = (layout: Layout, by: number): Layout => ({
  ...layout,
  origin: [layout.origin[0] - by, layout.origin[1], layout.origin[2]],
});

export function describeLevel(
  level: Level,
  own: Region,
  layout: Layout,
  matrix = layout,
): Descriptor {
  const [isCut, skipped] = [cutAxesOf(level), skippedOf(level)];
  const vectors: Record<string, Vector> = {
    size: level.shape,
    ...own,
    turn: perAxis((axis) => (isCut[axis] ? 0 : level.shape[axis])),
    wraps: perAxis((axis) => Number(level.wraps[axis])),
    ratio: level.ratio,
    margin: perAxis((axis) => (skipped[axis] > 0 ? level.margins[axis] : 0)),
    skipped,
    origin: layout.origin,
  };
  const members = Object.entries(vectors).flatMap(([name, vector]) =>
    AXIS_NAMES.map((axis, index) => [`${name}_${axis}`, vector[index]!]),
  );
  return {
    ...Object.fromEntries(members),
    row_pitch: layout.rowPitch,
    plane_pitch: layout.planePitch,
    matrix_origin_x: matrix.origin[0],
    matrix_plane_pitch: matrix.planePitch,
    matrix_length: matrix.length,
  };
}

export interface GridOptions {
  /** How far its matrix reaches. */
  readonly reach: Vector;
  /** Whether the devices share its parts. Otherwise each holds the one that there is. */
  readonly isShared: boolean;
  /** Where its cells start, in buffers that other levels share. */
  readonly offsets?: { readonly vector: number; readonly matrix: number };
}

export class Grid {
  readonly parts: readonly GridPart[];
  readonly isShared: boolean;
  readonly skipped: Vector;
  private readonly halos: { readonly vector: Shipment; readonly matrix: Shipment } | undefined;
  private readonly calls = new Map<string, Call[]>();
  private readonly buffers: DeviceBuffer[] = [];

  constructor(
    readonly kernels: SolverKernels,
    readonly team: Team,
    readonly level: Level,
    { reach, isShared, offsets }: GridOptions,
  ) {
    const { shape, cuts } = level;
    const [isCut, skipped] = [cutAxesOf(level), skippedOf(level)];
    const stored = (places: Vector): Vector => perAxis((axis) => places[axis] - skipped[axis]);
    const regions = isShared
      ? decompositionOf(cuts, team.size)
          .partsOf(team.rank)
          .map(({ region }) => region)
      : [wholeRegion(shape)];
    this.isShared = isShared;
    this.skipped = skipped;
    this.parts = regions.map((own) => {
      const layout = shifted(paddedLayoutOf(own, isCut, reach), offsets?.vector ?? 0);
      const rows = paddedLayoutOf({ low: own.low, high: stored(own.high) }, isCut, reach);
      const matrix = shifted(rows, offsets?.matrix ?? 0);
      return { own, layout, matrix, descriptor: describeLevel(level, own, layout, matrix) };
    });
    if (partCount(cuts) === 1) return;

    const overhangs = perAxis((axis) => isCut[axis] && level.wraps[axis]);
    const shipmentOf = (edges: Cuts, least: number, key: 'layout' | 'matrix'): Shipment => {
      const halo = perAxis((axis) => (isCut[axis] ? Math.max(least, reach[axis]) : 0));
      const domain = { shape: perAxis((axis) => edges[axis].at(-1)!), overhangs };
      const routes = routesOf(decompositionOf(edges, team.size), domain, team.rank, {
        low: halo,
        high: halo,
      });
      return { ...routes, layouts: this.parts.map((part) => part[key]) };
    };
    const storedCuts = perAxis((axis) => (isCut[axis] ? cuts[axis] : [0, stored(shape)[axis]]));
    this.halos = {
      vector: shipmentOf(cuts, 1, 'layout'),
      matrix: shipmentOf(storedCuts, LEAST_HALO, 'matrix'),
    };
  }

  newVector(type?: Int32ArrayConstructor): Buffers {
    return this.owned(this.parts.map(({ layout }) => this.kernels.allocate(layout.length, type)));
  }

  newMatrix(planes: number): Buffers {
    return this.owned(
      this.parts.map(({ matrix }) => this.kernels.allocate(planes * matrix.length)),
    );
  }

  /** Launches a kernel on each part. A list gives each part an argument of its own. */
  run(
    program: ProgramName,
    name: string,
    ...args: readonly (Argument | readonly Argument[])[]
  ): void {
    const { parts, kernels } = this;
    const key = program + name;
    if (!this.calls.has(key)) {
      this.calls.set(
        key,
        parts.map(({ descriptor }) => kernels.callOf(program, name, descriptor)),
      );
    }
    this.calls.get(key)!.forEach((call, index) => {
      const own = args.map((arg) => (Array.isArray(arg) ? arg[index] : arg));
      call.launch([parts[index]!.descriptor, ...own]);
    });
  }

  /** Fills the halos. */
  exchange(vector: Buffers): Promise<void> | undefined {
    return this.halos && ship(this.kernels, this.team, this.halos.vector, vector);
  }

  exchangeMatrix(matrix: Buffers, planes: number): Promise<void> | undefined {
    return this.halos && ship(this.kernels, this.team, this.halos.matrix, matrix, planes);
  }

  close(): void {
    for (const buffer of this.buffers.splice(0)) buffer.close();
  }

  private owned(buffers: Buffers): Buffers {
    this.buffers.push(...buffers);
    return buffers;
  }
}
