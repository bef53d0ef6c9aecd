import { parseArgs } from 'node:util';
import { runConformance, type Target } from '@halocline/conformance';

const targets: Record<string, () => Promise<Target>> = {
  async opencl() {
    const { adoptContext, opencl } = await import('@halocline/opencl');
    return {
      backend: opencl,
      adopt: ({ handle, queue }) => adoptContext({ context: handle!, queue: queue.handle }),
    };
  },
  async webgpu() {
    return { backend: (await import('@halocline/webgpu')).webgpu };
  },
};

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      backend: { type: 'string', multiple: true, default: Object.keys(targets) },
      device: { type: 'string' },
      only: { type: 'string' },
      verbose: { type: 'boolean' },
    },
  });
  for (const name of values.backend) {
    const target = await targets[name]?.();
    if (!target) throw new Error(`--backend takes ${Object.keys(targets).join(' or ')}.`);
    const { failed } = await runConformance(
      { ...target, device: values.device },
      { only: values.only, verbose: values.verbose },
    );
    if (failed.length > 0) process.exitCode = 1;
  }
}
