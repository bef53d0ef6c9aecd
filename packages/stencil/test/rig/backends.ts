import { openContext, type Backend, type Context, type DeviceLimits } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { afterAll, describe } from 'vitest';
import {
  createSimulation,
  type Simulation,
  type SimulationOptions,
  type StencilSource,
} from '../../src/index.js';
import { metering, type Meter } from './metering.js';

// As the command line does. It spares PoCL a third of each build.
process.env.POCL_WORK_GROUP_SPECIALIZATION ??= '0';

export type Options = Omit<SimulationOptions, 'context'>;

export interface Rig {
  readonly backend: string;
  /** On WebGPU, results need agree only within rounding. */
  readonly tolerance: number;
  /** The same context each time. */
  context(): Promise<Context>;
  /** A simulation that has been run to its end, in that context. */
  run(stencil: StencilSource, options?: Options): Promise<Simulation>;
  /** A new context, whose device claims these limits and counts the bytes in its buffers. */
  metered(limits?: Partial<DeviceLimits>): Promise<{ context: Context; meter: Meter }>;
}

export function rigOf(backend: Backend): Rig {
  const opened: Promise<Context>[] = [];
  const open = (which: Backend) => opened[opened.push(openContext({ backends: [which] })) - 1]!;
  let shared: Promise<Context> | undefined;
  const context = () => (shared ??= open(backend));
  afterAll(async () => {
    for (const each of opened) await (await each).close();
  });
  return {
    backend: backend.name,
    tolerance: backend === opencl ? 0 : 2e-5,
    context,
    async run(stencil, options = {}) {
      const defaults = {
        context: await context(),
        tune: 'never',
        requireConverged: false,
      } as const;
      const simulation = await createSimulation(stencil, { ...defaults, ...options });
      await simulation.run();
      return simulation;
    },
    async metered(limits = {}) {
      const meter = { bytes: 0, peak: 0, largest: 0 };
      return { context: await open(metering(backend, limits, meter)), meter };
    },
  };
}

/** Declares the same tests for each backend. A backend that is missing fails them. */
export function onEachBackend(title: string, declare: (rig: Rig) => void) {
  for (const backend of [opencl, webgpu]) {
    describe(`${title} on ${backend.name}`, () => declare(rigOf(backend)));
  }
}
