/** What the user is working on, and how that outlasts the page. */
import { batch, signal } from '@preact/signals';
import { del, get, set } from 'idb-keyval';
import { isScalar, parseDocument } from 'yaml';
import type { Input, Params } from '../engine/messages.js';
import { testPatterns } from '../files/test-pattern.js';
import { opening, type Shipped } from './gallery.js';
import { tell, telling } from './messages.js';

export interface Work {
  readonly id: string;
  readonly name: string;
  readonly text: string;
  /** As it was opened, or last saved. */
  readonly original: string;
  /** The controls' values, where they differ from the text's. */
  readonly params: Params;
  readonly shape?: readonly number[] | undefined;
  readonly steps?: number | undefined;
  /** Whether the run pauses at the stencil's `steps`. By default only a filter's does. */
  readonly stops?: boolean;
  readonly isShipped?: boolean;
  /** It came by a link, and the user has not yet let it run if it is heavy. */
  readonly isForeign?: boolean;
  /** The file that `halocline open` was given. */
  readonly path?: string | undefined;
  /** The key of the `halocline open` that it came from. */
  readonly session?: string | undefined;
}

const CURRENT = 'halocline.current';
const DRAFT = 'halocline.draft.';

const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join('-');

/** The name becomes that of a file, and part of a command. */
export function workOf(name: string, text: string, more: Partial<Work> = {}): Work {
  const stem = name.replace(/^.*[\\/]|\.ya?ml$/gi, '').slice(0, 80);
  const plain = stem.replace(/[^\p{L}\p{N}_.-]+/gu, '-').replace(/^[.-]+/, '') || 'stencil';
  const lines = text.replace(/\r\n?/g, '\n');
  return { id: newId(), name: plain, text: lines, original: lines, params: {}, ...more };
}

export const work = signal(workOf(opening.name, opening.text, { isShipped: true }));
export const inputs = signal<readonly Input[]>([]);

export const isEdited = ({ text, original }: Work): boolean => text !== original;

let hasWarned = false;

/** A browser may refuse storage, or have none left. */
function withStorage<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    if (!hasWarned) tell('This browser will not keep your work. Save it before you leave.');
    hasWarned = true;
    return undefined;
  }
}

const parsed = (json: string | null): Work | undefined => JSON.parse(json ?? 'null') ?? undefined;

/** What this tab had before a reload, or else what any tab had last. */
export function lastWork(): Work | undefined {
  return withStorage(() =>
    parsed(sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT)),
  );
}

/** Every edit that has not been saved. */
export function drafts(): Work[] {
  const read = (): Work[] =>
    Object.keys(localStorage).flatMap((key) =>
      key.startsWith(DRAFT) ? parsed(localStorage.getItem(key))! : [],
    );
  return withStorage(read) ?? [];
}

function keepAsDraft(draft: Work): void {
  withStorage(() => localStorage.setItem(DRAFT + draft.id, JSON.stringify(draft)));
}

/** Makes a draft of its own from a text that is about to be replaced. */
export function setAside({ name, text, params, shape, steps, isForeign }: Work): void {
  keepAsDraft(workOf(`${name}-unsaved`, text, { params, shape, steps, isForeign, original: '' }));
}

export function discardDraft({ id }: Work): void {
  withStorage(() => localStorage.removeItem(DRAFT + id));
  if (id !== work.value.id) del(id).catch(() => {});
}

/** Two tabs may hold one work, and then one draft is not enough. */
function spareOtherTab(current: Work, earlier: Work): void {
  const draft = withStorage(() => parsed(localStorage.getItem(DRAFT + current.id)));
  if (!draft || draft.text === earlier.text || draft.text === current.text) return;
  setAside(draft);
  tell("Another tab's edits to this stencil are among the drafts, in the gallery.");
}

function keep(current: Work, earlier = current): void {
  if (isEdited(current) || isEdited(earlier)) spareOtherTab(current, earlier);
  withStorage(() => sessionStorage.setItem(CURRENT, JSON.stringify(current)));
  withStorage(() => localStorage.setItem(CURRENT, JSON.stringify(current)));
  if (isEdited(current)) keepAsDraft(current);
  else if (isEdited(earlier)) discardDraft(current);
}

/** A link in the address bar would no longer tell what the page holds. */
function forgetLink(): void {
  if (location.hash) history.replaceState(history.state, '', location.pathname + location.search);
}

export function change(changes: Partial<Work>): void {
  const earlier = work.value;
  work.value = { ...earlier, ...changes };
  keep(work.value, earlier);
  if ('text' in changes || 'params' in changes) forgetLink();
}

/** @param given Inputs that come with it. Those that the user dropped on it replace them. */
export async function openWork(next: Work, given: readonly Input[] = []): Promise<void> {
  const kept = await get<Input[]>(next.id).catch(() => undefined);
  const left = work.value;
  if (left.id !== next.id && !isEdited(left)) del(left.id).catch(() => {});
  const others = given.filter(({ target }) => !kept?.some((input) => input.target === target));
  batch(() => {
    work.value = next;
    inputs.value = [...others, ...(kept ?? [])];
  });
  keep(next);
  if (!next.isForeign) forgetLink();
}

export async function openShipped({ name, text, definition }: Shipped): Promise<void> {
  const next = workOf(name, text, { isShipped: true });
  await openWork(next, testPatterns(definition));
  if (inputs.value.length > 0) setInputs(inputs.value);
}

export const SERVED = 'served';

export function setInputs(next: readonly Input[]): void {
  inputs.value = next;
  const own = next.filter(({ id }) => !id.startsWith(SERVED));
  set(work.value.id, own).catch(telling('The input will not outlast a reload.'));
}

export function addInput(input: Omit<Input, 'id'>, first: string | undefined): void {
  const isOther = ({ target = first }: Input): boolean => target !== (input.target ?? first);
  setInputs([...inputs.value.filter(isOther), { ...input, id: newId() }]);
}

export function setParam(name: string, value: number | string | undefined): void {
  const others = Object.entries(work.value.params).filter(([other]) => other !== name);
  const entries = value === undefined ? others : [...others, [name, value]];
  change({ params: Object.fromEntries(entries) });
}

/** Puts the controls' values in the text, and leaves the rest of that as it is. */
export function writeParams(): void {
  let { text } = work.value;
  const unwritten = Object.entries(work.value.params).filter(([name, value]) => {
    const document = parseDocument(text);
    const node = [[name, 'value'], [name]]
      .map((keys) => document.getIn(['params', ...keys], true))
      .find(isScalar);
    if (!node?.range || node.type?.startsWith('BLOCK')) return true;
    const written = Number.isFinite(Number(value)) ? value : JSON.stringify(value);
    text = text.slice(0, node.range[0]) + written + text.slice(node.range[1]);
    return false;
  });
  change({ text, params: Object.fromEntries(unwritten) });
}
