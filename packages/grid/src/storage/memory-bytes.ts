import type { ByteStore } from './bytes.js';

export function memoryBytes(name: string, data: Uint8Array): ByteStore {
  return {
    name,
    size: data.length,
    async read(spans) {
      for (const { position, bytes } of spans) {
        bytes.set(data.subarray(position, position + bytes.length));
      }
    },
    async write(spans) {
      for (const { position, bytes } of spans) data.set(bytes, position);
    },
    async close() {},
  };
}
