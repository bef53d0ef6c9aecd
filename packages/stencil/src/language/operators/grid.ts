/** What operators need to know of the grid and its fields. */
import type { Node } from '../../ir/graph/node.js';
import type { FaceRule } from '../../ir/model.js';
import type { Axis, Vector } from '../../ir/space.js';
import type { Side } from '../analysis/domain.js';

export interface Face {
  readonly rule: FaceRule['rule'];
  /** For a face whose outside cells are all alike, and has no padding: the layers that it holds still. */
  readonly wall: number | undefined;
  /** Whether the rule holds an expression. */
  readonly hasValue: boolean;
}

/** One of the model's fields. */
export interface GridField {
  /** Among `Globals.fields`. */
  readonly stated: number;
  readonly component: number;
  /** How far `sample` may read it. */
  readonly reach: number | undefined;
  face(axis: Axis, side: Side): Face | undefined;
}

export interface Grid {
  readonly order: number;
  /** With padding. */
  readonly shape: Vector;
  /** The padding at each low face. */
  readonly origin: Vector;
  /** By the model's index. */
  readonly fields: readonly GridField[];
  /** A fixed `f64`, unless the author has used its name for something else. */
  spacing(axis: Axis): Node | undefined;
}
