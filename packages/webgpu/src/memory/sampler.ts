import type { BackendSampler, SamplerDescriptor } from '@halocline/core';

const addressingFlags: Record<SamplerDescriptor['addressing'], number> = {
  none: 0,
  'clamp-to-edge': 2,
  clamp: 4,
  repeat: 6,
  'mirrored-repeat': 8,
};

const filterFlags: Record<SamplerDescriptor['filter'], number> = { nearest: 0x10, linear: 0x20 };

/** A sampler is one word of OpenCL's `CLK_` flags. */
export class WebGpuSampler implements BackendSampler {
  readonly flags: number;

  constructor({ normalized, addressing, filter }: SamplerDescriptor) {
    this.flags = Number(normalized) | addressingFlags[addressing] | filterFlags[filter];
  }

  release(): void {}
}
