/** Files in, and files out. */
import { elementTypeOf } from '@halocline/grid';
import { npyHeader } from '@halocline/grid/internal';
import { signal } from '@preact/signals';
import { startFileWorker } from '../files/start.js';
import { hasConflict, isOnDisk, saveToDisk } from './host.js';
import { tell, telling } from './messages.js';
import { play, scene } from './player.js';
import { outlineNow, withEngine } from './run.js';
import { field, shape } from './view.js';
import { addInput, inputs, openWork, work, workOf } from './work.js';

const MOST_STENCIL_BYTES = 2 ** 20;
const FILM = { width: 720, frames: 250, milliseconds: 80 };

export const figure: { current: HTMLCanvasElement | null } = { current: null };
/** The frames so far, while an animation is recorded. */
export const recorded = signal<number | undefined>();

function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const stem = (): string => `${work.value.name}-${field.value.replace(/\W+/g, '')}`;

async function openFile(file: File): Promise<void> {
  if (/\.ya?ml$/i.test(file.name)) {
    if (file.size > MOST_STENCIL_BYTES) throw new RangeError('A stencil is at most 1 MiB.');
    const bytes = new Uint8Array(await file.arrayBuffer());
    const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0] ?? 0];
    return openWork(workOf(file.name, new TextDecoder(encoding).decode(bytes)));
  }
  const { api, stop } = startFileWorker();
  const decoded = await api.decode(file).finally(stop);
  const { fields = [], tables = [], required = [], files = [] } = (await outlineNow()) ?? {};
  const isFree = (name: string): boolean => !inputs.value.some(({ target }) => target === name);
  const namesake =
    files.find(({ path }) => `/${path}`.endsWith(`/${file.name}`))?.table ??
    [...fields, ...tables].find((name) => file.name.startsWith(`${name}.`));
  const wanting = [...required, ...files.map(({ table }) => table)].find(isFree);
  const shown = field.value.replace(/\[.*/, '') || fields[0];
  addInput({ ...decoded, target: namesake ?? wanting ?? shown }, fields[0]);
}

/** Stencils come first, since the others are their inputs. */
export async function openFiles(files: Iterable<File>): Promise<void> {
  const rankOf = ({ name }: File): number => Number(!/\.ya?ml$/i.test(name));
  for (const file of [...files].sort((a, b) => rankOf(a) - rankOf(b))) {
    await openFile(file).catch(telling(`Cannot open ${file.name}.`));
  }
}

export function chooseFiles(): void {
  document.querySelector<HTMLInputElement>('input[type=file]')!.click();
}

export function downloadStencil(): void {
  download(`${work.value.name}.yaml`, new Blob([work.value.text], { type: 'application/yaml' }));
}

export function saveStencil(): void {
  if (!isOnDisk(work.value)) return downloadStencil();
  if (hasConflict()) return tell('The file has changed on disk. First choose which text to keep.');
  saveToDisk().catch(telling('The stencil was not saved, but you can download it.'));
}

export async function saveField(): Promise<void> {
  const [name, size] = [stem(), shape.value];
  const { cells, step } = (await withEngine((engine) => engine.read(field.value)))!;
  const header = npyHeader({ shape: size, type: elementTypeOf(cells) });
  download(`${name}-${step}.npy`, new Blob([header, cells] as BlobPart[]));
}

export function savePicture(): void {
  const name = `${stem()}-${scene.value!.frame.step}.png`;
  figure.current!.toBlob((picture) => download(name, picture!));
}

export const stopRecording = (): void => void (recorded.value = undefined);

/** Records the figure until `stopRecording`, and then saves it. */
export async function recordAnimation(): Promise<void> {
  const [name, source] = [`${stem()}.gif`, figure.current!];
  const width = Math.min(FILM.width, source.width);
  const height = Math.round((source.height * width) / source.width);
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  const { api, stop } = startFileWorker();
  recorded.value = 0;
  play();
  try {
    for (let shot; recorded.value !== undefined && recorded.value < FILM.frames;) {
      const pause = new Promise((resolve) => setTimeout(resolve, FILM.milliseconds));
      if (scene.value && scene.value !== shot) {
        shot = scene.value;
        recorded.value++;
        pen.drawImage(source, 0, 0, width, height);
        await api.addFrame(pen.getImageData(0, 0, width, height), FILM.milliseconds);
      }
      await pause;
    }
    download(name, await api.finishAnimation());
  } finally {
    stopRecording();
    stop();
  }
}
