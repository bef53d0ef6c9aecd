import { fileURLToPath } from 'node:url';

export function galleryFile(name: string) {
  return fileURLToPath(new URL(`../../../../kernels/${name}.yaml`, import.meta.url));
}
