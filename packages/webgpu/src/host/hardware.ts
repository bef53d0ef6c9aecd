import { openNativeLibrary, type NativeLibrary } from './native-library.js';
import { withoutNativeWarnings } from './silence.js';

/** What WebGPU hides about a device, and Vulkan tells. Work is cut to fit these figures. */
export interface Hardware {
  readonly name: string;
  readonly memory: number;
  readonly isDiscrete: boolean;
  readonly computeUnits: number | undefined;
}

// Structure types, and byte offsets in the 64-bit layouts of vulkan_core.h.
const next = 8;
const application = { type: 0, size: 48, apiVersion: 44 };
const instanceInfo = { type: 1, size: 64, application: 24 };
const properties = { type: 1000059001, size: 1024, deviceType: 32, name: 36, nameEnd: 292 };
const multiprocessors = { type: 1000154001, size: 24, count: 16 };
const memoryProperties = { size: 520, heapCount: 260, heaps: 264, heapSize: 16, heapFlags: 8 };
const vulkan11 = (1 << 22) | (1 << 12);
const discreteGpu = 2;
const deviceLocal = 1;
const maxDevices = 64;

let devices: readonly Hardware[] | undefined;

/** Looks an adapter up in Vulkan. There is no answer where Dawn runs on Metal. */
export function queryHardware(adapter: GPUAdapterInfo): Hardware | undefined {
  devices ??= withoutNativeWarnings(listVulkanDevices);
  // Dawn reports the device's name in lower case, with hyphens for other characters.
  const letters = (name: string): string => name.toLowerCase().replaceAll(/[^a-z0-9]/g, '');
  return devices.find(({ name }) => letters(name) === letters(adapter.device));
}

function listVulkanDevices(): Hardware[] {
  const vulkan = openNativeLibrary(
    process.platform === 'win32' ? 'vulkan-1.dll' : 'libvulkan.so.1',
  );
  if (!vulkan) return [];
  const about = structure(application);
  about.writeUInt32LE(vulkan11, application.apiVersion);
  const request = structure(instanceInfo);
  request.writeBigUInt64LE(vulkan.addressOf(about), instanceInfo.application);
  const handle = Buffer.alloc(8);
  const create = vulkan.declare('int vkCreateInstance(void *, void *, void *)');
  if (create(request, null, handle) !== 0) return [];

  const instance = handle.readBigUInt64LE();
  try {
    const count = Uint32Array.of(maxDevices);
    const handles = new BigUint64Array(maxDevices);
    const enumerate = vulkan.declare('int vkEnumeratePhysicalDevices(uintptr_t, void *, void *)');
    if (enumerate(instance, count, handles) < 0) return [];
    return Array.from(handles.subarray(0, count[0]), (device) => describe(vulkan, device));
  } finally {
    vulkan.declare('void vkDestroyInstance(uintptr_t, void *)')(instance, null);
  }
}

function describe(vulkan: NativeLibrary, device: bigint): Hardware {
  const general = structure(properties);
  const nvidia = structure(multiprocessors);
  general.writeBigUInt64LE(vulkan.addressOf(nvidia), next);
  vulkan.declare('void vkGetPhysicalDeviceProperties2(uintptr_t, void *)')(device, general);
  return {
    name: general.toString('utf8', properties.name, properties.nameEnd).split('\0')[0]!,
    memory: largestHeap(vulkan, device),
    isDiscrete: general.readUInt32LE(properties.deviceType) === discreteGpu,
    computeUnits: nvidia.readUInt32LE(multiprocessors.count) || undefined,
  };
}

function largestHeap(vulkan: NativeLibrary, device: bigint): number {
  const memory = Buffer.alloc(memoryProperties.size);
  vulkan.declare('void vkGetPhysicalDeviceMemoryProperties(uintptr_t, void *)')(device, memory);
  let largest = 0;
  for (let index = 0; index < memory.readUInt32LE(memoryProperties.heapCount); index++) {
    const heap = memoryProperties.heaps + index * memoryProperties.heapSize;
    if (memory.readUInt32LE(heap + memoryProperties.heapFlags) & deviceLocal) {
      largest = Math.max(largest, Number(memory.readBigUInt64LE(heap)));
    }
  }
  return largest;
}

function structure({ type, size }: { type: number; size: number }): Buffer {
  // Unlike a small Buffer's, this memory is outside the JavaScript heap and never moves.
  const memory = Buffer.from(new ArrayBuffer(size));
  memory.writeUInt32LE(type);
  return memory;
}
