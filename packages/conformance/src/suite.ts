import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  ArgumentError,
  openContext,
  type Backend,
  type Context,
  type Device,
  type DeviceFilter,
  type Program,
} from '@halocline/core';
import type { Cases, Fixture } from './case.js';
import { argumentCases } from './cases/arguments.js';
import { bufferCases } from './cases/buffers.js';
import { cacheCases } from './cases/cache.js';
import { capabilityCases } from './cases/capabilities.js';
import { deviceCases } from './cases/devices.js';
import { imageCases } from './cases/images.js';
import { launchCases } from './cases/launches.js';
import { libraryCases } from './cases/libraries.js';
import { lifetimeCases } from './cases/lifetimes.js';
import { mirrorCases } from './cases/mirrors.js';
import { programCases } from './cases/programs.js';
import { queueCases } from './cases/queues.js';
import { regionCases } from './cases/regions.js';
import { tunerCases } from './cases/tuner.js';
import { sharedSource } from './kernels.js';
import { Observer } from './observer.js';

/** What the suite is run on. */
export interface Target {
  readonly backend: Backend;
  /** By default the variable `HALOCLINE_TEST_DEVICE`, or else the backend's best device. */
  readonly device?: DeviceFilter;
  /** For a backend that can adopt: a new context on the native handles of an open one. */
  readonly adopt?: (original: Context) => Promise<Context>;
}

const topics: Readonly<Record<string, Cases>> = {
  devices: deviceCases,
  buffers: bufferCases,
  regions: regionCases,
  images: imageCases,
  mirrors: mirrorCases,
  lifetimes: lifetimeCases,
  programs: programCases,
  cache: cacheCases,
  libraries: libraryCases,
  arguments: argumentCases,
  launches: launchCases,
  queues: queueCases,
  tuner: tunerCases,
  capabilities: capabilityCases,
};

const cases = new Map<string, Cases[string]>(
  Object.entries(topics).flatMap(([topic, members]) =>
    Object.entries(members).map(([name, run]) => [`${topic}: ${name}`, run] as const),
  ),
);

/** The name of every case, each starting with its topic. */
export const caseNames: readonly string[] = [...cases.keys()];

/** The suite on one device, for a test framework to run case by case, one at a time. */
export class Suite implements AsyncDisposable {
  private constructor(
    private readonly target: Target,
    private readonly observer: Observer,
    private readonly context: Context,
    private readonly sharedKernels: Program | Error,
  ) {}

  /** Opens the device and builds the shared kernels. It rejects if there is no such device. */
  static async open(target: Target): Promise<Suite> {
    const observer = new Observer(target.backend);
    const device = target.device ?? process.env.HALOCLINE_TEST_DEVICE;
    const context = await openContext({ backends: [observer.backend], device });
    // If they do not build, the cases that need them fail, and the others still tell something.
    const sharedKernels = await context
      .build(sharedSource, { cache: false })
      .catch((error: Error) => error);
    return new Suite(target, observer, context, sharedKernels);
  }

  get device(): Device {
    return this.context.device;
  }

  /** Rejects if the case fails. */
  async run(name: string): Promise<void> {
    const body = cases.get(name);
    if (!body) throw new ArgumentError(`There is no conformance case named "${name}".`);
    const { context } = this;
    const firstQueue = context.queue;
    const folder = await mkdtemp(join(tmpdir(), 'halocline-conformance-'));
    const opened: Context[] = [];
    this.observer.takeTransfers();
    try {
      await body(this.#fixture(folder, opened));
      await Promise.all([context.finish(), ...opened.map((other) => other.close())]);
    } finally {
      context.queue = firstQueue;
      await Promise.allSettled(opened.map((other) => other.close()));
      await rm(folder, { recursive: true, force: true });
    }
  }

  close(): Promise<void> {
    return this.context.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #fixture(folder: string, opened: Context[]): Fixture {
    const { device, observer, sharedKernels } = this;
    return {
      backend: observer.backend,
      observer,
      device,
      context: this.context,
      folder,
      adopt: this.target.adopt,
      kernel(name) {
        if (sharedKernels instanceof Error) throw sharedKernels;
        return sharedKernels.kernel(name);
      },
      async open(options = {}) {
        const context = await openContext({ device, ...options });
        opened.push(context);
        return context;
      },
    };
  }
}
