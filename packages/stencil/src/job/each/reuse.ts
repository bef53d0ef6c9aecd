/** What the runs on many files share on one device: its turns, and what one run can leave to the next. */
import type { Context } from '@halocline/core';
import type { Model } from '../../ir/model.js';
import { volumeOf } from '../../ir/region.js';
import { budgetOf, deviceRoom } from '../../plan/budget.js';
import { fusionOf } from '../../plan/fusion.js';
import type { Driver } from '../../runtime/drive/driver.js';
import type { Binder } from '../binder.js';
import { limitsOf } from '../limits.js';
import type { ExecutionOptions } from '../options.js';

const MOST_BINDERS = 64;
const MOST_DRIVERS = 32;
/** Of the device's memory, for drivers that wait. */
const IDLE_SHARE = 1 / 8;

const bytesHeldBy = ({ model }: Driver): number =>
  volumeOf(model.shape) * model.members * fusionOf(model).storage.working;

export class Reuse implements AsyncDisposable {
  /** What is left for the run whose turn it is. */
  readonly memory: number;
  private readonly idleBytes: number;
  /** In both, the one that was used longest ago is first. */
  private readonly binders = new Map<string, Binder>();
  private readonly drivers: Driver[] = [];
  private lastTurn: Promise<unknown> = Promise.resolve();

  /** @param files How many there are to run. */
  constructor(
    { device }: Context,
    options: ExecutionOptions,
    readonly files: number,
  ) {
    const room = deviceRoom(budgetOf(device, limitsOf(options)));
    this.idleBytes = options.memory === undefined ? room * IDLE_SHARE : 0;
    this.memory = options.memory ?? room - this.idleBytes;
  }

  /** Each run plans for the whole device, so one has it at a time. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.lastTurn.then(work);
    this.lastTurn = result.catch(() => {});
    return result;
  }

  binderFor(key: string): Binder | undefined {
    const binder = this.binders.get(key);
    if (binder && this.binders.delete(key)) this.binders.set(key, binder);
    return binder;
  }

  keepBinder(key: string, binder: Binder): void {
    if (!this.binders.has(key)) this.binders.set(key, binder);
    if (this.binders.size > MOST_BINDERS) this.binders.delete(this.binders.keys().next().value!);
  }

  takeDriver(model: Model): Driver | undefined {
    const index = this.drivers.findIndex((driver) => driver.model === model);
    return index < 0 ? undefined : this.drivers.splice(index, 1)[0];
  }

  async keepDriver(driver: Driver): Promise<void> {
    const { drivers } = this;
    Object.assign(driver.effort, { seconds: 0, steps: 0 });
    driver.forgetOrigin();
    drivers.push(driver);
    const held = (): number => drivers.reduce((sum, each) => sum + bytesHeldBy(each), 0);
    while (drivers.length > MOST_DRIVERS || held() > this.idleBytes) await drivers.shift()!.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(this.drivers.splice(0).map((driver) => driver.close()));
  }
}
