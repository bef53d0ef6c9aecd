import { Check, Copy, Download, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { untracked } from '@preact/signals';
import { command } from '../state/command.js';
import { saveStencil } from '../state/files.js';
import { key } from '../state/host.js';
import { linkTo } from '../state/link.js';
import { dialog } from '../state/messages.js';
import { inputs, work } from '../state/work.js';
import { Button } from './controls.js';
import { Gallery } from './gallery.js';

function Copyable({ label, text }: { label: string; text: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  // Where the clipboard is refused, the selection is there to copy by hand.
  const copy = async (): Promise<void> => {
    box.current!.select();
    await navigator.clipboard?.writeText(text).then(
      () => setCopied(true),
      () => {},
    );
  };
  return (
    <div class="copyable">
      <textarea ref={box} aria-label={label} readonly rows={3} spellcheck={false} value={text} />
      <Button
        icon={isCopied ? Check : Copy}
        label={isCopied ? 'Copied' : 'Copy'}
        look="primary"
        onClick={copy}
      />
    </div>
  );
}

function Command(): VNode {
  const [{ line, needsSaving, notes }] = useState(() => untracked(command));
  return (
    <>
      <p>This runs the same stencil on any GPU, CPU or cluster, in any size.</p>
      <Copyable label="Command" text={line} />
      {notes.map((note) => (
        <p key={note} class="hint">
          {note}
        </p>
      ))}
      {needsSaving && (
        <Button
          icon={Download}
          label="First save the stencil"
          look="outlined"
          onClick={saveStencil}
        />
      )}
    </>
  );
}

function Link(): VNode {
  const [link, setLink] = useState('');
  useEffect(() => {
    void linkTo(work.value).then((made) => {
      setLink(made);
      if (!key) history.replaceState(history.state, '', made);
    });
  }, []);
  return (
    <>
      <p>The link itself holds the stencil and its params. Nothing is uploaded.</p>
      <Copyable label="Link" text={link} />
      {inputs.value.length > 0 && <p class="hint">It does not hold the inputs.</p>}
      {key && (
        <p class="hint">
          This address is your own machine's. Others can put the part from # on after their own.
        </p>
      )}
    </>
  );
}

const DIALOGS = {
  gallery: { title: 'Gallery', Content: Gallery },
  command: { title: 'Run it from the command line', Content: Command },
  link: { title: 'Share a link', Content: Link },
};

export function Dialogs(): VNode {
  const element = useRef<HTMLDialogElement>(null);
  const shown = dialog.value;
  useLayoutEffect(() => element.current![shown ? 'showModal' : 'close'](), [shown]);
  const close = (): void => void (dialog.value = undefined);
  const { title, Content } = DIALOGS[shown ?? 'gallery'];
  return (
    <dialog
      ref={element}
      class={shown}
      aria-label={title}
      onCancel={close}
      onMouseDown={({ target }) => target === element.current && close()}
    >
      <header>
        <h2>{title}</h2>
        <Button icon={X} label="Close" look="icon" onClick={close} />
      </header>
      <div class="content">{shown && <Content />}</div>
    </dialog>
  );
}
