/** What the page has to tell the user. */
import { signal } from '@preact/signals';

/** Why nothing runs, or why the run has stopped. */
export interface Fault {
  readonly name: string;
  readonly message: string;
}

export const fault = signal<Fault | undefined>();
export const toast = signal('');
export const dialog = signal<'gallery' | 'link' | 'command' | undefined>();

const TOAST_MILLISECONDS = { least: 3000, perLetter: 40 };

let timer: ReturnType<typeof setTimeout> | undefined;

export function tell(text: string): void {
  const { least, perLetter } = TOAST_MILLISECONDS;
  toast.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => (toast.value = ''), least + perLetter * text.length);
}

/** For `catch`, where the page can go on. */
export const telling =
  (failure: string) =>
  ({ message }: Error): void =>
    tell(`${failure} ${message}`);
