import type { WgslFeatures } from '@halocline/compiler';
import type {
  BackendContext,
  BufferDescriptor,
  BuildRequest,
  DeviceInfo,
  ImageDescriptor,
  QueueDescriptor,
  SamplerDescriptor,
} from '@halocline/core';
import { Painter } from './canvas/painter.js';
import { probeFeatures } from './device/features.js';
import { BufferUsage } from './device/flags.js';
import { Gpu } from './device/gpu.js';
import { Allocation, WebGpuBuffer } from './memory/buffer.js';
import { WebGpuImage } from './memory/image.js';
import { WebGpuSampler } from './memory/sampler.js';
import type { LaunchSite } from './program/launch.js';
import { Printer } from './program/printer.js';
import { WebGpuProgram } from './program/program.js';
import { WebGpuQueue } from './queue/queue.js';
import { Stopwatch } from './queue/stopwatch.js';
import { Timeline } from './queue/timeline.js';
import { Transfers } from './transfer/transfers.js';

const lockBytes = 4096;

interface ContextOptions extends QueueDescriptor {
  /** Whether to destroy the device with the context. */
  readonly ownsDevice: boolean;
}

/** Core's context on one `GPUDevice`. */
export class WebGpuContext implements BackendContext {
  readonly zeroesBuffers = true;
  readonly queues: readonly WebGpuQueue[];
  readonly #timeline: Timeline;
  readonly #transfers: Transfers;
  readonly #site: LaunchSite;
  #stopwatch: Stopwatch | undefined;
  #painter: Painter | undefined;
  #features: Promise<WgslFeatures> | undefined;

  constructor(
    device: GPUDevice,
    info: DeviceInfo,
    private readonly options: ContextOptions,
  ) {
    const gpu = new Gpu(device, info);
    this.#timeline = new Timeline(gpu);
    this.#transfers = new Transfers(this.#timeline);
    this.#site = {
      timeline: this.#timeline,
      printer: new Printer(this.#timeline, this.#transfers),
      locks: gpu.require(gpu.allocate({ size: lockBytes, usage: BufferUsage.storage })),
    };
    this.queues = [this.createQueue(0, options)];
  }

  get painter(): Painter {
    return (this.#painter ??= new Painter(this.#timeline));
  }

  createQueue(_device: number, { profiling }: QueueDescriptor): WebGpuQueue {
    const canTime = profiling && this.#timeline.gpu.info.capabilities.timings;
    const stopwatch = canTime
      ? (this.#stopwatch ??= new Stopwatch(this.#timeline, this.#transfers))
      : undefined;
    return new WebGpuQueue(this.#timeline, this.#transfers, stopwatch);
  }

  createBuffer({ byteLength, data }: BufferDescriptor): WebGpuBuffer {
    const allocation = new Allocation(this.#timeline, byteLength, data && [data]);
    return new WebGpuBuffer(allocation, 0, byteLength);
  }

  createImage(descriptor: ImageDescriptor): WebGpuImage {
    return new WebGpuImage(this.#timeline, descriptor);
  }

  createSampler(descriptor: SamplerDescriptor): WebGpuSampler {
    return new WebGpuSampler(descriptor);
  }

  async build(request: BuildRequest): Promise<WebGpuProgram> {
    const { gpu } = this.#timeline;
    const features = await (this.#features ??= probeFeatures(gpu)).catch((error: Error) => {
      throw gpu.fault ?? error;
    });
    if (gpu.fault) throw gpu.fault;
    return new WebGpuProgram(this.#site, request, features);
  }

  release(): void {
    const { gpu, recorder } = this.#timeline;
    this.#timeline.add(async () => {
      // Destroying a busy device would block the event loop.
      await Promise.allSettled([recorder.fence(), this.#transfers.delivered, this.#features]);
      this.#stopwatch?.destroy();
      this.#painter?.destroy();
      this.#site.printer.destroy();
      this.#site.locks.destroy();
      this.#transfers.destroy();
      recorder.stashBuffer.destroy();
      if (this.options.ownsDevice) gpu.device.destroy();
    });
  }
}
