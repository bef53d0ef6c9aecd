import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
import { runConformance } from '../src/index.js';

/** OpenCL, with one kind of command altered on its way. */
function faulty(alter) {
  return {
    ...opencl,
    async open(devices, options) {
      const context = await opencl.open(devices, options);
      for (const queue of context.queues) {
        const enqueue = queue.enqueue.bind(queue);
        queue.enqueue = (command) => enqueue(alter(command));
      }
      return context;
    },
  };
}

test('a backend that ignores the offset of a fill fails, and the report says where', async () => {
  const backend = faulty((it) => (it.kind === 'fill' ? { ...it, byteOffset: 0 } : it));
  const lines = [];
  const report = await runConformance(
    { backend },
    { only: 'any offset', log: (line) => lines.push(line) },
  );
  expect(report.passed).toEqual([]);
  expect(lines[0]).toMatch(/^FAILED buffers: bytes move at any offset/);
  expect(lines.at(-1)).toMatch(/^0 passed, 1 failed on /);
});

test('a missing device or a filter with no case fails the run', async () => {
  await expect(runConformance({ backend: opencl, device: 'absent' })).rejects.toThrow(/No device/);
  await expect(runConformance({ backend: opencl }, { only: 'absent' })).rejects.toThrow(/No case/);
});
