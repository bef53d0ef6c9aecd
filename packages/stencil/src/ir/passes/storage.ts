/** Makes each new value one that its field can store, so that it is the same whether it is stored or not. */
import {
  bitcast,
  call,
  constant,
  convert,
  operation,
  place,
  select,
  sizePlus,
  valueOf,
} from '../graph/build.js';
import { isOperation, operand, type Node } from '../graph/node.js';
import type { Field, Loop, Model, Phase } from '../model.js';
import { AXES, type Reach } from '../space.js';

/** The built-in that rounds an `f32` to the nearest `f16`, ties to even. */
export const ROUND_HALF = 'round_to_half';

/** Straight to an `f16`'s precision, since rounding to an `f32` first could make a tie. */
function roundedDouble(value: Node): Node {
  const power = bitcast(
    'f64',
    operation('and', bitcast('u64', value), constant('u64', 0x7ffn << 52n)),
  );
  const bounded = call('clamp', 'f64', [
    power,
    constant('f64', 2 ** -14),
    constant('f64', 2 ** 16),
  ]);
  const unit = operation('multiply', bounded, constant('f64', 2 ** -10));
  return operation('multiply', call('rint', 'f64', [operation('divide', value, unit)]), unit);
}

/** What a call of {@link ROUND_HALF} rounds. */
export function unrounded(half: Node): Node {
  const [value] = half.operands as [Node];
  const product = isOperation(value, 'convert') && operand(value, 0);
  const whole =
    product && product.type === 'f64' && isOperation(product, 'multiply') && operand(product, 0);
  return whole && whole.kind === 'call' && whole.name === 'rint'
    ? operand(operand(whole, 0), 0)
    : value;
}

function asHalf(fields: readonly Field[], value: Node): Node {
  const isCopy =
    value.kind === 'read' && fields[value.field]!.isHalf && !value.offset.some(Boolean);
  if (isCopy || valueOf(value) === 0) return value;
  const double =
    isOperation(value, 'convert') && operand(value, 0).type === 'f64' && operand(value, 0);
  return call(ROUND_HALF, 'f32', [double ? convert('f32', roundedDouble(double)) : value]);
}

export function isWithin({ low, high }: Reach): Node {
  const tests = AXES.flatMap((axis) => [
    ...(low[axis] > 0 ? [operation('lessEqual', place(axis), constant('i32', low[axis] - 1))] : []),
    ...(high[axis] > 0 ? [operation('lessEqual', sizePlus(axis, -high[axis]), place(axis))] : []),
  ]);
  return tests.reduce((a, b) => operation('or', a, b), constant('bool', 0));
}

export function fitToStorage(model: Model): Model {
  const { fields } = model;
  if (!fields.some(({ isHalf, within }) => isHalf || within)) return model;
  const fitted = ({ isHalf, within }: Field, value: Node): Node => {
    const rounded = isHalf ? asHalf(fields, value) : value;
    return within ? select(isWithin(within), rounded, constant(value.type, 0)) : rounded;
  };
  const inPhase = (phase: Phase): Phase => {
    if (phase.kind !== 'stage') return phase.kind === 'loop' ? inLoop(phase) : phase;
    const updates = phase.updates.map(({ field, value }) => ({
      field,
      value: fitted(fields[field]!, value),
    }));
    return { ...phase, updates };
  };
  const inLoop = (loop: Loop): Loop => ({ ...loop, body: loop.body.map(inPhase) });
  return {
    ...model,
    fields: fields.map((field) => ({ ...field, init: fitted(field, field.init) })),
    run: inLoop(model.run),
  };
}
