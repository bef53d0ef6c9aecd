import { UnsupportedError, type Capabilities, type Device } from '@halocline/core';
import { assert } from './host/assert.js';

type ErrorClass<T extends Error> = new (...args: never[]) => T;

export function assertValues(actual: Iterable<unknown>, expected: Iterable<unknown>): void {
  assert.deepEqual([...actual], [...expected]);
}

/** Asserts that an action throws or rejects with an error of a class, which says certain things. */
export async function assertFails<T extends Error>(
  action: () => unknown,
  type: ErrorClass<T>,
  ...mentions: (string | RegExp)[]
): Promise<T> {
  try {
    await action();
  } catch (error) {
    assert.ok(error instanceof type, `Expected a ${type.name}, but got ${String(error)}`);
    for (const mention of mentions) {
      if (mention instanceof RegExp) assert.match(error.message, mention);
      else assert.ok(error.message.includes(mention), `No "${mention}" in: ${error.message}`);
    }
    return error;
  }
  assert.fail(`Expected a ${type.name} from ${action.toString()}`);
}

/** Runs a case's body, or on a device without the capability, asserts the error that names it. */
export async function withCapability(
  device: Device,
  capability: keyof Capabilities,
  body: () => Promise<void>,
): Promise<void> {
  if (device.capabilities[capability]) await body();
  else await assertFails(body, UnsupportedError, capability);
}

/** `[0, 1, …, length - 1]`, or `value` of each of those. */
export function sequence(length: number, value = (index: number) => index): number[] {
  return Array.from({ length }, (_, index) => value(index));
}
