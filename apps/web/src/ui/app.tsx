import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { openFiles, saveStencil } from '../state/files.js';
import { dialog, toast } from '../state/messages.js';
import { reset, stepOnce, toggle } from '../state/player.js';
import { running } from '../state/run.js';
import { work } from '../state/work.js';
import { CodePanel } from './code-panel.js';
import { Dialogs } from './dialogs.js';
import { Header, showsCode } from './header.js';
import { Inspector } from './inspector.js';
import { Plots } from './plots.js';
import { Stage } from './stage.js';
import { Transport } from './transport.js';

const isDropping = signal(false);

const SHORTCUTS: Readonly<Record<string, () => void>> = { ' ': toggle, '.': stepOnce, r: reset };

function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey } = event;
  const isPlain = !(ctrlKey || metaKey || altKey || dialog.value || !running.value);
  const takesKey = `input[type=text], select, .cm-editor${key === ' ' ? ', button, [type=checkbox]' : ''}`;
  const isFree = isPlain && !(event.target as Element).closest(takesKey);
  const action = (ctrlKey || metaKey) && key === 's' ? saveStencil : isFree && SHORTCUTS[key];
  if (!action) return;
  event.preventDefault();
  action();
}

function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  isDropping.value = event.type === 'dragover';
  if (event.type === 'drop') void openFiles(event.dataTransfer.files);
}

function Toast(): VNode {
  return (
    <div class="toast" role="status">
      {toast.value && <p>{toast.value}</p>}
    </div>
  );
}

export function App(): VNode {
  useEffect(() => {
    addEventListener('keydown', onKey);
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag);
    work.subscribe(({ name }) => (document.title = `${name} · Halocline`));
  }, []);
  return (
    <>
      <Header />
      <main class={showsCode.value ? '' : 'without-code'}>
        <CodePanel />
        <section class="centre" aria-label="Simulation">
          <Stage />
          <Transport />
          <Plots />
        </section>
        <Inspector />
      </main>
      <Dialogs />
      <Toast />
      {isDropping.value && (
        <div class="dropping">Drop a picture, a .npy, a NIfTI file or a stencil</div>
      )}
    </>
  );
}
