/** `time`, and the entries of an update that give rates of change. */
import { END_SLACK, isSteady, type Clock } from '../../ir/clock.js';
import { isFloat, type Node } from '../../ir/graph/node.js';
import type { Monitor, Phase, Update } from '../../ir/model.js';
import { SUBSTAGES } from '../../ir/passes/time/methods.js';
import type { EvolveDefinition, Expression, TimeDefinition } from '../file/definition.js';
import { MAX_INT } from '../file/schema.js';
import type { Site } from '../file/site.js';
import { counted, suggest } from '../file/wording.js';
import { cellAt } from '../lower/cells.js';
import type { Context } from './context.js';
import { hostExpression } from './monitors.js';
import type { RunningScope } from './scope.js';

const DEFAULT_TOLERANCE = { f32: 1e-4, f64: 1e-8 };

/** Where the steps are chosen as the run goes. */
const ASSUMED_STEPS = 1000;

export function ratesOf(
  context: Context,
  scope: RunningScope,
  { evolve }: EvolveDefinition,
  site: Site,
): Update[] {
  if (!context.stencil.definition.time) {
    throw site.keyError('evolve needs to know how far to go', 'Add time: { end: 1 }, or the like.');
  }
  if (site.path.length > 3) {
    throw site.keyError(
      'evolve cannot stand in an inner loop',
      'It advances its fields by a whole step.',
    );
  }
  return Object.entries(evolve).flatMap(([name, rate]) => {
    const at = site.at(name);
    const field = context.fields.find((each) => each.name === name);
    if (!field) {
      const names = context.fields.map((each) => each.name);
      throw at.keyError(`there is no field ${name}`, suggest(name, names, 'fields'));
    }
    if (!isFloat(field.valueType)) {
      throw at.keyError(`${name} holds integers, so it cannot evolve`, 'Make it f32.');
    }
    if (typeof rate === 'object' && rate.length !== field.components) {
      throw at.error(
        `${name} has ${counted(field.components ?? 0, 'component')}`,
        'Give one rate, or one for each component.',
      );
    }
    const values =
      typeof rate === 'object'
        ? rate.map((each, component) =>
            context.store(field, context.realValue(scope, each, at.at(component))),
          )
        : context.fieldValues(scope, field, rate, at);
    return field.indices.map((index, component) => ({
      field: index,
      value: cellAt(values, component),
    }));
  });
}

function methodOf(
  { step, method, tolerance }: TimeDefinition,
  evolves: boolean,
  site: Site,
): Clock['method'] {
  const chosen = evolves ? (method ?? (step === undefined ? 'rk45' : 'rk4')) : undefined;
  if (!evolves && method) {
    throw site
      .at('method')
      .keyError('the method has nothing to advance', 'Add an evolve to update, or leave it out.');
  }
  if (chosen === 'rk45') return chosen;
  if (step === undefined) {
    throw evolves
      ? site.error(
          `${chosen} needs a step`,
          'Give one, or leave out method to let the engine choose.',
        )
      : site.error('time needs a step', 'The engine can choose one only for an evolve.');
  }
  if (tolerance === undefined) return chosen;
  const hint = evolves
    ? 'Leave out step, or write method: rk45 to make step a bound.'
    : 'Leave it out.';
  throw site.at('tolerance').keyError('a step that is given follows no tolerance', hint);
}

function requirePositive({ constants }: Context, node: Node, name: string, site: Site): Node {
  if (constants.liesBetween(node, Number.MIN_VALUE, Number.MAX_VALUE)) return node;
  throw site.at(name).error(`${name} must be positive and finite, not ${constants.peek(node)}`);
}

/** @param isCapped Whether `steps` is stated. */
export function clockOf(
  context: Context,
  phases: readonly Phase[],
  monitors: readonly Monitor[],
  isCapped: boolean,
): Clock | undefined {
  const { stencil, constants, globals, real } = context;
  const { time, scalars = {} } = stencil.definition;
  if (!time) return undefined;
  const site = context.site.at('time');
  const positive = (name: 'end' | 'tolerance', value: Expression): Node =>
    requirePositive(context, constants.live(`time ${name}`, value, site.at(name)), name, site);
  const end = constants.peek(globals.findings.assumptions.pin(positive('end', time.end)));
  const evolves = phases.some((phase) => phase.kind === 'stage' && phase.givesRates);
  const method = methodOf(time, evolves, site);
  const { value: step, guard: stepGuard } =
    time.step === undefined
      ? {}
      : hostExpression(context, monitors, 'step', [time.step, site.at('step')]);
  if (step?.isFixed) requirePositive(context, step, 'step', site);

  const least = step?.isFixed ? Math.ceil((end * (1 - END_SLACK)) / constants.peek(step)) : 1;
  if (least > MAX_INT && !isCapped && !stencil.definition.until) {
    throw site.error(
      `this takes ${least} steps, and the limit is ${MAX_INT}`,
      'Take longer steps.',
    );
  }
  return {
    end,
    method,
    step,
    stepGuard,
    tolerance: positive('tolerance', time.tolerance ?? DEFAULT_TOLERANCE[real]),
    first: Object.keys(scalars).length,
    taken: ['time', 'dt'].filter((name) => globals.kinds.has(name)),
    expectedSteps: isSteady({ step, method }) ? least : Math.max(least, ASSUMED_STEPS),
  };
}

/** For `halocline explain`. */
export function describeClock({ constants }: Context, clock: Clock): string[] {
  const { end, method, step, tolerance } = clock;
  const steps = isSteady(clock)
    ? `of ${Number(constants.peek(step!).toPrecision(6))}`
    : method === 'rk45'
      ? `that keep the error below ${constants.peek(tolerance)}`
      : 'that are worked out one by one';
  const stages = method && counted(SUBSTAGES[method].length, 'stage');
  return [
    `time: to ${end}, in steps ${steps}`,
    ...(method ? [`evolve: ${method}, in ${stages}`] : []),
  ];
}
