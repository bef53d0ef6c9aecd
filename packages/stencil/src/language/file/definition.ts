/** A stencil as its author states it: the stencil file's keys, as types. */
import type { ElementType } from '@halocline/grid';

/** A number, or an OpenCL C expression such as `"0.5 * dt"`. */
export type Expression = number | string;

/** One value for each axis of the grid: by name, or as a list with x first. */
export type AxisValues =
  { readonly x: number; readonly y?: number; readonly z?: number } | readonly number[];

/** Something stated face by face. A face overrides its axis, which overrides `default`. */
export type ByFace<Setting> = {
  readonly [Key in 'default' | `${'x' | 'y' | 'z'}${'' | '-' | '+'}`]?: Setting;
};

/** What lies beyond a face of the grid. A bare number is short for `{ value }`. */
export type BoundaryRule =
  | 'wrap'
  | 'periodic'
  | 'nearest'
  | 'zero-gradient'
  | 'outflow'
  | 'reflect'
  | 'mirror'
  | 'odd'
  | 'odd-mirror'
  | 'fixed'
  | number
  | { readonly value: Expression }
  | { readonly fixed: Expression }
  | { readonly gradient: Expression }
  | { readonly odd: Expression }
  | { readonly 'odd-mirror': Expression };

/** A quantity that has a value, or several components, in every cell. */
export interface FieldDefinition {
  /** `f32` by default. `f16` is computed as `real`. `input` is the type of the field's input, or `f32` if it has none. */
  readonly type?: ElementType | 'f16' | 'input';
  /** The starting value, 0 by default. An input replaces it. */
  readonly init?: Expression;
  /** Needed where the field is read off its own cell. */
  readonly boundary?: BoundaryRule | ByFace<BoundaryRule>;
  /** Makes the field an array in each cell: `f[i]`, and `f[i](dx, dy)` for a neighbour's. */
  readonly components?: number;
  /** With `required`, a run that has no input for this field is refused. */
  readonly input?: 'required' | 'optional';
  /** How many cells away `sample` may read it, so that the grid can be cut. */
  readonly reach?: Expression;
  /** The part of the padding that it lives in. Elsewhere it is 0, and takes no memory. */
  readonly within?: Layer | readonly Layer[];
  /** Cells added around the grid, for an absorbing layer. Outputs leave them out. */
  readonly pad?: Expression | ByFace<Expression>;
}

/** All the padding, or that beyond the faces of an axis, or beyond one face. */
export type Layer = 'pad' | `${'x' | 'y' | 'z'}${'' | '-' | '+'}`;

/** A constant that a run may override. Without a type it is a `real`. */
export type ParamDefinition =
  Expression | { readonly type?: 'real' | 'i32' | 'u32' | 'length'; readonly value: Expression };

/** A constant array: the path of a file, the values, or rows of them. Without a type they are `real`. */
export type TableDefinition =
  | string
  | readonly number[]
  | readonly (readonly number[])[]
  | {
      readonly type?: 'real' | 'i32' | 'u32';
      /** With none, each run must give an input for the table. */
      readonly file?: string;
      /** How many indices it takes. A file with fewer axes gains slow ones of one number. */
      readonly rank?: number;
    };

/** An expression, reduced over all cells after a step. `old(u)` is `u` before it. */
export type MonitorDefinition =
  { readonly sum: Expression } | { readonly min: Expression } | { readonly max: Expression };

/** One number for the whole grid that changes from step to step, in double precision. */
export interface ScalarDefinition {
  /** Its value in the first step. By default, `next` of the starting grid. */
  readonly init?: Expression;
  /** Its value in the following step, from monitors, scalars, params and `t`. */
  readonly next: Expression;
}

/** A place in the grid, x first. It may lie between cells. */
export type Point = readonly Expression[];

/** Where a source or a probe lies. A string names a table with a row for each point, x first. */
export type Placement = {
  /** By default `sinc` if the stencil states an `order` above 2, and else `linear`. */
  readonly weights?: 'linear' | 'sinc';
} & (
  | { /** In cells. */ readonly at: Point | string }
  | {
      /** In the units of the spacing, where the first cell lies at the input's origin. */ readonly position:
        Point | string;
    }
  | { readonly from: Point; readonly to: Point; readonly count: Expression }
);

/** Something added to a field at some points, at the end of every step. */
export type SourceDefinition = Placement & {
  readonly field: string;
  /** Which one, for a field with components. */
  readonly component?: number;
  /** It sees the point's index as `point`. */
  readonly add: Expression;
};

/** An expression that is recorded at some points. */
export type ProbeDefinition = Placement & {
  readonly value: Expression;
  readonly every?: Expression;
};

/** What the run and an inner loop have in common: measurements, and a way to end early. */
export interface Monitoring {
  readonly monitors?: Readonly<Record<string, MonitorDefinition>>;
  /** A condition on the monitors that ends the loop. */
  readonly until?: string;
  /** Rounds between looks at the monitors. With `until`, 1 by default. */
  readonly every?: Expression;
}

/** Stages that are repeated within one step. */
export interface InnerLoopDefinition extends Monitoring {
  /** The most rounds. */
  readonly repeat: Expression;
  readonly update: UpdateDefinition;
}

/** Advances fields by `dt`. */
export interface EvolveDefinition {
  /** Each field's rate of change, or a list with one for each component. */
  readonly evolve: Readonly<Record<string, Expression | readonly Expression[]>>;
  readonly update?: never;
}

/** Finds the field that satisfies a linear equation. */
export interface SolveDefinition {
  /** Such as `-laplace(p) == f`. Every read of the unknown is its new value, unless it stands in `old`. */
  readonly solve: string;
  /** The unknown: a field, or one component, as in `u[0]`. */
  readonly for: string;
  /** A condition. Other cells keep their values. */
  readonly where?: Expression;
  /** Of the estimated error, relative to the solution's size: 1e-4 by default, or 1e-8 in `f64`. */
  readonly tolerance?: Expression;
}

/** Makes a run end at a time, and gives its code `time` and `dt`. */
export interface TimeDefinition {
  readonly end: Expression;
  /** It may use monitors. Without it, each step follows an estimate of its error. */
  readonly step?: Expression;
  /** `rk4` by default with `step`, and `rk45` without. Under `rk45`, `step` is a bound. */
  readonly method?: 'euler' | 'ssp-rk3' | 'rk4' | 'rk45';
  /** Of a step's error, relative to each field's largest magnitude: 1e-4 by default, or 1e-8 in `f64`. */
  readonly tolerance?: Expression;
}

/** OpenCL C statements for one cell, or a list of such stages and of other entries. */
export type UpdateDefinition =
  string | readonly (string | EvolveDefinition | SolveDefinition | InnerLoopDefinition)[];

/** A chunk kernel written by hand, for one `f32` field. */
export interface ChunkKernelDefinition {
  readonly file: string;
  /** `super` by default. */
  readonly name?: string;
  /** How many cells the kernel reads beyond the one that it writes. */
  readonly halo: number;
}

/** A stencil: the same thing as a stencil file. It has either `update` or `kernel`. */
export interface StencilDefinition extends Monitoring {
  /** The grid's size, where neither the run nor an input gives one. */
  readonly shape?: AxisValues;
  /** With `any`, a grid may have fewer axes than the reads have offsets. The rest count as 0. */
  readonly rank?: 'any';
  /** The params `dx`, `dy` and `dz`, where no input gives them. 1 by default. */
  readonly spacing?: AxisValues;
  /** Of every derivative: an even number from 2, the default, to 16. */
  readonly order?: Expression;
  readonly time?: TimeDefinition;
  /** 1 by default. With `time`, a cap, of which there is none by default. */
  readonly steps?: Expression;
  /** Selects the numbers that `random` gives. 0 by default. */
  readonly seed?: number;
  readonly params?: Readonly<Record<string, ParamDefinition>>;
  readonly tables?: Readonly<Record<string, TableDefinition>>;
  readonly fields: Readonly<Record<string, FieldDefinition>>;
  /** Helper functions, macros and constant tables, in OpenCL C. */
  readonly functions?: string;
  readonly update?: UpdateDefinition;
  readonly kernel?: ChunkKernelDefinition;
  readonly scalars?: Readonly<Record<string, ScalarDefinition>>;
  readonly sources?: readonly SourceDefinition[];
  readonly probes?: Readonly<Record<string, ProbeDefinition>>;
}
