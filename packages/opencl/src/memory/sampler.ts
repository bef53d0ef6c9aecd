import type { BackendSampler, SamplerDescriptor } from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { CL } from '../addon/constants.js';
import { attempt } from '../addon/failure.js';
import { addon } from '../addon/load.js';
import { Held } from '../held.js';
import type { MemoryHost } from './host.js';

const addressingModes: Record<SamplerDescriptor['addressing'], number> = {
  none: CL.ADDRESS_NONE,
  'clamp-to-edge': CL.ADDRESS_CLAMP_TO_EDGE,
  clamp: CL.ADDRESS_CLAMP,
  repeat: CL.ADDRESS_REPEAT,
  'mirrored-repeat': CL.ADDRESS_MIRRORED_REPEAT,
};

const filterModes = { nearest: CL.FILTER_NEAREST, linear: CL.FILTER_LINEAR };

/** A sampler that its context releases: PoCL keeps no reference for the launches that use one. */
class SharedSampler extends Held<'sampler'> {
  override release(): void {}
}

/** A context's samplers, one of each kind. */
export class Samplers {
  readonly #known = new Map<string, Handle<'sampler'>>();

  constructor(private readonly host: MemoryHost) {}

  get({ normalized, addressing, filter }: SamplerDescriptor): BackendSampler {
    const key = [normalized, addressing, filter].join();
    let native = this.#known.get(key);
    if (!native) {
      const modes = [addressingModes[addressing], filterModes[filter]] as const;
      native = attempt('create a sampler', () =>
        addon.createSampler(this.host.native, normalized, ...modes),
      );
      this.#known.set(key, native);
    }
    // Core tells resources apart by identity, so each use gets an object of its own.
    return new SharedSampler(native, this.host.submitter);
  }

  releaseAll(): void {
    for (const native of this.#known.values()) addon.release(native);
  }
}
