import { wgslFrontEndOptions } from '@halocline/compiler';
import type { DeviceInfo, DeviceLimits } from '@halocline/core';
import { availableParallelism, totalMemory } from '@halocline/core/internal';
import { platform, type Hardware } from '../host/adapters.js';
import { bufferGranule, roundDown } from '../memory/alignment.js';

/** What an adapter and a device have in common. */
interface Offer {
  readonly features: GPUSupportedFeatures;
  readonly limits: GPUSupportedLimits;
}

const vendorNames: Readonly<Record<string, string>> = {
  amd: 'AMD',
  apple: 'Apple',
  arm: 'ARM',
  google: 'Google',
  intel: 'Intel',
  mesa: 'Mesa',
  nvidia: 'NVIDIA',
  qualcomm: 'Qualcomm',
};

const assumedGpu = { memory: 4 * 2 ** 30, computeUnits: 32 };

/** Translated kernels keep a byte offset in an `i32`. */
const maxAddressable = 2 ** 31 - 1;

/** The size of `long16`, which is what OpenCL aligns sub-buffers to. */
const widestType = 128;

/** Describes a WebGPU adapter or device as the OpenCL 1.2 device that it imitates. */
export function describeDevice(
  adapter: GPUAdapterInfo,
  offer: Offer,
  hardware?: Hardware,
): DeviceInfo {
  const isSoftware = adapter.isFallbackAdapter;
  const sharesHostMemory = isSoftware || adapter.vendor === 'apple';
  const memory = hardware?.memory ?? (sharesHostMemory ? totalMemory() / 2 : assumedGpu.memory);
  const hasFixedSubgroups =
    offer.features.has('subgroups') && adapter.subgroupMinSize === adapter.subgroupMaxSize;
  return {
    name: hardware?.name ?? nameOf(adapter),
    vendor: vendorNames[adapter.vendor] ?? adapter.vendor,
    type: isSoftware ? 'cpu' : 'gpu',
    platform,
    driverVersion: adapter.description,
    version: { major: 1, minor: 2 },
    languageVersion: { major: 1, minor: 2 },
    extensions: wgslFrontEndOptions({ subgroups: offer.features.has('subgroups') }).extensions,
    computeUnits:
      hardware?.computeUnits ?? (isSoftware ? availableParallelism() : assumedGpu.computeUnits),
    memory,
    cacheSize: 0,
    unifiedMemory: hardware ? !hardware.isDiscrete : sharesHostMemory,
    // A software device runs work-items as lanes, also where kernels get no subgroup functions.
    ...((hasFixedSubgroups || isSoftware) && { subgroupSize: adapter.subgroupMinSize }),
    ignoresPrefetch: true,
    limits: describeLimits(offer.limits, memory),
    capabilities: {
      fp64: false,
      fp16: false,
      images: true,
      pinnedMemory: false,
      hostMemory: false,
      correctlyRoundedDivideSqrt: false,
      subgroupShuffle: hasFixedSubgroups,
      binaries: false,
      timings: offer.features.has('timestamp-query'),
      nativeHandles: false,
      multiDevice: false,
    },
  };
}

/** Dawn gives names as lower-case words and hyphens, and a software driver's with its version. */
function nameOf({ device, vendor, architecture, isFallbackAdapter }: GPUAdapterInfo): string {
  // A browser tells only the family.
  if (!device) return `${vendorNames[vendor] ?? vendor} ${architecture}`.trim() || 'WebGPU device';
  const words = device.split('-').filter(Boolean);
  return (isFallbackAdapter ? words[0] : words.join(' ')) || 'WebGPU device';
}

function describeLimits(limits: GPUSupportedLimits, memory: number): DeviceLimits {
  const maxAllocation = roundDown(Math.min(limits.maxBufferSize, memory), bufferGranule);
  const maxBinding = Math.min(limits.maxStorageBufferBindingSize, maxAddressable, maxAllocation);
  return {
    maxAllocation,
    maxBinding: roundDown(maxBinding, bufferGranule),
    maxBufferArguments: limits.maxStorageBuffersPerShaderStage,
    localMemory: limits.maxComputeWorkgroupStorageSize,
    maxWorkGroupSize: limits.maxComputeInvocationsPerWorkgroup,
    maxWorkItemSizes: [
      limits.maxComputeWorkgroupSizeX,
      limits.maxComputeWorkgroupSizeY,
      limits.maxComputeWorkgroupSizeZ,
    ],
    subBufferAlignment: Math.max(widestType, limits.minStorageBufferOffsetAlignment),
    maxImage2d: [16384, 16384],
    maxImage3d: [2048, 2048, 2048],
  };
}
