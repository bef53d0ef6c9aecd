/** What the page and its workers tell each other. */
import type { Colormap, ElementType, GridMetadata } from '@halocline/grid';
import type { Preview } from '@halocline/stencil/internal';
import type { DrawOptions } from '@halocline/webgpu';

export type Params = Readonly<Record<string, number | string>>;

/** A decoded file. Its cells are a blob, which passes between threads with no copy. */
export interface Input {
  readonly id: string;
  readonly path: string;
  /** The field or table that it fills. By default the first field. */
  readonly target?: string | undefined;
  readonly shape: readonly number[];
  readonly type: ElementType;
  readonly metadata: GridMetadata;
  readonly cells: Blob;
}

/** All that decides what is computed. */
export interface Version {
  readonly text: string;
  readonly file: string;
  readonly params: Params;
  readonly shape?: readonly number[] | undefined;
  readonly steps?: number | undefined;
  readonly inputs: readonly Input[];
}

/** A mistake or a warning. Its place counts from 1. */
export interface Problem {
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly place?: { readonly line: number; readonly column: number; readonly length: number };
}

/** What the text of a stencil declares, whether or not its code is right. */
export interface Outline {
  readonly fields: readonly string[];
  /** The fields that need an input. */
  readonly required: readonly string[];
  readonly tables: readonly string[];
  /** The tables that list no values, and so need an input. */
  readonly files: readonly { readonly table: string; readonly path: string | undefined }[];
  /** Each param's value as it is written. */
  readonly params: Params;
  readonly integers: readonly string[];
  /** Whether a condition ends the run, so that `steps` is only a cap. */
  readonly endsItself: boolean;
  readonly hasTime: boolean;
}

export interface Verdict {
  readonly problems: readonly Problem[];
  readonly outline?: Outline | undefined;
  /** Absent if there is a mistake. */
  readonly preview?: Preview;
  /** The values that were set and still hold. */
  readonly params: Params;
}

/** The brush's way between two places, which count cells from the grid's corner. */
export interface Stroke {
  readonly field: string;
  readonly from: readonly number[];
  readonly to: readonly number[];
  readonly radius: number;
  readonly value: number;
}

export interface Scale {
  readonly low: number;
  readonly high: number;
  readonly colormap: Colormap;
}

/** The user's choices, each of which is otherwise made from the values. */
export type ScaleChoice = { readonly [Key in keyof Scale]?: Scale[Key] | undefined };

export interface Picture extends Pick<DrawOptions, 'slice' | 'volume'> {
  readonly width: number;
  readonly height: number;
}

export interface FrameRequest {
  /** What `load` gave. There is no frame of a version that has been replaced. */
  readonly build: number;
  readonly restart: boolean;
  readonly strokes: readonly Stroke[];
  readonly steps: number;
  /** As in `u` or `f[2]`. */
  readonly field: string;
  readonly scale: ScaleChoice;
  /** With none, the frame has the field's values as a `line`. */
  readonly pictures: readonly Picture[];
  readonly cell: readonly number[] | undefined;
  readonly wantsProbes: boolean;
}

/** A probe's latest rows: the values of a few points, or a picture of many. */
export interface ProbeRecord {
  readonly name: string;
  readonly points: number;
  readonly steps: readonly number[];
  readonly traces: readonly (readonly number[])[];
  readonly gather?: { readonly image: ImageData; readonly scale: Scale };
}

export interface Frame {
  readonly step: number;
  /** Of the monitors and scalars, if steps were taken. */
  readonly readings: Readonly<Record<string, number>>;
  /** Of a stencil with `time`, once steps have been taken. */
  readonly time: number | undefined;
  /** What in the stencil has ended the run. */
  readonly ending: 'until' | 'time' | undefined;
  /** What stopped the steps. The picture shows the field as they left it. */
  readonly failure: Error | undefined;
  readonly scale: Scale;
  readonly greatest: number;
  readonly images: readonly ImageBitmap[];
  readonly line: ArrayLike<number> | undefined;
  readonly value: number | undefined;
  readonly probes: readonly ProbeRecord[] | undefined;
  readonly milliseconds: { readonly stepping: number; readonly drawing: number };
}
