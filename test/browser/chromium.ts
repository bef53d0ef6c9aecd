import { chromium } from 'playwright-core';

/** Debian's Chromium, or the one in HALOCLINE_CHROMIUM, with WebGPU in software. */
export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.HALOCLINE_CHROMIUM ?? '/usr/bin/chromium',
    args: [
      '--enable-unsafe-webgpu',
      '--use-webgpu-adapter=swiftshader',
      '--use-angle=swiftshader',
      '--enable-features=Vulkan',
      '--use-vulkan=swiftshader',
      '--ignore-gpu-blocklist',
      // Drawing the page itself through the software GPU is slower than without it.
      '--disable-gpu-rasterization',
      '--disable-accelerated-2d-canvas',
      '--js-flags=--expose-gc',
    ],
  });
}
