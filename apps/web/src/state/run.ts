/** Takes each change through the checker to the engine. The last good version keeps running. */
import type { Preview } from '@halocline/stencil/internal';
import { batch, effect, signal } from '@preact/signals';
import type { Remote } from 'comlink';
import type { Outline, Problem, Version } from '../engine/messages.js';
import type { Api, Language } from '../engine/worker.js';
import { fault, type Fault } from './messages.js';
import { Thread } from './thread.js';
import { change, inputs, work, type Work } from './work.js';

/** A version that has no mistakes. */
export interface Checked {
  readonly work: string;
  readonly version: Version;
  readonly outline: Outline;
  readonly preview: Preview;
}

export interface Running extends Checked {
  /** Changes when the fields start anew, and not when only params do. */
  readonly build: number;
}

const TYPING_MILLISECONDS = 250;

/** What a link may take without asking: bytes of the GPU's memory, and operations in a step. */
const LIGHT = { bytes: 2 ** 27, operations: 5e8 };

export const language = signal<Language | undefined>();
export const device = signal<{ name: string; isSoftware: boolean } | undefined>();
/** Of the text that was last checked. */
export const verdict = signal<
  { text: string; problems: readonly Problem[]; outline: Outline | undefined } | undefined
>();
export const checked = signal<Checked | undefined>();
export const running = signal<Running | undefined>();
export const isBuilding = signal(false);

let checker = new Thread();
let runner = new Thread();

type Engine = Remote<Api['engine']>;

export function withEngine<Result>(
  call: (engine: Engine) => Promise<Result>,
): Promise<Result | undefined> {
  return runner.call((api) => call(api.engine as unknown as Engine));
}

export function fail({ name, message }: Fault): void {
  fault.value = { name, message };
}

/** Makes work that runs once at a time, and once more if it was asked for meanwhile. */
function coalesced(task: () => Promise<void>): () => void {
  let [isBusy, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      await task().catch(fail);
    }
    isBusy = false;
  };
}

const checkLatest = coalesced(async () => {
  language.value ??= await checker.call((api) => api.language());
  const { id, name, text, params, shape, steps } = work.value;
  const good = checked.value;
  const check = async (version: Version): Promise<Checked | undefined> => {
    const found = await checker.call((api) => api.check(version, good?.outline.params));
    if (!found || id !== work.value.id) return undefined;
    const { problems, outline, preview } = found;
    if (version.text === text) verdict.value = { text, problems, outline };
    return (
      preview && {
        work: id,
        version: { ...version, params: found.params },
        outline: outline!,
        preview,
      }
    );
  };
  const wanted = { text, file: `${name}.yaml`, params, shape, steps, inputs: inputs.value };
  let next = await check(wanted);
  // While the text has a mistake, the controls still act on the last good one.
  if (!next && good && good.version.text !== text) {
    next = await check({ ...wanted, text: good.version.text });
  }
  if (!next) return;
  const undone = Object.keys(params).filter((param) => !(param in next.version.params));
  if (undone.length > 0) {
    const kept = Object.entries(work.value.params).filter(([param]) => !undone.includes(param));
    change({ params: Object.fromEntries(kept) });
  }
  const isSame = JSON.stringify(next.version) === JSON.stringify(checked.value?.version);
  if (!isSame) checked.value = next;
});

/** Waits for the first check of a stencil that has just been opened. */
export async function outlineNow(): Promise<Outline | undefined> {
  while (!verdict.value) await new Promise(requestAnimationFrame);
  return verdict.value.outline ?? checked.value?.outline;
}

function waitsForClick({ isForeign }: Work, { preview: { cost } }: Checked): boolean {
  return !!isForeign && !(cost.bytes <= LIGHT.bytes && cost.operations <= LIGHT.operations);
}

let builds = 0;

export const loadLatest = coalesced(async () => {
  const next = checked.value;
  if (running.value?.work !== work.value.id) await withEngine((engine) => engine.unload());
  if (!next) return;
  if (!('gpu' in navigator)) {
    const message = isSecureContext
      ? 'Use a current Chrome, Edge, Firefox or Safari, with graphics acceleration on.'
      : 'A browser offers it only over HTTPS, or from localhost.';
    return fail({ name: 'NoDriverError', message });
  }
  device.value ??= await withEngine((engine) => engine.device());
  if (waitsForClick(work.value, next)) return fail({ name: 'Heavy', message: '' });
  isBuilding.value = true;
  const build = await withEngine((engine) =>
    engine.load(next.version, next.preview, ++builds),
  ).finally(() => (isBuilding.value = false));
  if (build === undefined || next.work !== work.value.id) return;
  running.value = { ...next, build };
});

/** Gives up the device and all that it was doing, and starts the last good version anew. */
export function restartEngine(): void {
  runner = runner.replaced();
  batch(() => (running.value = fault.value = device.value = undefined));
  loadLatest();
}

export function followWork(): void {
  let last: Work | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const checkNow = (): void => {
    if (checker.isStuck && language.value) checker = checker.replaced();
    checkLatest();
  };
  effect(() => {
    const [current] = [work.value, inputs.value];
    const isOther = current.id !== last?.id;
    if (isOther) checked.value = running.value = verdict.value = fault.value = undefined;
    clearTimeout(timer);
    timer = setTimeout(checkNow, !isOther && current.text !== last?.text ? TYPING_MILLISECONDS : 0);
    last = current;
  });
  let loaded: string | undefined;
  checked.subscribe((next) => {
    // A step or a build that goes on and on must not hold up another text.
    const isHeldUp = runner.isStuck && next?.version.text !== loaded;
    loaded = next?.version.text;
    queueMicrotask(isHeldUp ? restartEngine : loadLatest);
  });
}
