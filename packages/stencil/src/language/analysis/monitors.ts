/** Monitors, and what the host works out from them: `until` and scalars. */
import type { Expression, MonitorDefinition, Monitoring } from '../file/definition.js';
import type { Site } from '../file/site.js';
import { constant, convert, make } from '../../ir/graph/build.js';
import { evaluate } from '../../ir/graph/evaluate.js';
import { isFloat, type Node } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import type { Loop, Monitor, Scalar, Uniform } from '../../ir/model.js';
import { STEP, type Context } from './context.js';
import { translateExpression } from './translate.js';

function monitorOf(context: Context, name: string, stated: MonitorDefinition, site: Site): Monitor {
  const [reduction, expression] = Object.entries(stated)[0] as [Monitor['reduction'], Expression];
  const scope = context.withFields(context.cellScope('a monitor', 'at times'), { seesOld: true });
  const value = context.expression(scope, expression, site.at(reduction), 'real');
  const isInteger = value.type === 'i32' || value.type === 'u32';
  const type = isInteger ? value.type : value.type === 'bool' ? 'i32' : context.real;
  return { name, reduction, value: convert(type, value), guard: scope.piece.guard };
}

interface Guarded {
  readonly value: Node;
  readonly guard: Node | undefined;
}

/** An expression of monitors, scalars and the step. */
export function hostExpression(
  context: Context,
  monitors: readonly Monitor[],
  description: 'until' | 'next' | 'step',
  [expression, site]: readonly [Expression, Site],
): Guarded {
  const results = monitors.map(({ name, reduction, value }) => {
    const type = isFloat(value.type) ? 'f64' : reduction === 'sum' ? 'i64' : value.type;
    return { name, cells: [make({ kind: 'monitor', name }, type)] };
  });
  const scalars = context.scalarsAs('f64', description !== 'step');
  const variables = [...results, ...scalars, { name: 't', cells: [STEP] }];
  const isNumber = description !== 'until';
  const piece = context.newPiece(description === 'next' ? 'in each step' : 'at times');
  const scope = { description, variables, piece };
  const { result: node, guard } = translateExpression(
    context.hostGlobals,
    scope,
    expression,
    site,
    isNumber ? 'real' : 'other',
  );
  piece.addGuard(guard);
  const [loop] = nodesOf('loop', [node]);
  const onDevice = nodesOf('call', [node]).find((call) => evaluate(call, () => 1) === undefined);
  if (loop || onDevice) {
    throw site.error(
      `${description} is computed on the host, which cannot ` +
        (loop ? 'run a loop that is not unrolled' : `call ${onDevice?.name}`),
    );
  }
  if (!isNumber && isFloat(node.type) && nodesOf('monitor', [node]).length > 0) {
    throw site.error(
      'until is a number here, so it holds as soon as that is not 0',
      'Compare it, as in change < 1e-5.',
    );
  }
  return { value: convert(isNumber ? 'f64' : 'bool', node), guard: piece.guard };
}

export function monitoringOf(
  context: Context,
  stated: Monitoring,
  site: Site,
): Pick<Loop, 'monitors' | 'every' | 'until' | 'untilGuard'> {
  const monitors = Object.entries(stated.monitors ?? {}).map(([name, monitor]) =>
    monitorOf(context, name, monitor, site.at('monitors', name)),
  );
  const every =
    stated.every === undefined
      ? undefined
      : context.constants.wholeNumber(stated.every, site.at('every'), 1);
  if (stated.until === undefined) return { monitors, every };
  const { value, guard } = hostExpression(context, monitors, 'until', [
    stated.until,
    site.at('until'),
  ]);
  return { monitors, every: every ?? 1, until: value, untilGuard: guard };
}

/** The uniforms that hold the scalars. */
export function scalarUniformsOf({ stencil, constants, site, real }: Context): Uniform[] {
  return Object.entries(stencil.definition.scalars ?? {}).map(([name, { init }]) => ({
    type: real,
    value:
      init === undefined
        ? constant('f64', 0)
        : constants.live(`${name} init`, init, site.at('scalars', name, 'init')),
  }));
}

export function scalarsOf(context: Context, monitors: readonly Monitor[]): Scalar[] {
  const stated = Object.entries(context.stencil.definition.scalars ?? {});
  return stated.map(([name, { init, next }], position) => {
    const site = context.site.at('scalars', name);
    const { value, guard } = hostExpression(context, monitors, 'next', [next, site.at('next')]);
    const scalar = { name, next: value, guard, hasInit: init !== undefined };
    if (scalar.hasInit) return scalar;
    const needed = new Set(nodesOf('monitor', [value]).map((monitor) => monitor.name));
    const inputs = monitors.filter((monitor) => needed.has(monitor.name));
    // Scalars with no init get their first values in order, after the monitors.
    const used = [
      ...nodesOf('uniform', [value]).filter(({ index }) => index >= position),
      ...nodesOf(
        'uniform',
        inputs.map((monitor) => monitor.value),
      ),
    ];
    if (used.some((other) => other.index >= stated.length && other.name === 'dt')) {
      throw site.error(
        `${name} has no first value, since its next depends on dt`,
        `Add init to ${name}.`,
      );
    }
    const unknown = used
      .map(({ index }) => stated[index])
      .find((other) => other && other[1].init === undefined);
    if (unknown) {
      throw site.error(
        `${name} has no first value, since its next depends on ${unknown[0]}, which has no init`,
        `Add init to ${unknown[0]}.`,
      );
    }
    return scalar;
  });
}
