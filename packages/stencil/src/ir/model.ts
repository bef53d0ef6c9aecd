/**
 * A stencil after analysis: the contract between the language and everything that runs it. Its graphs
 * hold no param's value: what follows from params is a uniform, which kernels take as an argument.
 */
import type { Clock } from './clock.js';
import type { Node, Table } from './graph/node.js';
import type { PointSet } from './points.js';
import type { Guards } from './rules.js';
import type { Solve } from './solve/system.js';
import type { PerAxis, Reach, Region, Vector } from './space.js';

export type FieldType = 'f32' | 'f64' | 'i32' | 'u32' | 'i16' | 'u16' | 'i8' | 'u8';

/** The type that a field's reads and new values have in a graph. */
export function valueTypeOf(type: FieldType): 'f32' | 'f64' | 'i32' | 'u32' {
  return type === 'f32' || type === 'f64' || type === 'u32' ? type : 'i32';
}

export function bytesOf(type: FieldType): number {
  return Number(type.slice(1)) / 8;
}

/** What lies beyond one face. Its graphs have the field's value type, and read no field. */
export type FaceRule =
  | { readonly rule: 'wrap' | 'nearest' | 'mirror' }
  /** With `rise`, a cell's image is `value + rise`, taken at the outside cell. */
  | { readonly rule: 'reflect'; readonly rise?: Node }
  /** With `about`, a cell's image is `(about + about) - value`, taken at the outside cell. */
  | { readonly rule: 'odd' | 'odd-mirror'; readonly about?: Node }
  | { readonly rule: 'value'; readonly value: Node }
  /** Reads as `nearest`. The stages' graphs already keep the outer `layers` as they are. */
  | { readonly rule: 'fixed'; readonly layers: number };

export type Faces = readonly [low: FaceRule, high: FaceRule];

/** One number per cell. Each component of a field with components is one of these. */
export interface Field {
  /** As the user wrote it, and the same for all its components. */
  readonly name: string;
  readonly component?: { readonly index: number; readonly count: number };
  readonly type: FieldType;
  /** `nearest` where the user needed to state nothing. */
  readonly boundary: PerAxis<Faces>;
  /** May read earlier fields at offset 0. Rounded and saturated like a stage's value. */
  readonly init: Node;
  /** Of `init`. See {@link Guards}. */
  readonly guard?: Node | undefined;
  readonly inputRequired: boolean;
  /** An `f32` field whose values are rounded to 16 bits, and stored so. */
  readonly isHalf?: boolean;
  /** How many layers at each face it lives in. Elsewhere it is 0. */
  readonly within?: Reach | undefined;
  /** Where its buffers hold only those layers. The plan decides that. */
  readonly packing?: Packing | undefined;
  /** No part of the run's state: it may start from its `init` at any step. */
  readonly isHidden?: boolean;
}

/** The type of the elements in a field's buffers. */
export const cellTypeOf = ({ type, isHalf }: Field): FieldType => (isHalf ? 'u16' : type);

/** Boxes of a grid, one after another in a buffer, each with no gaps. */
export interface Packing {
  readonly parts: readonly { readonly region: Region; readonly offset: number }[];
  readonly length: number;
  /** What they leave out. */
  readonly core: Region;
}

/** As users name it: `u`, or `f[2]` for a component. */
export function labelOf({ name, component }: Field): string {
  return component ? `${name}[${component.index}]` : name;
}

/** None, or the one that the rule has. */
export function expressionOf(face: FaceRule): Node[] {
  if (face.rule === 'value') return [face.value];
  if (face.rule === 'reflect') return face.rise ? [face.rise] : [];
  return 'about' in face && face.about ? [face.about] : [];
}

/** The expressions in a field's boundary rules. */
export const outsideValuesOf = ({ boundary }: Field): Node[] =>
  boundary.flat().flatMap(expressionOf);

export interface Update {
  readonly field: number;
  /** Complete: rounded, saturated to the field's range, and with its fixed layers kept. */
  readonly value: Node;
}

/** New values for some fields, all from the grid as it was before. */
export interface Stage {
  readonly kind: 'stage';
  readonly updates: readonly Update[];
  /**
   * Makes it a stage of sources. It changes only the cells around these points, each once for every
   * point that has a weight there, in order. It reads no neighbours.
   */
  readonly points?: readonly PointSet[];
  /** Where sources ride in it: the stage as it was without them, and theirs. The plan decides that. */
  readonly parts?: readonly [Stage, Stage];
  /** Its values, but for a guard's, are rates of change. The `integrators` pass leaves no such stage. */
  readonly givesRates?: boolean;
}

/** Of a phase's stages, through all its loops. */
export function stageUpdatesIn(phase: Phase): readonly Update[] {
  if (phase.kind === 'loop') return phase.body.flatMap(stageUpdatesIn);
  return phase.kind === 'stage' ? phase.updates : [];
}

/** As they were before any sources were made to ride. */
export const partsOfStages = (stages: readonly Stage[]): Stage[] =>
  stages.flatMap((stage) => stage.parts ?? [stage]);

export interface Monitor {
  readonly name: string;
  readonly reduction: 'sum' | 'min' | 'max';
  /** Of type `real`, or `i32` or `u32`. */
  readonly value: Node;
  readonly guard?: Node | undefined;
}

/** Rounds of the same phases, cut short by a condition on monitors: the run, or an inner loop. */
export interface Loop {
  readonly kind: 'loop';
  readonly rounds: number;
  readonly body: readonly Phase[];
  /** Their `current` nodes see the grid after the round, and their `read` nodes that before it. */
  readonly monitors: readonly Monitor[];
  /** Monitors are taken when the count of rounds done is a multiple of this, and after the last. */
  readonly every?: number;
  /** A `bool` of monitors, scalars and the step, which the host can evaluate. */
  readonly until?: Node;
  readonly untilGuard?: Node | undefined;
  /** Makes its rounds the attempts at one step, as many as it takes. This is `dt` for the next. */
  readonly retry?: Node | undefined;
}

/** A chunk kernel written by hand, for the one `f32` field. */
export interface HandWritten {
  readonly kind: 'handWritten';
  readonly file: string;
  readonly name: string;
  readonly halo: number;
}

export type Phase = Stage | Loop | HandWritten | Solve;

/** A number that the host knows, and that is the same for every cell. */
export interface Uniform {
  /** As kernels see it. */
  readonly type: 'i32' | 'u32' | 'f32' | 'f64';
  /** A fixed graph. A scalar only starts from it. */
  readonly value: Node;
}

/** A double that the host updates after each step, and that kernels take as a `real` uniform. */
export interface Scalar {
  readonly name: string;
  /** Otherwise it starts from `next` of the monitors on the starting grid. */
  readonly hasInit: boolean;
  /** Of monitors, scalars and the step just done. Those monitors are taken at every step. */
  readonly next: Node;
  /** Its value for the step to come, whenever a run starts or its params change. */
  readonly plan?: Node | undefined;
  /** Its `next` gives the same after a run of steps as after each, so they may be fused. */
  readonly isSteady?: boolean;
  /** Users are not shown it. */
  readonly isHidden?: boolean;
  readonly guard?: Node | undefined;
}

export interface Probe {
  readonly name: string;
  /** A `real`, whose `read` nodes see the grid after the step. */
  readonly value: Node;
  readonly guard?: Node | undefined;
  readonly points: PointSet;
  /** Takes the first value other than 0 among a point's cells, and not their weighted sum. */
  readonly isGuard?: boolean;
  readonly every: number;
}

/** How fields slide along the last axis within their buffers as they are updated, in planes. */
export interface Slide {
  readonly gap: number;
  /** The furthest that a launch may look. */
  readonly reach: number;
  /** Where that axis wraps: room for results that wait while the cells that they replace are needed. */
  readonly waiting: number;
}

/** What the way back of a gradient undoes. */
export interface Reversed {
  readonly forward: Model;
  /** Where scalars follow monitors. */
  readonly chain: Chain | undefined;
}

/** The chain rule from step to step: from the scalars' cotangents to those of the monitors and scalars before. */
export interface Chain {
  /** Of the cells' shares in a scalar's cotangent, each named by that one's index. */
  readonly sums: readonly Monitor[];
  /** Count the cells that share an extreme's cotangent, each named as that is. */
  readonly ties: readonly Monitor[];
  /** The monitors, and the uniform in which cells find each one's cotangent. */
  readonly seeds: readonly { readonly name: string; readonly seed: number }[];
  /**
   * For each scalar, the first of some uniforms: whether it was assigned, and then its slope by each
   * scalar and by each of those monitors.
   */
  readonly slopes: readonly number[];
  /** Doubles on the device, for the scalars and then those monitors. */
  readonly cotangents: Table;
}

export interface Model {
  readonly name: string;
  readonly rank: 1 | 2 | 3;
  /** With any padding. A missing axis has size 1. */
  readonly shape: Vector;
  /** Cells added at each face. Inputs are extended into them by `nearest`; outputs leave them out. */
  readonly padding: { readonly low: Vector; readonly high: Vector };
  /** `dx`, `dy` and `dz`, where an input, the stencil or the run states them. */
  readonly spacing: PerAxis<number | undefined>;
  /** The letters of the axes along which cells are reversed on their way in and out. */
  readonly reversed: string;
  readonly real: 'f32' | 'f64';
  readonly fields: readonly Field[];
  readonly scalars: readonly Scalar[];
  /** The first ones are the scalars. */
  readonly uniforms: readonly Uniform[];
  /** Those that a run may set. */
  readonly params: readonly string[];
  /** What the program's structure assumes of params: fixed `bool`s, such as that a radius is 3. */
  readonly assumptions: readonly Node[];
  /** Those of them that give a value to the code itself, rather than to a proof about it. */
  readonly builtIn: readonly Node[];
  /** It has the way back of a gradient, which keeps earlier steps on the devices. */
  readonly reverses?: Reversed;
  /** Its kernels find the scalars on the device, which may halt them. The plan decides that. */
  readonly isSteered?: boolean;
  /** Its fields are updated in place, and have no spares. The plan decides that. */
  readonly slide?: Slide | undefined;
  /** How many grids of a batch lie side by side, each with uniforms of its own. */
  readonly members: number;
  /** The uniform that is 0 for a member that rests while others go on, if any can. */
  readonly mask?: number;
  readonly probes: readonly Probe[];
  /** One round is one step. */
  readonly run: Loop;
  /** The fields that are sampled at any distance, so that the grid cannot be cut. */
  readonly unbounded?: readonly string[];
  readonly clock?: Clock | undefined;
  /** The param `dt`, as a fixed graph. With no clock, records take it for the time of a step. */
  readonly paramDt?: Node | undefined;
  /** What its operators and integrators have become, in words. */
  readonly derivations?: readonly string[];
  readonly guards?: Guards;
  /**
   * All that decides the answer but the number of steps, as text by the user's own key, such as
   * `params.dt`. A checkpoint stores it, to name what differs on resuming.
   */
  readonly identity: Readonly<Record<string, string>>;
}
