/** The page's side of `halocline open`. Only the address that it prints has the key. */
import { signal } from '@preact/signals';
import type { Input, Params } from '../engine/messages.js';
import { testPatterns } from '../files/test-pattern.js';
import { gallery, opening } from './gallery.js';
import { tell } from './messages.js';
import { change, drafts, isEdited, openWork, SERVED, setAside, work, workOf } from './work.js';
import type { Work } from './work.js';

interface Session {
  readonly stencil?: { path: string; id: string; text: string; isShipped: boolean };
  readonly inputs: readonly Omit<Input, 'id' | 'cells'>[];
  readonly params: Params;
  readonly shape?: number[];
  readonly steps?: number;
}

export const key = new URLSearchParams(location.search).get('key') ?? undefined;

/** The stencil file that is served, as it is on disk. */
export const disk = signal<{ id: string; path: string; text: string } | undefined>();

export const isOnDisk = (candidate: Work): boolean => candidate.id === disk.value?.id;

/** Both the file and the editor have changed. */
export const hasConflict = (): boolean =>
  isOnDisk(work.value) && disk.value!.text !== work.value.original;

const addressOf = (path: string): string => `session${path}?key=${encodeURIComponent(key!)}`;

async function ask(path: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(addressOf(path), request).catch(() => {
    throw new Error('halocline open is no longer running.');
  });
  if (response.ok) return response;
  throw new Error((await response.text()).slice(0, 300));
}

function hear(text: string): void {
  disk.value = { ...disk.value!, text };
  const current = work.value;
  if (!hasConflict()) return;
  if (!isEdited(current) || current.text === text) change({ text, original: text });
}

/** Settles a conflict. The editor's text stays among the drafts. */
export function takeDisk(): void {
  setAside(work.value);
  change({ text: disk.value!.text, original: disk.value!.text });
  tell('Your edits are among the drafts, in the gallery.');
}

export const keepMine = (): void => change({ original: disk.value!.text });

let lastSave: Promise<unknown> = Promise.resolve();

/** Each save must wait to learn what the one before has left on disk. */
export function saveToDisk(): Promise<void> {
  const saved = lastSave.then(save);
  lastSave = saved.catch(() => {});
  return saved;
}

async function save(): Promise<void> {
  if (!isOnDisk(work.value)) throw new Error('Another stencil is open now.');
  const { id, text, original } = work.value;
  await ask('/stencil', { method: 'PUT', body: JSON.stringify({ text, expected: original }) });
  disk.value = { ...disk.value!, text };
  if (work.value.id === id) change({ original: text });
  tell(`Saved ${disk.value.path}.`);
}

let events: EventSource | undefined;

/**
 * Opens what the command was given.
 *
 * @param earlier What the tab held before a reload, if it came from this command.
 */
export async function openSession(earlier?: Work): Promise<void> {
  const { stencil, inputs, params, shape, steps } = await connect();
  const { path = opening.name, text = opening.text, isShipped = true } = stencil ?? {};
  const settings = { params, shape, steps, session: key };
  const fresh = workOf(path, text, isShipped ? { isShipped } : { id: stencil!.id, path });
  const unsaved = drafts().find(({ id }) => id === fresh.id);
  const served = await Promise.all(
    inputs.map(async (input, index) => {
      const cells = await (await ask(`/inputs/${index}`)).blob();
      return { ...input, id: `${SERVED} ${index}`, cells };
    }),
  );
  const shipped = isShipped && gallery.find(({ name }) => name === fresh.name);
  if (shipped && served.length === 0) served.push(...testPatterns(shipped.definition));
  await openWork(earlier ?? { ...fresh, ...unsaved, path: fresh.path, ...settings }, served);
  if (disk.value) hear(text);
}

/** Learns of the served file, and follows it. */
export async function connect(): Promise<Session> {
  const session = (await (await ask('')).json()) as Session;
  if (session.stencil && !session.stencil.isShipped) {
    disk.value = session.stencil;
    events ??= new EventSource(addressOf('/stencil'));
    events.onmessage = ({ data }) => hear(JSON.parse(data));
  }
  return session;
}
