import { FileCode, Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { gallery, starter, type Shipped } from '../state/gallery.js';
import { disk, isOnDisk, openSession } from '../state/host.js';
import { dialog, telling } from '../state/messages.js';
import {
  discardDraft,
  drafts,
  openShipped,
  openWork,
  work,
  workOf,
  type Work,
} from '../state/work.js';
import { Button } from './controls.js';

const closing = (open: () => Promise<unknown>) => (): void => {
  dialog.value = undefined;
  open().catch(telling('That could not be opened.'));
};

function Cards({ title, stencils }: { title: string; stencils: readonly Shipped[] }): VNode {
  return (
    <>
      <h3>{title}</h3>
      <div class="cards">
        {stencils.map((shipped) => {
          const { name, summary, shape, picture } = shipped;
          return (
            <button
              key={name}
              type="button"
              class="card"
              onClick={closing(() => openShipped(shipped))}
            >
              {picture ? <img src={picture} alt="" /> : <span class="blank" />}
              <span class="name">
                <b>{name}</b> {shape.length > 0 && <span class="tag">{shape.length}-D</span>}
              </span>{' '}
              <small>{summary}</small>
            </button>
          );
        })}
      </div>
    </>
  );
}

export function Gallery(): VNode {
  const [kept, setKept] = useState(() => drafts().filter((draft) => !isOnDisk(draft)));
  const discard = (draft: Work): void => {
    if (!confirm(`Discard your edits to ${draft.name}?`)) return;
    discardDraft(draft);
    setKept(kept.filter((other) => other !== draft));
  };
  return (
    <>
      <div class="own" role="group" aria-label="Your stencils">
        <Button
          icon={Plus}
          label="New stencil"
          look="outlined"
          onClick={closing(() => openWork(workOf('string', starter)))}
        />
        {disk.value && (
          <Button
            icon={FileCode}
            label={disk.value.path}
            look="outlined"
            onClick={closing(openSession)}
          />
        )}
        {kept.map((draft) => (
          <span key={draft.id} class="draft">
            <Button
              icon={FileCode}
              label={`${draft.name} (draft)`}
              onClick={closing(
                async () =>
                  draft.id === work.value.id || openWork({ ...draft, session: undefined }),
              )}
            />
            {draft.id !== work.value.id && (
              <Button
                icon={Trash2}
                label={`Discard ${draft.name}`}
                look="icon small"
                onClick={() => discard(draft)}
              />
            )}
          </span>
        ))}
      </div>
      <Cards title="Simulations" stencils={gallery.filter(({ isFilter }) => !isFilter)} />
      <Cards title="Filters" stencils={gallery.filter(({ isFilter }) => isFilter)} />
    </>
  );
}
