import type { BackendResource } from '@halocline/core';
import type { Handle } from './addon/binding.js';
import { addon } from './addon/load.js';
import type { Submitter } from './queue/submitter.js';

/** An OpenCL object that core holds. */
export class Held<Kind extends string> implements BackendResource {
  constructor(
    readonly native: Handle<Kind>,
    readonly submitter: Submitter,
  ) {}

  get handle(): bigint {
    return addon.addressOf(this.native);
  }

  /** The driver keeps an object for the commands that it has, so only ours need waiting for. */
  release(): void {
    this.submitter.run(() => addon.release(this.native));
  }
}

/** Core hands a backend only the objects that the same backend made. */
export function nativeOf<Kind extends string>(resource: BackendResource): Handle<Kind> {
  return (resource as Held<Kind>).native;
}
