export function nextTurn(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => Object.assign(port1, { onmessage: resolve }));
}

export const defaultDevice = (): undefined => undefined;

/** Only a name, which keeps one case's cache apart from another's. */
export const makeFolder = async (): Promise<string> => crypto.randomUUID();

export async function removeFolder(): Promise<void> {}

export function collectGarbageNow(): void {
  const { gc } = globalThis as { gc?: () => void };
  if (!gc) throw new Error('This case needs gc(). Start Chromium with --js-flags=--expose-gc.');
  gc();
}
