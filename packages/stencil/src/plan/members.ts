/** How many members of a batch lie side by side on a device. */
import { marchAxis } from '../ir/reach.js';
import { volumeOf, wholeRegion } from '../ir/region.js';
import { deviceRoom, mostCellsInBuffer } from './budget.js';
import { fusionOf, handWrittenOf } from './fusion.js';
import { clashingPitchOf, layoutOf, memberPitchOf } from './layout.js';
import type { Target } from './target.js';

/** Cells that keep a device busy for many times as long as a launch takes. */
const FILLING_CELLS = { cpu: 2 ** 20, other: 2 ** 25 };

/** Members multiply a launch's groups along its last axis, which GPUs limit to this. */
const MOST_GROUPS = 65_535;

/** Whether one device can hold a member's whole grid, as the user wants it cut. */
export function fitsAlone({ model, budget, cuts }: Target): boolean {
  return !cuts && volumeOf(model.shape) * fusionOf(model).storage.working <= deviceRoom(budget);
}

/** As many as fill the device, and so that the last of the waves is as full as the others. */
export function membersAtOnce({ model, device, budget, cuts }: Target, count: number): number {
  if (cuts || handWrittenOf(model) || fusionOf(model).solves.length > 0) return 1;
  const cells = memberPitchOf(layoutOf(wholeRegion(model.shape), clashingPitchOf(model, device)));
  const room = Math.min(
    FILLING_CELLS[device.type === 'cpu' ? 'cpu' : 'other'],
    mostCellsInBuffer(model, budget),
    // Members that can rest take more buffers than one grid does.
    deviceRoom(budget) / (2 * fusionOf(model).storage.working),
  );
  const depth = model.shape[marchAxis(model)];
  const most = Math.max(1, Math.floor(Math.min(room / cells, MOST_GROUPS / depth)));
  return Math.ceil(count / Math.ceil(count / most));
}
