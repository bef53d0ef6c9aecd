/** A random stencil as data, which both its definition and its reference loop are made from. */
import type { ElementType } from '@halocline/grid';

export type Place = readonly [x: number, y: number, z: number];

/** What an expression can see of one cell. */
export interface Surroundings {
  readonly place: Place;
  readonly step: number;
  /** The value of the scalar `gain`. */
  readonly gain: number;
  read(field: FieldSketch, offset: Place): number;
  /** In a monitor, a cell after the step. */
  current(field: FieldSketch, offset: Place): number;
}

/** An expression twice over: in OpenCL C, and in JavaScript. */
export interface Term {
  readonly text: string;
  value(cell: Surroundings): number;
}

export type FaceSketch =
  | { readonly rule: 'wrap' | 'nearest' | 'reflect' | 'mirror' }
  | { readonly rule: 'odd' | 'odd-mirror'; readonly about?: Term | undefined }
  | { readonly rule: 'value'; readonly value: Term }
  | { readonly rule: 'fixed'; readonly layers?: number | undefined };

export interface FieldSketch {
  readonly name: string;
  readonly type: ElementType;
  /** Low and high, for each of the grid's axes. */
  readonly faces: readonly (readonly [FaceSketch, FaceSketch])[];
  /** Where absent, the field has an input. */
  readonly init?: Term | undefined;
  /** The largest offset at which any stage reads it, along each axis. */
  readonly reach: number[];
}

export type StageSketch = readonly { readonly field: FieldSketch; readonly value: Term }[];

export type PhaseSketch =
  StageSketch | { readonly repeat: number; readonly stages: readonly StageSketch[] };

export interface MonitorSketch {
  readonly name: string;
  readonly reduction: 'sum' | 'min' | 'max';
  readonly value: Term;
}

export interface Sketch {
  readonly shape: readonly number[];
  readonly steps: number;
  readonly fields: readonly FieldSketch[];
  readonly phases: readonly PhaseSketch[];
  readonly monitors: readonly MonitorSketch[];
  readonly every?: number | undefined;
  /** With it, `gain` starts as 1, and after each step is `1 / (1 + fabs(MONITOR) / 8)`. */
  readonly steering?: MonitorSketch | undefined;
  readonly source?: {
    readonly field: FieldSketch;
    readonly at: Place;
    readonly add: Term;
    /** It is one of a set of points, which are data to the kernels. */
    readonly isListed: boolean;
  };
  /** It is called `probe`. */
  readonly probe?: { readonly value: Term; readonly at: Place; readonly every: number };
}

export function isReal({ type }: Pick<FieldSketch, 'type'>): boolean {
  return type.startsWith('f');
}
