import type { Backend, Context, ContextOptions, Device, Kernel } from '@halocline/core';
import type { Observer } from './observer.js';

/** What a case works with. */
export interface Fixture {
  /** The backend under test, seen through `observer`. */
  readonly backend: Backend;
  readonly observer: Observer;
  readonly device: Device;
  /** Shared by all cases, so none may close it. */
  readonly context: Context;
  /** An empty folder of the case's own. */
  readonly folder: string;
  /** One of the shared kernels, with no arguments set. */
  kernel(name: string): Kernel;
  /** A further context on the device, which is closed after the case. */
  open(options?: ContextOptions): Promise<Context>;
  readonly adopt: ((original: Context) => Promise<Context>) | undefined;
}

/** Cases by name. Each throws if the backend is wrong. */
export type Cases = Readonly<Record<string, (fixture: Fixture) => Promise<void>>>;
