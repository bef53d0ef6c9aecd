/** The solver's programs. Most solves need only the first. */
import type { DeviceInfo } from '@halocline/core';
import type { FieldType } from '../../ir/model.js';
import { isWide, starOf, type Pattern } from '../../plan/solve/operator.js';
import { STORAGE_TYPES } from '../storage.js';
import { imitatesGpu } from '../work-group.js';
import { ACROSS, coarsenKernel, compactKernel, surveyKernel } from './coarsen.js';
import { printBottom, printTransfers, TRANSFER_KERNELS } from './cycle.js';
import { linksKernel, REGION_KERNELS } from './regions.js';
import { printRelax, printStart, RELAX_KERNEL, START_KERNEL } from './smoothers.js';
import { ADD_TO_TOTAL, programOf, type Dialect, type SolverProgram } from './source.js';
import { COMBINE_KERNEL, fieldKernels, STEP_KERNEL } from './vectors.js';

export type ProgramName = 'multigrid' | 'wide' | 'regions';

export function dialectOf({ real, rank, wraps, offsets }: Pattern, device: DeviceInfo): Dialect {
  const isSoftwareGpu = imitatesGpu(device);
  const isCpu = device.type === 'cpu' && !isSoftwareGpu;
  return { real, rank, wraps, offsets, isCpu, hasBottom: !isSoftwareGpu };
}

/** @param type That of the unknown. */
export function generateSolver(
  name: ProgramName,
  dialect: Dialect,
  type: FieldType,
): SolverProgram {
  if (name === 'regions') {
    return programOf(dialect, name, [ADD_TO_TOTAL], [linksKernel(dialect), ...REGION_KERNELS]);
  }
  if (name === 'wide') {
    const own = isWide(dialect) ? [RELAX_KERNEL, surveyKernel(dialect)] : [];
    return programOf(
      dialect,
      name,
      [ADD_TO_TOTAL, ...printRelax(dialect)],
      [...own, compactKernel(dialect)],
    );
  }
  const star = { ...dialect, offsets: starOf(dialect.rank) };
  return programOf(
    star,
    name,
    [
      ADD_TO_TOTAL,
      ACROSS,
      ...printRelax(star),
      ...printStart(star),
      printTransfers(star),
      ...(star.hasBottom ? [printBottom(star)] : []),
    ],
    [
      surveyKernel(star),
      coarsenKernel(star),
      START_KERNEL,
      RELAX_KERNEL,
      ...TRANSFER_KERNELS,
      STEP_KERNEL,
      COMBINE_KERNEL,
      ...fieldKernels(STORAGE_TYPES[type]),
    ],
  );
}
