/** One stencil under many values of its params, analysed as seldom as possible. */
import { rebind, isSameProgram, rowOf, type Row } from '../ir/binding.js';
import type { Model } from '../ir/model.js';
import type { PassListener } from '../ir/passes/pipeline.js';
import { AXIS_NAMES, perAxis } from '../ir/space.js';
import { analyse } from '../language/analysis/analyse.js';
import type { Bindings } from '../language/analysis/bindings.js';
import { SPACING_NAMES } from '../language/analysis/constants.js';
import type { Stencil } from '../language/file/stencil.js';
import type { ParamValues } from './options.js';
import { resized } from './resizing.js';

/** Values that share a program share one `model` object. */
export interface Binding {
  readonly model: Model;
  readonly row: Row;
  readonly spacing: Model['spacing'];
}

interface Analysed {
  readonly params: ParamValues;
  readonly model: Model;
  /** The first model that had this program. */
  readonly program: Model;
}

/** Trying them all would make a sweep of a structural param quadratic. */
const MOST_KEPT = 16;

export class Binder {
  private analysed: Analysed[] = [];
  private readonly warned = new Set<string>();

  /** Of `like`'s programs, for this grid. Null where one serves only its own size. */
  private readonly borrowed = new Map<Model, Model | null>();

  /** @param like One whose bindings differ only in the lengths of axes that are longer than one cell. */
  constructor(
    private readonly stencil: Stencil,
    private readonly bindings: Bindings,
    private readonly warn: (message: string) => void,
    private readonly like?: Binder,
  ) {}

  /** For a grid of another size, with the same axes of one cell. It is analysed only if it must be. */
  onGrid({ shape, shapeSource }: Bindings): Binder {
    return new Binder(this.stencil, { ...this.bindings, shape, shapeSource }, this.warn, this);
  }

  /**
   * @param params Beyond those of the bindings.
   * @throws {@link StencilError}
   */
  bind(params: ParamValues = {}, listener?: PassListener): Binding {
    const known = this.rebound(params) ?? this.borrow(params);
    if (known) return known;
    const bindings = { ...this.bindings, params: { ...this.bindings.params, ...params } };
    const { model, warnings } = analyse(this.stencil, bindings, listener);
    for (const warning of warnings) {
      if (!this.warned.has(warning)) this.warn(warning);
      this.warned.add(warning);
    }
    const program =
      this.analysed.find((each) => isSameProgram(each.model, model))?.program ?? model;
    this.analysed = [{ params, model, program }, ...this.analysed].slice(0, MOST_KEPT);
    return { model: program, row: rowOf(model), spacing: model.spacing };
  }

  private rebound(params: ParamValues, sizes: [string, number][] = []): Binding | undefined {
    for (const earlier of this.analysed) {
      // Its graphs no longer hold the stencil's own value for a param that it was given.
      if (Object.keys(earlier.params).some((name) => !Object.hasOwn(params, name))) continue;
      const changed = Object.entries(params).filter(
        ([name, value]) => !Object.is(value, earlier.params[name]),
      );
      if (!changed.every((entry): entry is [string, number] => Number.isFinite(entry[1]))) continue;
      const values = new Map([...changed, ...sizes]);
      const { model } = earlier;
      const row = rebind(
        { ...model, params: [...model.params, ...sizes.map(([name]) => name)] },
        values,
      );
      const spacing = perAxis(
        (axis) => model.spacing[axis] && (values.get(SPACING_NAMES[axis]) ?? model.spacing[axis]),
      );
      if (row) return { model: earlier.program, row, spacing };
    }
    return undefined;
  }

  private borrow(params: ParamValues): Binding | undefined {
    const { borrowed, stencil, like } = this;
    const { shape = [] } = this.bindings;
    const sizes = AXIS_NAMES.map((letter, axis): [string, number] => [
      `n${letter}`,
      shape[axis] ?? 1,
    ]);
    const theirs = like?.rebound(params, sizes);
    if (!theirs) return undefined;
    if (!borrowed.has(theirs.model))
      borrowed.set(theirs.model, resized(stencil, theirs.model, shape) ?? null);
    const model = borrowed.get(theirs.model);
    return model ? { ...theirs, model } : undefined;
  }
}
