import type { Random } from './random.js';

/** An integer scalar (one lane) or vector. */
export interface IntegerType {
  readonly bits: 8 | 16 | 32 | 64;
  readonly isSigned: boolean;
  readonly lanes: number;
}

const baseNames = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' } as const;

export const uint: IntegerType = { bits: 32, isSigned: false, lanes: 1 };

export function nameOf({ bits, isSigned, lanes }: IntegerType): string {
  return `${isSigned ? '' : 'u'}${baseNames[bits]}${lanes > 1 ? lanes : ''}`;
}

export function scalarOf(type: IntegerType): IntegerType {
  return { ...type, lanes: 1 };
}

export function unsignedOf(type: IntegerType): IntegerType {
  return { ...type, isSigned: false };
}

export function randomType(random: Random, lanes?: number): IntegerType {
  return {
    bits: random.pick([8, 16, 32, 64] as const),
    isSigned: random.chance(0.5),
    lanes: lanes ?? random.pick([1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 4, 8, 16]),
  };
}

/** A constant, often at the edge of its type. */
export function randomLiteral(random: Random, type: IntegerType): string {
  const sign = 1n << BigInt(type.bits - 1);
  const noise = (BigInt(random.word()) << 32n) | BigInt(random.word());
  const bits = random.pick([0n, 1n, -1n, sign, sign - 1n, noise % 70n, noise, noise]);
  const digits = BigInt.asUintN(type.bits, bits).toString(16);
  const scalar = `(${nameOf(scalarOf(type))})0x${digits}${type.bits === 64 ? 'ul' : 'u'}`;
  return type.lanes > 1 ? `((${nameOf(type)})(${scalar}))` : `(${scalar})`;
}
