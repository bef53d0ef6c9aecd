import {
  ArgumentError,
  DeviceLostError,
  openContext,
  type Backend,
  type Context,
  type ContextOptions,
  type Device,
  type DeviceFilter,
  type Program,
} from '@halocline/core';
import type { Cases, Fixture } from './case.js';
import { argumentCases } from './cases/arguments.js';
import { bufferCases } from './cases/buffers.js';
import { capabilityCases } from './cases/capabilities.js';
import { deviceCases } from './cases/devices.js';
import { imageCases } from './cases/images.js';
import { languageCases } from './cases/language.js';
import { launchCases } from './cases/launches.js';
import { libraryCases } from './cases/libraries.js';
import { lifetimeCases } from './cases/lifetimes.js';
import { mirrorCases } from './cases/mirrors.js';
import { programCases } from './cases/programs.js';
import { queueCases } from './cases/queues.js';
import { regionCases } from './cases/regions.js';
import { tunerCases } from './cases/tuner.js';
import { defaultDevice, makeFolder, removeFolder } from './host/host.js';
import { hostTopics } from './host/topics.js';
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
  ...hostTopics,
  language: languageCases,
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

interface Session {
  readonly context: Context;
  /** If they do not build, the cases that need them fail, and the others still tell something. */
  readonly sharedKernels: Program | Error;
}

async function openSession(options: ContextOptions): Promise<Session> {
  const context = await openContext(options);
  const building = context.build(sharedSource, { cache: false });
  return { context, sharedKernels: await building.catch((error: Error) => error) };
}

/** The suite on one device, for a test framework to run case by case, one at a time. */
export class Suite implements AsyncDisposable {
  private constructor(
    private readonly target: Target,
    private readonly observer: Observer,
    private session: Session,
  ) {}

  /** Opens the device and builds the shared kernels. It rejects if there is no such device. */
  static async open(target: Target): Promise<Suite> {
    const observer = new Observer(target.backend);
    const device = target.device ?? defaultDevice();
    const session = await openSession({ backends: [observer.backend], device });
    return new Suite(target, observer, session);
  }

  /** The device under test. */
  get device(): Device {
    return this.session.context.device;
  }

  /** Rejects if the case fails. */
  async run(name: string): Promise<void> {
    const body = cases.get(name);
    if (!body) throw new ArgumentError(`There is no conformance case named "${name}".`);
    if (this.session.context.closed) this.session = await openSession({ device: this.device });
    const { context } = this.session;
    const firstQueue = context.queue;
    const folder = await makeFolder();
    const opened: Context[] = [];
    this.observer.takeTransfers();
    try {
      await body(this.#fixture(folder, opened));
      await Promise.all([context.finish(), ...opened.map((other) => other.close())]);
    } catch (error) {
      // The next case then opens the device again, and so fails only for reasons of its own.
      if (error instanceof DeviceLostError) await Promise.allSettled([context.close()]);
      throw error;
    } finally {
      if (!context.closed) context.queue = firstQueue;
      await Promise.allSettled(opened.map((other) => other.close()));
      await removeFolder(folder);
    }
  }

  /** Frees the device. */
  async close(): Promise<void> {
    const { context } = this.session;
    if (!context.closed) await context.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #fixture(folder: string, opened: Context[]): Fixture {
    const { device, observer } = this;
    const { context, sharedKernels } = this.session;
    return {
      backend: observer.backend,
      observer,
      device,
      context,
      folder,
      adopt: this.target.adopt,
      kernel(name) {
        if (sharedKernels instanceof Error) throw sharedKernels;
        return sharedKernels.kernel(name);
      },
      async open(options = {}) {
        const other = await openContext({ device, ...options });
        opened.push(other);
        return other;
      },
    };
  }
}
