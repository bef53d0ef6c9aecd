import type { BackendSampler, SamplerDescriptor } from '../backend/memory.js';
import { checkChoice, checkOptions } from '../checks.js';
import type { Context } from '../context/context.js';
import { Resource } from '../context/resource.js';
import { requireCapability } from '../device/device.js';
import { ArgumentError } from '../errors.js';

const repeating = ['repeat', 'mirrored-repeat'] as const;
const addressings = ['none', 'clamp-to-edge', 'clamp', ...repeating] as const;

function describeSampler(options: Partial<SamplerDescriptor>): SamplerDescriptor {
  checkOptions(options, 'sampler', ['normalized', 'addressing', 'filter']);
  const addressing = checkChoice(options.addressing ?? 'clamp-to-edge', 'addressing', addressings);
  const filter = checkChoice(options.filter ?? 'nearest', 'filter', ['nearest', 'linear']);
  const normalized = Boolean(options.normalized);
  if (!normalized && repeating.some((mode) => mode === addressing)) {
    throw new ArgumentError(`addressing: '${addressing}' needs normalized: true.`);
  }
  return { normalized, addressing, filter };
}

/** How a kernel reads an image: the argument of a `sampler_t` parameter. */
export class Sampler extends Resource<BackendSampler> implements SamplerDescriptor {
  readonly normalized: boolean;
  readonly addressing: SamplerDescriptor['addressing'];
  readonly filter: SamplerDescriptor['filter'];

  /** @internal */
  constructor(context: Context, options: Partial<SamplerDescriptor>) {
    requireCapability(context.devices, 'images', 'A sampler');
    const descriptor = describeSampler(options);
    super(context, 'sampler', context.held.createSampler!(descriptor));
    this.normalized = descriptor.normalized;
    this.addressing = descriptor.addressing;
    this.filter = descriptor.filter;
  }
}
