/** What one step does: stages, inner loops and sources, or a hand-written kernel. */
import { resolve } from '@halocline/core/internal';
import type {
  ChunkKernelDefinition,
  EvolveDefinition,
  UpdateDefinition,
} from '../file/definition.js';
import type { Site } from '../file/site.js';
import { constant, convert, read, select, substitute } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { cellAt, int } from '../lower/cells.js';
import { firstOf } from '../lower/claims.js';
import { both, not } from '../lower/operators.js';
import { valueTypeOf, type Field, type Phase, type Stage, type Update } from '../../ir/model.js';
import { perAxis, ZERO, type Vector } from '../../ir/space.js';
import type { Piece } from './audit.js';
import { isInFixedLayer, keepFixedLayers } from './boundary.js';
import type { Context, StatedField } from './context.js';
import { monitoringOf } from './monitors.js';
import { totalOf, type Sources } from './points/sources.js';
import type { RunningScope } from './scope.js';
import { solveOf, type SolveDraft } from './solve.js';
import { ratesOf } from './time.js';
import { translateStage } from './translate.js';

/** Each field's largest offset along each axis. */
export type Reaches = Map<StatedField, Vector>;

/** A stage before its fixed layers are kept, with the code that it came from. */
interface Draft extends Stage {
  readonly piece: Piece;
}

const isDraft = (stage: Stage): stage is Draft => 'piece' in stage;

const noting =
  (reaches: Reaches) =>
  (field: StatedField, offset: Vector): void => {
    const reach = reaches.get(field) ?? ZERO;
    reaches.set(
      field,
      perAxis((axis) => Math.max(reach[axis], Math.abs(offset[axis]))),
    );
  };

function scopeOf(context: Context, reaches: Reaches, isAssignable: boolean): RunningScope {
  return context.withFields(context.cellScope('an update', 'in each step'), {
    isAssignable,
    onRead: noting(reaches),
  });
}

function evolveOf(context: Context, stated: EvolveDefinition, site: Site, reaches: Reaches): Draft {
  const scope = scopeOf(context, reaches, false);
  const updates = ratesOf(context, scope, stated, site.at('evolve'));
  return { kind: 'stage', piece: scope.piece, updates, givesRates: true };
}

function stageOf(context: Context, text: string, site: Site, reaches: Reaches): Draft {
  const scope = scopeOf(context, reaches, true);
  const { result: results, guard } = translateStage(context.globals, scope, { text, site });
  const changed = context.fields.flatMap((stated) =>
    stated.indices.flatMap((field, component) => {
      const value = cellAt(results.get(stated.name) ?? [], component);
      const old = convert(stated.valueType, read(valueTypeOf(stated.type), field, ZERO));
      return value === old ? [] : [{ field, value: context.store(stated, value) }];
    }),
  );
  scope.piece.addGuard(guard);
  return { kind: 'stage', piece: scope.piece, updates: changed };
}

/** The phases of an update, before sources are added and fixed layers are kept. */
export function phasesOf(
  context: Context,
  update: UpdateDefinition,
  site: Site,
  reaches: Reaches,
): Phase[] {
  const phases: Phase[] =
    typeof update === 'string'
      ? [stageOf(context, update, site, reaches)]
      : update.map((phase, index) => {
          const at = site.at(index);
          if (typeof phase === 'string') return stageOf(context, phase, at, reaches);
          if ('solve' in phase) return solveOf(context, phase, at, noting(reaches));
          if ('evolve' in phase) return evolveOf(context, phase, at, reaches);
          return {
            kind: 'loop',
            rounds: context.constants.wholeNumber(phase.repeat, at.at('repeat'), 0),
            body: phasesOf(context, phase.update, at.at('update'), reaches),
            ...monitoringOf(context, phase, at),
          };
        });
  return phases.filter((phase) => phase.kind !== 'stage' || phase.updates.length > 0);
}

export function chunkKernelPhase(
  context: Context,
  { file, name = 'super', halo }: ChunkKernelDefinition,
  reaches: Reaches,
): Phase {
  const [field, other] = context.fields;
  if (!field || other || field.type !== 'f32' || field.components) {
    throw context.site.at('fields').error('a chunk kernel works on exactly one field, of type f32');
  }
  if (halo > 0 && field.definition.boundary === undefined) {
    throw field.site.error(
      `the kernel has a halo, but ${field.name} has no boundary`,
      'Say what lies beyond the grid, such as boundary: nearest.',
    );
  }
  reaches.set(field, [halo, halo, halo]);
  return { kind: 'handWritten', file: resolve(context.stencil.directory, file), name, halo };
}

/** Where any stage has a guard, the last field is the hidden one that keeps it. */
export function guardUpdate(fields: readonly Field[], guard: Node, earlier?: Node): Update {
  const field = fields.length - 1;
  return { field, value: firstOf(earlier ?? read('i32', field, ZERO), guard) };
}

/** What a stage computes in the layers that all its fields keep goes nowhere, so no rule holds there. */
function withGuard(phase: Phase, fields: readonly Field[]): Phase | Phase[] {
  if (phase.kind === 'loop')
    return { ...phase, body: phase.body.flatMap((inner) => withGuard(inner, fields)) };
  if (phase.kind === 'solve') {
    const { piece, field } = phase as SolveDraft;
    const where = not(isInFixedLayer(fields[field]!));
    piece.extents = [{ where, isLoose: phase.where.kind !== 'constant' }];
    if (!piece.guard) return phase;
    const guard = select(both(where, phase.where), piece.guard, int(0));
    return [{ kind: 'stage', updates: [guardUpdate(fields, guard)] }, phase];
  }
  if (phase.kind !== 'stage' || !isDraft(phase)) return phase;
  const { piece, ...stage } = phase;
  const { updates } = stage;
  const where = not(updates.map(({ field }) => isInFixedLayer(fields[field]!)).reduce(both));
  piece.extents = [{ where }];
  const guards = piece.guard ? [guardUpdate(fields, select(where, piece.guard, int(0)))] : [];
  return { ...stage, updates: [...updates, ...guards] };
}

/**
 * Sources come after the update. Those with no points of their own are made part of a last stage,
 * where there is one, and cost no pass over the grid.
 */
function withSources(
  phases: readonly Phase[],
  { all: sources, points }: Sources,
  fields: readonly Field[],
  keep: (field: number, value: Node) => Node,
): readonly Phase[] {
  if (sources.length === 0) return phases;
  const final = phases.at(-1);
  const last = points || (final?.kind === 'stage' && final.givesRates) ? undefined : final;
  const updates = last?.kind === 'stage' ? last.updates : [];
  const updated = new Map(updates.map(({ field, value }) => [field, value]));
  const afterUpdate = (node: Node): Node | undefined => {
    const value = node.kind === 'read' && updated.get(node.field);
    return value && node.kind === 'read' ? keep(node.field, value) : undefined;
  };
  const values = new Map(updated);
  const soFar = (field: number): Node =>
    values.get(field) ??
    (points ? totalOf(fields, field) : read(valueTypeOf(fields[field]!.type), field, ZERO));
  for (const { field, amount, add, guard } of sources) {
    if (guard) {
      const update = guardUpdate(fields, substitute(guard, afterUpdate), soFar(fields.length - 1));
      values.set(update.field, update.value);
    }
    values.set(field, add(soFar(field), substitute(amount, afterUpdate)));
  }
  const stage: Stage = {
    kind: 'stage',
    updates: [...values].map(([field, value]) => ({ field, value })),
    ...(points && { points }),
  };
  return [...(last?.kind === 'stage' ? phases.slice(0, -1) : phases), stage];
}

/** The phases with the guards and the sources added, and with the fixed layers kept. */
export function completed(
  phases: readonly Phase[],
  sources: Sources,
  fields: readonly Field[],
): Phase[] {
  const keep = (index: number, value: Node): Node => {
    const field = fields[index];
    return field ? keepFixedLayers(field, index, value) : value;
  };
  const still = (field: number, rate: Node): Node =>
    select(isInFixedLayer(fields[field]!), constant(rate.type, 0), rate);
  const complete = (phase: Phase): Phase => {
    if (phase.kind === 'loop') return { ...phase, body: phase.body.map(complete) };
    if (phase.kind !== 'stage') return phase;
    const hold = phase.givesRates ? still : keep;
    const updates = phase.updates.map(({ field, value }) => ({ field, value: hold(field, value) }));
    return { ...phase, updates };
  };
  const guarded = phases.flatMap((phase) => withGuard(phase, fields));
  return withSources(guarded, sources, fields, keep).map(complete);
}
