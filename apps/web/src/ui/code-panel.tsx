import { CircleAlert, CircleCheck, Save, TriangleAlert } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { editor, goTo } from '../editor/editor.js';
import { saveStencil } from '../state/files.js';
import { hasConflict, isOnDisk, keepMine, takeDisk } from '../state/host.js';
import { running, verdict } from '../state/run.js';
import { isEdited, work } from '../state/work.js';
import { Button } from './controls.js';

function Problems(): VNode {
  const problems = verdict.value?.problems;
  const isWrong = problems?.some(({ severity }) => severity === 'error');
  return (
    <footer class="problems" aria-live="polite" aria-label="Mistakes">
      {problems?.map((problem, index) => (
        <button key={index} type="button" class={problem.severity} onClick={() => goTo(problem)}>
          {problem.severity === 'error' ? <CircleAlert size={15} /> : <TriangleAlert size={15} />}
          <span>
            {problem.place && <b>Line {problem.place.line}: </b>}
            {problem.message}
          </span>
        </button>
      ))}
      {isWrong && running.value && <p>The last good version is still running.</p>}
      {!problems && <p>Checking…</p>}
      {problems?.length === 0 && (
        <p class="fine">
          <CircleCheck size={15} /> No mistakes. Edits take effect as you type.
        </p>
      )}
    </footer>
  );
}

export function CodePanel(): VNode {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current!.append(editor.dom), []);
  const current = work.value;
  return (
    <section class="code" aria-label="Code">
      <header class="bar">
        <h2 class="file">{isOnDisk(current) ? current.path : `${current.name}.yaml`}</h2>
        {isEdited(current) && <span class="tag">edited</span>}
        {isOnDisk(current) && (
          <Button
            icon={Save}
            label="Save file"
            hint="Ctrl+S"
            disabled={!isEdited(current)}
            onClick={saveStencil}
          />
        )}
      </header>
      {hasConflict() && (
        <div class="conflict" role="alert">
          <p>The file has changed on disk, and you have edits that are not saved.</p>
          <Button label="Load the file" look="outlined" onClick={takeDisk} />
          <Button label="Keep my edits" look="outlined" onClick={keepMine} />
        </div>
      )}
      <div class="editor" ref={holder} />
      <Problems />
    </section>
  );
}
