/** Sends each built-in to whatever lowers it. The pure ones go to the library. */
import type * as Typed from '../../check/typed.js';
import { libraryFunction } from '../../library/library.js';
import * as build from '../build.js';
import type { Builder } from '../builder.js';
import { callFunction, callLibrary, convertNumber } from '../calls.js';
import { lowerInOrder } from '../expressions.js';
import type { Expression } from '../ir.js';
import { atomicBuiltins } from './atomics.js';
import { imageBuiltins } from './images.js';
import { lowerPrintf } from './printf.js';
import { transferBuiltins } from './transfers.js';
import { workItemBuiltins } from './work-items.js';

/** A call of a built-in, with its arguments lowered. */
export interface BuiltinUse {
  readonly builder: Builder;
  readonly source: Typed.BuiltinCall;
  readonly operands: readonly Expression[];
  readonly isUsed: boolean;
}

export type BuiltinTable = Readonly<Record<string, (use: BuiltinUse) => Expression>>;

/** A function, as these modules import each other through `lowerInOrder`. */
function findLowering(name: string): BuiltinTable[string] | undefined {
  const tables: BuiltinTable[] = [
    { convert: lowerConvert, exp: lowerExp, fma: lowerFma },
    workItemBuiltins,
    transferBuiltins,
    atomicBuiltins,
    imageBuiltins,
  ];
  return tables.find((table) => Object.hasOwn(table, name))?.[name];
}

export function lowerBuiltin(
  builder: Builder,
  source: Typed.BuiltinCall,
  isUsed: boolean,
): Expression {
  if (source.name === 'printf') return lowerPrintf(builder, source, isUsed);
  const operands = lowerInOrder(builder, source.args);
  const lower = findLowering(source.name);
  return lower
    ? lower({ builder, source, operands, isUsed })
    : callLibrary(builder, source, operands);
}

function lowerConvert({ builder, source, operands }: BuiltinUse): Expression {
  if (source.saturates || source.rounding) return callLibrary(builder, source, operands);
  return convertNumber(builder, operands[0]!, source);
}

function lowerFma(use: BuiltinUse): Expression {
  if (use.builder.kernel.hasUnfusedFma) return callOnEachLane('exact_fma', use);
  return callLibrary(use.builder, use.source, use.operands);
}

function lowerExp(use: BuiltinUse): Expression {
  if (use.builder.kernel.hasAccurateExp2) return callOnEachLane('exp_by_hardware', use);
  return callLibrary(use.builder, use.source, use.operands);
}

function callOnEachLane(routine: string, { builder, source, operands }: BuiltinUse): Expression {
  const operandLanes = operands.map((operand) => build.lanesOf(builder.snapshot(operand)));
  const lanes = operandLanes[0]!.map((_, index) => {
    const args = operandLanes.map((operand) => operand[index]!);
    return callFunction(builder, libraryFunction(routine), args);
  });
  return build.vector(source.type, lanes);
}
