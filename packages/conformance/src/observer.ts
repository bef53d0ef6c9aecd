import type { Backend, BackendContext, BackendQueue } from '@halocline/core';

/** Sits between core and a backend, and records what passes. */
export class Observer {
  readonly backend: Backend;
  /** Events that core has asked for. */
  events = 0;
  builds = 0;
  /** Buffers that are made and not yet released. */
  liveBuffers = 0;
  /** Makes the next event report this failure, as a device would. */
  nextFailure: Error | undefined;
  /** As text, since holding their arrays would hide a runtime that does not. */
  readonly #transfers: string[] = [];

  constructor(observed: Backend) {
    this.backend = {
      name: observed.name,
      discover: () => observed.discover(),
      open: async (devices, options) => this.#watchContext(await observed.open(devices, options)),
    };
  }

  /** The host transfers since the last call, such as `write 16` for 16 bytes. */
  takeTransfers(): string[] {
    return this.#transfers.splice(0);
  }

  #watchContext(context: BackendContext): BackendContext {
    const createQueue = context.createQueue.bind(context);
    const createBuffer = context.createBuffer.bind(context);
    const build = context.build.bind(context);
    context.queues.forEach((queue) => this.#watchQueue(queue));
    context.createQueue = (device, descriptor) => this.#watchQueue(createQueue(device, descriptor));
    context.build = (request) => {
      this.builds++;
      return build(request);
    };
    context.createBuffer = (descriptor) => {
      const buffer = createBuffer(descriptor);
      const release = buffer.release.bind(buffer);
      this.liveBuffers++;
      buffer.release = () => {
        this.liveBuffers--;
        release();
      };
      return buffer;
    };
    return context;
  }

  #watchQueue(queue: BackendQueue): BackendQueue {
    const enqueueWithEvent = queue.enqueueWithEvent.bind(queue);
    queue.enqueueWithEvent = (command) => {
      const event = enqueueWithEvent(command);
      this.events++;
      if ('host' in command) this.#transfers.push(`${command.kind} ${command.host.byteLength}`);
      const failure = this.nextFailure;
      this.nextFailure = undefined;
      if (!failure) return event;
      return { completion: () => event.completion().then(() => Promise.reject(failure)) };
    };
    return queue;
  }
}
