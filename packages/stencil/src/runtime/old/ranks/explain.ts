import type { Context } from '@halocline/core';
import { formatBytes, formatShape } from '@halocline/grid';
import { requestedCuts } from '../../../plan/request.js';
import { countsOf, largestPart, partCount } from '../../../plan/cuts.js';
import { volumeOf } from '../../../ir/region.js';
import type { ExecutionOptions } from '../../../job/options.js';
import type { Model } from '../../../ir/model.js';
import type { Vector } from '../../../ir/space.js';
import { bytesPerBlockCell } from '../footprint.js';
import { checkMemory, evenSplit, memberOf } from './fit.js';

export interface Sharing {
  /** The largest part. */
  readonly size: Vector;
  /** How many parts a device holds. */
  readonly regions: number;
  /** For people to read. */
  readonly lines: string[];
}

/** How several devices of like speed would share a grid. It allocates nothing. */
export function describeSharing(
  contexts: readonly Context[],
  model: Model,
  options: ExecutionOptions,
): Sharing {
  const share = volumeOf(model.shape) / contexts.length;
  for (const context of contexts) checkMemory(context, model, options, share);
  const members = contexts.map((context) => memberOf(context, model));
  const requested = requestedCuts(model, options);
  const cuts = requested ?? evenSplit(model, members).cuts;
  const size = largestPart(cuts);
  const regions = Math.ceil(partCount(cuts) / contexts.length);
  const spell = (vector: Vector): string => formatShape(vector.slice(0, model.rank));
  const bytes = regions * volumeOf(size) * bytesPerBlockCell(model);
  const lines = [
    `chunks: ${partCount(cuts)} (${spell(countsOf(cuts))}) of up to ${spell(size)}, which stay ` +
      `on ${contexts.length} devices${requested ? '' : '; a faster device gets a larger share'}`,
    `memory: up to ${formatBytes(bytes)} on each device, and its halos`,
    'traffic: only halos, through host memory',
  ];
  return { size, regions, lines };
}
