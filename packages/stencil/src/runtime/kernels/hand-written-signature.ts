/** The parameters that a hand-written chunk kernel must have. */
import {
  ArgumentError,
  BuildError,
  signaturesOf,
  type KernelParameter,
  type KernelSignature,
} from '@halocline/core';
import { parseSource } from '@halocline/core/internal';
import type { HandWritten, Model } from '../../ir/model.js';
import { handWrittenOf } from '../../plan/fusion.js';

const BUFFERS = ['in', 'out'];
const NUMBERS = [
  ['chunkWidth', 'chunkHeight'],
  ['xOffset', 'yOffset', 'zOffset'],
  ['width', 'height', 'depth'],
  ['halo'],
];
const NAMES = [...BUFFERS, ...NUMBERS.flat()];

function printSignature(name: string): string {
  const head = `kernel void ${name}(`;
  const lines = [
    'global const float *in, global float *out',
    ...NUMBERS.map((names) => names.map((each) => `int ${each}`).join(', ')),
  ];
  return `    ${head}${lines.join(`,\n    ${' '.repeat(head.length)}`)})`;
}

function faultOf(parameter: KernelParameter, index: number): string | undefined {
  const { name, kind, type, typeName, addressSpace } = parameter;
  const scalar = type.kind === 'scalar' ? type.scalar : undefined;
  const subject = `its parameter ${index + 1}, ${name},`;
  if (index >= BUFFERS.length) {
    const isInt = kind === 'value' && (scalar === 'int' || scalar === 'uint');
    return isInt ? undefined : `${subject} is ${typeName}, not int`;
  }
  if (kind !== 'buffer' || scalar !== 'float') return `${subject} is ${typeName}, not float*`;
  if (addressSpace !== 'global') return `${subject} points to ${addressSpace} memory, not global`;
  return undefined;
}

function faultIn(kernels: readonly KernelSignature[], name: string): string | undefined {
  const parameters = kernels.find((kernel) => kernel.name === name)?.parameters;
  if (!parameters) {
    const others = kernels.map((kernel) => kernel.name).join(', ');
    return `the file has no kernel of that name${others && `, only ${others}`}`;
  }
  if (parameters.length !== NAMES.length) {
    return `it takes ${parameters.length} parameters, not ${NAMES.length}`;
  }
  return parameters.map(faultOf).find((fault) => fault !== undefined);
}

export function checkSignature(kernels: readonly KernelSignature[], phase: HandWritten): void {
  const fault = faultIn(kernels, phase.name);
  if (!fault) return;
  throw new ArgumentError(
    `${phase.file}: ${phase.name} cannot run as a chunk kernel: ${fault}. Declare it as\n` +
      printSignature(phase.name),
  );
}

/** Checks a model's hand-written kernel with no device. A driver may accept what this warns of. */
export function checkHandWritten(model: Model, warn: (message: string) => void): void {
  const phase = handWrittenOf(model);
  if (!phase) return;
  try {
    checkSignature(signaturesOf(parseSource({ file: phase.file })), phase);
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    warn(error.message);
  }
}
