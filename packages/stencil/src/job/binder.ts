/** One stencil under many values of its params, analysed as seldom as possible. */
import { rebind, isSameProgram, rowOf, type Row } from '../ir/binding.js';
import type { Model } from '../ir/model.js';
import type { PassListener } from '../ir/passes/pipeline.js';
import { perAxis } from '../ir/space.js';
import { analyse } from '../language/analysis/analyse.js';
import type { Bindings } from '../language/analysis/bindings.js';
import { SPACING_NAMES } from '../language/analysis/constants.js';
import type { Stencil } from '../language/file/stencil.js';
import type { ParamValues } from './options.js';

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

  constructor(
    private readonly stencil: Stencil,
    private readonly bindings: Bindings,
    private readonly warn: (message: string) => void,
  ) {}

  /**
   * @param params Beyond those of the bindings. Each call names at least those of the one before.
   * @throws {@link StencilError}
   */
  bind(params: ParamValues = {}, listener?: PassListener): Binding {
    for (const earlier of this.analysed) {
      const changed = Object.entries(params).filter(
        ([name, value]) => !Object.is(value, earlier.params[name]),
      );
      if (!changed.every((entry): entry is [string, number] => Number.isFinite(entry[1]))) continue;
      const values = new Map(changed);
      const row = rebind(earlier.model, values);
      const spacing = perAxis(
        (axis) => values.get(SPACING_NAMES[axis]) ?? earlier.model.spacing[axis],
      );
      if (row) return { model: earlier.program, row, spacing };
    }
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
}
