import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { collectGarbageNow } from '../../conformance/src/host/host.js';
import { Timeline } from '../src/queue/timeline.js';

test.each([true, false])(
  "a write's array is kept until it ends, and no longer (awaited: %s)",
  async (isAwaited) => {
    let end;
    const ended = new Promise((resolve) => (end = resolve));
    // Like a driver, this queue keeps nothing of a command.
    const timeline = new Timeline({
      enqueueWithEvent: () => ({ completion: () => ended }),
      flush() {},
    });
    const write = () => {
      const host = new Float32Array(8);
      const milestone = timeline.enqueueWithEvent({ kind: 'write', host });
      if (isAwaited) void timeline.wait(timeline.position, milestone);
      return new WeakRef(host);
    };
    const array = write();
    const isKept = async () => {
      await setTimeout();
      collectGarbageNow();
      return array.deref() !== undefined;
    };
    expect(await isKept()).toBe(true);
    end();
    expect([await isKept(), timeline.position]).toEqual([false, 1]);
  },
);
