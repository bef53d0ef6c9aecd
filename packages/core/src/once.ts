interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
  delete(key: Key): unknown;
}

/**
 * The value of a key, made once however many callers ask at the same time, and made again after it
 * failed or was closed.
 */
export async function openOnce<Key, Value extends { readonly closed: boolean }>(
  store: Store<Key, Promise<Value>>,
  key: Key,
  open: () => Promise<Value>,
): Promise<Value> {
  for (let known = store.get(key); known; known = store.get(key)) {
    const value = await known;
    if (!value.closed) return value;
    if (store.get(key) === known) store.delete(key);
  }
  const opening = open();
  store.set(key, opening);
  opening.catch(() => store.delete(key));
  return opening;
}
