import type { DeviceInfo } from '@halocline/core';
import type { Model } from '../ir/model.js';
import type { Budget } from './budget.js';
import type { Cuts } from './cuts.js';
import type { Sharing } from './in-core/decomposition.js';

/** What a plan is made for. */
export interface Target {
  readonly model: Model;
  readonly device: DeviceInfo;
  readonly budget: Budget;
  /** The user's own cuts. */
  readonly cuts?: Cuts | undefined;
  /** Present where other devices hold some of the grid. */
  readonly sharing?: Sharing | undefined;
}
