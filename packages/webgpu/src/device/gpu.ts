import {
  DeviceLostError,
  DriverError,
  HaloclineError,
  OutOfMemoryError,
  type DeviceInfo,
} from '@halocline/core';

/** What a call to WebGPU made, and the error, if any, that WebGPU reports for it a moment later. */
export interface Guarded<Value> {
  readonly value: Value;
  readonly failure: Promise<HaloclineError | undefined>;
}

/** A `GPUDevice` whose errors become typed errors instead of lines on the terminal. */
export class Gpu {
  /** Copied once: each read of a limit is a call into Dawn. */
  readonly maxGroupsPerAxis: number;
  readonly uniformAlignment: number;
  readonly storageAlignment: number;
  #fault: Error | undefined;

  constructor(
    readonly device: GPUDevice,
    readonly info: DeviceInfo,
  ) {
    this.maxGroupsPerAxis = device.limits.maxComputeWorkgroupsPerDimension;
    this.uniformAlignment = device.limits.minUniformBufferOffsetAlignment;
    this.storageAlignment = device.limits.minStorageBufferOffsetAlignment;
    void device.lost.then(({ message }) => {
      this.#fault = new DeviceLostError(
        `${info.name} was lost, so its context must be opened anew: ${message}`,
      );
    });
  }

  /** Why nothing that the device computes can be trusted any longer, if that is so. */
  get fault(): Error | undefined {
    return this.#fault;
  }

  /** Records that work was lost. Every later wait rejects. */
  fail(error: Error): void {
    this.#fault ??=
      error instanceof HaloclineError
        ? error
        : new DriverError(`${this.info.name} failed: ${error.message}`, error.name, {
            cause: error,
          });
  }

  /** Makes a call to WebGPU. `action` completes "… could not", as in `allocate 8 bytes`. */
  guard<Value>(action: string, call: () => Value): Guarded<Value> {
    const { device } = this;
    device.pushErrorScope('validation');
    device.pushErrorScope('out-of-memory');
    let value: Value;
    let scopes: Promise<GPUError | null>[];
    try {
      value = call();
    } finally {
      scopes = [device.popErrorScope(), device.popErrorScope()];
    }
    const summary = `${this.info.name} could not ${action}`;
    const failure = Promise.all(scopes).then(
      ([exhausted, invalid]) => {
        if (exhausted) return outOfMemory(summary, exhausted);
        if (invalid) return new DriverError(`${summary}: ${invalid.message}`, 'GPUValidationError');
        return undefined;
      },
      (cause: Error) => new DeviceLostError(`${summary}: ${cause.message}`, { cause }),
    );
    return { value, failure };
  }

  /** Throws an `OutOfMemoryError` at once if the host cannot map the buffer. */
  allocate(descriptor: GPUBufferDescriptor): Guarded<GPUBuffer> {
    const action = `allocate ${descriptor.size} bytes`;
    try {
      return this.guard(action, () => this.device.createBuffer(descriptor));
    } catch (cause) {
      throw outOfMemory(`${this.info.name} could not ${action}`, cause);
    }
  }

  /** For the backend's own objects, without which the context cannot work. */
  require<Value>({ value, failure }: Guarded<Value>): Value {
    void failure.then((error) => error && this.fail(error));
    return value;
  }
}

function outOfMemory(summary: string, cause: unknown): OutOfMemoryError {
  return new OutOfMemoryError(
    `${summary}: it is out of memory. Close buffers that are no longer needed, or use smaller ones.`,
    { cause },
  );
}
