/** From a stencil, and what a run tells it, to the model that is run. */
import { Site } from '../file/site.js';
import { siteOf, type Stencil } from '../file/stencil.js';
import { operand, type Node } from '../../ir/graph/node.js';
import { inOrder } from '../../ir/graph/walk.js';
import { cellAt } from '../lower/cells.js';
import type { Field, Model, Phase } from '../../ir/model.js';
import { ZERO } from '../../ir/space.js';
import { missingInput, outlineOf, type Bindings } from './bindings.js';
import { boundariesOf } from './boundary.js';
import { Context, refuseNeighbours, STEP } from './context.js';
import { Domain } from './domain.js';
import { identityOf } from './identity.js';
import { monitoringOf, scalarsOf } from './monitors.js';
import { chunkKernelPhase, completed, phasesOf, type Reaches } from './phases.js';
import { probeOf, sourceOf } from './points.js';

export interface Analysis {
  readonly model: Model;
  /** Each ready to print, with its place. */
  readonly warnings: readonly string[];
}

/** Large, so that a stencil's points lie inside it. */
const ASSUMED_SIZE = 1024;

/** @throws {@link StencilError} */
export function analyse(stencil: Stencil, bindings: Bindings = {}): Analysis {
  const on = (domain: Domain): Analysis =>
    analyseIn(new Context(stencil, bindings, domain), bindings);
  const outline = outlineOf(stencil);
  const shape = bindings.shape ?? outline.shape;
  const takesAnyRank = stencil.definition.rank === 'any';
  if (shape) {
    // A chunk kernel always has three axes.
    const missing = stencil.definition.kernel ? [1, 1, 1].slice(shape.length) : [];
    const source = bindings.shape && bindings.shapeSource;
    return on(new Domain([...shape, ...missing], source, takesAnyRank));
  }
  if (!bindings.assumeShape) {
    const required = outline.fields.find(({ inputRequired }) => inputRequired);
    if (required) throw missingInput(stencil.name, required.name);
    throw siteOf(stencil).error(
      'the grid has no shape',
      'Give an input or a shape for the run, or add one here, such as shape: { x: 64, y: 64 }.',
    );
  }
  const cube = [ASSUMED_SIZE, ASSUMED_SIZE, ASSUMED_SIZE];
  const first = new Domain(cube, undefined, takesAnyRank);
  try {
    return on(first);
  } catch (error) {
    if (!first.refusedRank) throw error;
    return on(new Domain(cube.slice(0, first.refusedRank), undefined, takesAnyRank));
  }
}

function fieldsOf(context: Context, reaches: Reaches): Field[] {
  return context.fields.flatMap((stated, position) => {
    const { name, type, components, definition, site } = stated;
    const description = `the init of ${name}, which sees only the fields before it`;
    const scope = context.withFields(context.cellScope(description, 'before the run'), {
      fields: context.fields.slice(0, position),
      onRead: refuseNeighbours('init'),
    });
    const inits = context.fieldValues(scope, stated, definition.init ?? 0, site.at('init'));
    return boundariesOf(context, stated, reaches.get(stated) ?? ZERO).map((boundary, index) => ({
      name,
      ...(components && { component: { index, count: components } }),
      type,
      boundary,
      init: cellAt(inits, index),
      inputRequired: definition.input === 'required',
    }));
  });
}

function valuesIn(phase: Phase): Node[] {
  if (phase.kind === 'loop') return phase.body.flatMap(valuesIn);
  return phase.kind === 'stage' ? phase.updates.map(({ value }) => value) : [];
}

/** A table that is indexed by the step alone, with no test of the step, must last the whole run. */
function shortTableWarnings({ site, globals }: Context, { run }: Model): string[] {
  const users = inOrder(valuesIn(run)).filter(({ operands }) => operands.includes(STEP));
  if (users.some(({ type }) => type === 'bool')) return [];
  return users.flatMap((node) => {
    if (node.kind !== 'lookup' || operand(node, 0) !== STEP) return [];
    const { name, values } = node.table;
    if (values.length >= run.rounds || !globals.tables.has(name)) return [];
    return site
      .at('tables', name)
      .warning(
        `${name} has ${values.length} values, so the last is repeated for the rest of the ` +
          `${run.rounds} steps`,
        `To end it, write t < ${values.length} ? ${name}[t] : 0.`,
      );
  });
}

function analyseIn(context: Context, bindings: Bindings): Analysis {
  const { stencil, site, constants, shape } = context;
  const { definition } = stencil;
  const reaches: Reaches = new Map();
  const phases = definition.kernel
    ? [chunkKernelPhase(context, definition.kernel, reaches)]
    : phasesOf(context, definition.update ?? [], site.at('update'), reaches);
  const monitoring = monitoringOf(context, definition, site);
  const fields = fieldsOf(context, reaches);
  const sources = (definition.sources ?? []).map((source, index) =>
    sourceOf(context, source, site.at('sources', index)),
  );
  const rounds =
    bindings.steps === undefined
      ? constants.wholeNumber(definition.steps ?? 1, site.at('steps'), 0)
      : constants.wholeNumber(bindings.steps, new Site('steps'), 0);
  const { reversed = '' } = bindings;
  const model: Model = {
    name: stencil.name,
    shape,
    padding: context.padding,
    spacing: constants.spacing,
    reversed,
    real: context.real,
    fields,
    scalars: scalarsOf(context, monitoring.monitors),
    probes: Object.entries(definition.probes ?? {}).map(([name, probe]) =>
      probeOf(context, name, probe, site.at('probes', name)),
    ),
    run: { kind: 'loop', rounds, body: completed(phases, sources, fields, shape), ...monitoring },
    rank: context.domain.rank,
    identity: { ...identityOf(context), ...(reversed && { reversed }) },
  };
  const warnings = [...context.globals.findings.warnings, ...shortTableWarnings(context, model)];
  return { model, warnings };
}
