import type { Backend, BackendContext, Discovery, QueueDescriptor } from '@halocline/core';
import { asWork } from './addon/exit.js';
import { translate } from './addon/failure.js';
import { addon, installAdvice, loadAddon } from './addon/load.js';
import { OpenCLContext } from './context.js';
import { describeDevice, isAvailable, type OpenCLDevice } from './device/device.js';
import { providePoclCache } from './device/pocl-cache.js';

let discovered: Discovery | undefined;

/**
 * Khronos's loader, which NVIDIA ships, splits its list of drivers in place. Every child process
 * would then inherit only the first.
 */
function saveDriverList(): () => void {
  const drivers = process.env.OCL_ICD_FILENAMES;
  return () => {
    if (drivers !== undefined) process.env.OCL_ICD_FILENAMES = drivers;
  };
}

/**
 * Does the slow part of `discover` on another thread, and leaves any problem for that to report. The
 * caller must not add or remove a signal listener until it resolves.
 */
export async function startDrivers(): Promise<void> {
  const restore = saveDriverList();
  try {
    loadAddon();
  } catch {
    return;
  }
  await asWork(addon.startDrivers()).finally(restore);
}

function findDevices(): Discovery {
  const advice = providePoclCache() ?? installAdvice;
  try {
    loadAddon();
  } catch (error) {
    return { devices: [], problem: (error as Error).message };
  }
  let problem = 'No OpenCL driver offers a device.';
  const devices = addon.listDevices().flatMap((handle) => {
    try {
      return isAvailable(handle) ? describeDevice(handle) : [];
    } catch (error) {
      // One broken driver must not hide the devices of the others.
      problem = (translate(error, 'describe a device') as Error).message;
      return [];
    }
  });
  return devices.length > 0 ? { devices } : { devices, problem: `${problem} ${advice}` };
}

/** The backend for every device that the system's OpenCL drivers offer. */
export const opencl: Backend = {
  name: 'opencl',

  async discover(): Promise<Discovery> {
    const restore = saveDriverList();
    try {
      return (discovered ??= findDevices());
    } finally {
      restore();
    }
  },

  async open(devices: readonly OpenCLDevice[], options: QueueDescriptor): Promise<BackendContext> {
    const handles = devices.map(({ handle }) => handle);
    try {
      const native = await asWork(addon.createContext(devices[0]!.platform, handles));
      return new OpenCLContext(native, devices, options);
    } catch (error) {
      throw translate(error, `open ${devices[0]!.info.name}`);
    }
  },
};
