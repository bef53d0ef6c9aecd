import { create } from 'webgpu';
import {
  analyze,
  transpileKernel,
  type WgslOptions,
  wgslFrontEndOptions,
} from '../../src/index.js';

const features = { subgroups: true, immediateBytes: 64, uncheckedBarriers: true };

/** Translates a source's last kernel. */
export function translate(text: string, options: WgslOptions = { features }) {
  const program = analyze({ name: 'test.cl', text }, wgslFrontEndOptions(options.features));
  return transpileKernel(
    program,
    program.functions.findLast(({ isKernel }) => isKernel).name,
    options,
  );
}

// The null backend checks WGSL and runs nothing. Dawn aborts if this object is collected.
export const dawn = create(['backend=null', 'enable-dawn-features=allow_unsafe_apis']);
const adapter = await dawn.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: ['subgroups'] });

/** What Dawn has against a module, or undefined. */
export async function objection(code: string) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code });
  return (await device.popErrorScope())?.message.slice(0, 1000);
}
