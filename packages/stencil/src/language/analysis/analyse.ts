/** From a stencil, and what a run tells it, to the model that is run. */
import { MAX_INT } from '../file/schema.js';
import { errorAt, Site } from '../file/site.js';
import { siteOf, type Stencil } from '../file/stencil.js';
import { cellsIn } from '../../ir/graph/walk.js';
import { cellAt, int } from '../lower/cells.js';
import { firstOf } from '../lower/claims.js';
import type { Field, Model, Phase } from '../../ir/model.js';
import { runPasses, type PassListener } from '../../ir/passes/pipeline.js';
import type { Rule } from '../../ir/rules.js';
import { graphsOf } from '../../ir/solve/system.js';
import { perAxis, ZERO, type Vector } from '../../ir/space.js';
import { audit, movedTo } from './audit.js';
import { missingInput, outlineOf, type Bindings } from './bindings.js';
import { boundariesOf, placeOutsides, refuseFrozen, type Outside } from './boundary.js';
import { Context, refuseNeighbours } from './context.js';
import { Domain } from './domain.js';
import { identityOf } from './identity.js';
import { monitoringOf, scalarsOf, scalarUniformsOf } from './monitors.js';
import { chunkKernelPhase, completed, guardUpdate, phasesOf, type Reaches } from './phases.js';
import { frameIdentityOf, Places } from './points/places.js';
import { probeOf } from './points/probes.js';
import { sourcesOf } from './points/sources.js';
import { withSolvesCompleted } from './solve.js';
import { clockOf, describeClock } from './time.js';
import { withinOf } from './within.js';
import { PREFIX } from './wrapper.js';

export interface Analysis {
  readonly model: Model;
  /** Each ready to print, with its place. */
  readonly warnings: readonly string[];
}

/** Large, so that a stencil's points lie inside it. */
const ASSUMED_SIZE = 1024;

/** @throws {@link StencilError} */
export function analyse(
  stencil: Stencil,
  bindings: Bindings = {},
  listener?: PassListener,
): Analysis {
  const on = (domain: Domain): Analysis => {
    const { model, warnings } = analyseOn(stencil, bindings, domain);
    return { model: runPasses(model, listener), warnings };
  };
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
  const first = new Domain(cube, undefined, takesAnyRank, true);
  try {
    return on(first);
  } catch (error) {
    if (!first.refusedRank) throw error;
    return on(new Domain(cube.slice(0, first.refusedRank), undefined, takesAnyRank, true));
  }
}

function fieldsOf(context: Context, reaches: Reaches, outsides: Outside[]): Field[] {
  return context.fields.flatMap((stated, position) => {
    const { name, type, components, definition, site } = stated;
    const description = `the init of ${name}, which sees only the fields before it`;
    const scope = context.withFields(context.cellScope(description, 'before the run'), {
      fields: context.fields.slice(0, position),
      onRead: refuseNeighbours('init'),
    });
    const inits = context.fieldValues(scope, stated, definition.init ?? 0, site.at('init'));
    const inputRequired = definition.input === 'required';
    if (inputRequired) scope.piece.extents = [];
    return boundariesOf(context, stated, reaches.get(stated) ?? ZERO, outsides).map(
      (boundary, index) => ({
        name,
        ...(components && { component: { index, count: components } }),
        type,
        boundary,
        init: cellAt(inits, index),
        guard: index === 0 ? scope.piece.guard : undefined,
        inputRequired,
        ...(definition.type === 'f16' && { isHalf: true }),
        within: withinOf(context, stated),
      }),
    );
  });
}

function analyseOn(stencil: Stencil, bindings: Bindings, domain: Domain): Analysis {
  const context = new Context(stencil, bindings, domain);
  const unguarded = modelOf(context, bindings, []);
  const { open, expiry } = audit(context.pieces, unguarded, context.globals);
  const guarded = (): Model =>
    modelOf(new Context(stencil, bindings, domain, [...open.keys()]), bindings, [...open.values()]);
  const model = open.size > 0 && !domain.isAssumed ? guarded() : unguarded;
  const guards = { rules: [], ...model.guards, expiry };
  const { findings } = context.globals;
  const assumptions = [...new Set([...findings.assumptions.all, ...model.assumptions])];
  return { model: { ...model, guards, assumptions }, warnings: [...findings.warnings] };
}

function flattened(phase: Phase): Phase[] {
  return phase.kind === 'loop' ? [phase, ...phase.body.flatMap(flattened)] : [phase];
}

function readsIn(phase: Phase): { field: number; offset: Vector }[] {
  if (phase.kind === 'solve') {
    const { field, couplings } = phase;
    return [...couplings.map(({ offset }) => ({ field, offset })), ...cellsIn(graphsOf(phase))];
  }
  if (phase.kind === 'handWritten') {
    return [-phase.halo, phase.halo].map((far) => ({ field: 0, offset: [far, far, far] }));
  }
  return cellsIn(
    (phase.kind === 'loop' ? phase.monitors : phase.updates).map(({ value }) => value),
  );
}

function guardField(rules: readonly Rule[]): Field {
  const isSmall = rules.length < 256 && rules.every(({ kind }) => kind !== 'index');
  return {
    name: `${PREFIX}_guard`,
    isHidden: true,
    type: isSmall ? 'u8' : 'i32',
    boundary: perAxis(() => [{ rule: 'nearest' }, { rule: 'nearest' }]),
    init: int(0),
    inputRequired: false,
  };
}

/** A stage of their own, since a boundary's value has nowhere to keep a guard. */
function boundaryGuards(outsides: readonly Outside[], fields: readonly Field[]): Phase[] {
  const guards = [...new Set(outsides.map(({ piece }) => piece))].flatMap(({ guard, extents }) =>
    guard ? extents.map((extent) => movedTo(extent, guard)) : [],
  );
  if (guards.length === 0) return [];
  return [{ kind: 'stage', updates: [guardUpdate(fields, guards.reduce(firstOf))] }];
}

/** @param rules Those that the context guards. */
function modelOf(context: Context, bindings: Bindings, rules: readonly Rule[]): Model {
  const { stencil, site, constants, shape } = context;
  const { definition } = stencil;
  const reaches: Reaches = new Map();
  const phases = definition.kernel
    ? [chunkKernelPhase(context, definition.kernel, reaches)]
    : phasesOf(context, definition.update ?? [], site.at('update'), reaches);
  const monitoring = monitoringOf(context, definition, site);
  const outsides: Outside[] = [];
  const stated = fieldsOf(context, reaches, outsides);
  const places = new Places(context, bindings);
  const sources = sourcesOf(context, places, stated);
  const rounds =
    bindings.steps === undefined
      ? constants.wholeNumber(
          definition.steps ?? (definition.time ? MAX_INT : 1),
          site.at('steps'),
          0,
        )
      : constants.wholeNumber(bindings.steps, new Site('steps'), 0);
  const { reversed = '' } = bindings;
  const scalars = scalarsOf(context, monitoring.monitors);
  const clock = clockOf(context, phases, monitoring.monitors, rounds < MAX_INT);
  const probes = Object.entries(definition.probes ?? {}).map(([name, probe]) =>
    probeOf(context, places, stated, name, probe),
  );
  const drafts = flattened({ kind: 'loop', rounds, body: phases, ...monitoring });
  const updates = drafts.flatMap((phase): readonly { field: number }[] =>
    phase.kind === 'stage' ? phase.updates : phase.kind === 'solve' ? [phase] : [],
  );
  refuseFrozen(context, stated, new Set(updates.map(({ field }) => field)));
  const probed = cellsIn(probes.map(({ value }) => value));
  placeOutsides(outsides, [...drafts.flatMap(readsIn), ...probed], shape);

  const isKept = context.pieces.some(
    ({ guard, runs }) =>
      guard && runs === 'in each step' && !scalars.some((scalar) => scalar.guard === guard),
  );
  if (isKept && definition.kernel) {
    throw errorAt(
      rules[0]!.span,
      'beside a hand-written kernel, this cannot be checked as the run goes',
      'Hold an index with clamp, or compute in real.',
    );
  }
  const fields = isKept ? [...stated, guardField(rules)] : stated;
  const body = [
    ...boundaryGuards(outsides, fields),
    ...withSolvesCompleted(completed(phases, sources, fields), { shape, fields }),
  ];
  return {
    name: stencil.name,
    shape,
    padding: context.padding,
    spacing: constants.spacing,
    reversed,
    real: context.real,
    fields,
    scalars,
    uniforms: scalarUniformsOf(context),
    params: context.params,
    assumptions: context.globals.findings.assumptions.all,
    builtIn: context.globals.findings.assumptions.all,
    members: 1,
    probes,
    run: { kind: 'loop', rounds, body, ...monitoring },
    clock,
    paramDt:
      definition.params?.dt === undefined ? undefined : constants.globals.constants.get('dt'),
    unbounded: [...context.globals.findings.unbounded],
    derivations: [
      ...context.globals.findings.operators,
      ...(clock ? describeClock(context, clock) : []),
    ],
    guards: { rules, field: isKept ? stated.length : undefined },
    rank: context.domain.rank,
    identity: {
      ...identityOf(context),
      ...frameIdentityOf(context, bindings),
      ...(reversed && { reversed }),
    },
  };
}
