/** What a piece of a stencil's code can see. */
import type { Span } from '@halocline/compiler';
import type { Site } from '../file/site.js';
import type { Node, Table, ValueType } from '../../ir/graph/node.js';
import type { Assumptions } from '../lower/assumptions.js';
import type { Cells } from '../lower/cells.js';
import type { Distribution } from '../lower/random.js';
import type { Grid } from '../operators/grid.js';
import type { Vector } from '../../ir/space.js';
import type { Piece } from './audit.js';
import type { Domain } from './domain.js';

/** OpenCL C that the author wrote, and where. */
export interface Code {
  readonly text: string;
  readonly site: Site;
}

export interface ShapedTable {
  readonly table: Table;
  /** x first. */
  readonly shape: readonly number[];
}

/** A field as code sees it. */
export interface FieldName {
  /** What code calls its `valueType`, where the input decides that. */
  readonly typeName?: string | undefined;
  readonly name: string;
  /** The type of its variable, and of its reads. */
  readonly valueType: ValueType;
  readonly components: number | undefined;
}

/** What all the code of one analysis shares, `functions` included. */
export interface Globals {
  readonly real: 'f32' | 'f64';
  /** Whether the host runs the code, rather than a device. */
  readonly isOnHost: boolean;
  readonly domain: Domain;
  /** Params and sizes, as fixed graphs. */
  readonly constants: ReadonlyMap<string, Node>;
  readonly tables: ReadonlyMap<string, ShapedTable>;
  readonly fields: readonly FieldName[];
  readonly functions: Code | undefined;
  /** The names that the author has defined under keys, each with its kind, such as "field". */
  readonly kinds: ReadonlyMap<string, string>;
  readonly findings: Findings;
  /** What a gradient is taken by, in code that runs for a cell. */
  readonly unknowns?: readonly string[] | undefined;
  /** For operators, in code that runs for a cell. */
  readonly grid?: Grid;
}

/** What an analysis gathers on its way. */
export interface Findings {
  readonly warnings: Set<string>;
  readonly assumptions: Assumptions;
  /** The names of the constants that code has used. */
  readonly used: Set<string>;
  /** What each operator has become, in words. */
  readonly operators: Set<string>;
  /** The fields that are sampled, and state no reach. */
  readonly unbounded: Set<string>;
  /** The constant arrays that have become tables, by their contents. */
  readonly arrays: Map<string, Table>;
}

/** A variable that code finds already holding a value. */
export interface Given {
  readonly name: string;
  readonly cells: Cells;
  readonly isArray?: boolean;
  /** Only fields in a stage can be assigned. */
  readonly isAssignable?: boolean;
}

/** The scope of code that runs with the stencil. */
export type RunningScope = Scope & { readonly piece: Piece };

/** What one piece of code sees besides the globals. */
export interface Scope {
  /** What the code is, to follow "cannot be used in". */
  readonly description: string;
  readonly variables: readonly Given[];
  /** Gathers the code's claims. Those of a number that is fixed before the run are settled at once. */
  readonly piece?: Piece;
  /** The value of one component of a field, by the field's index among `Globals.fields`. */
  readonly read?: (field: number, component: number, offset: Vector, span: Span) => Node;
  /** Whether `old` may be used. The scope's own reads are then of the grid after the step. */
  readonly seesOld?: boolean;
  /** In an equation to solve, where a zero offset is not short for `old`. */
  readonly hasUnknown?: boolean;
  readonly random?: (distribution: Distribution, stream: Node) => Node;
}
